"""Hands a suite to Harbor, which is optional and runs as a process of its own."""
