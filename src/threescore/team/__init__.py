"""The submit client, and the server's API and database."""
