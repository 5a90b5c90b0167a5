"""The team server's pages."""
