"""The team server, its database, and the client that submits to it. docs/team.md is the manual."""
