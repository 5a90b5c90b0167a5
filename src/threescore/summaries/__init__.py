"""Command output in, shorter text out. Pure."""
