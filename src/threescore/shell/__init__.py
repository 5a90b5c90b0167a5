"""Runs a command, caches it, keeps its raw output and appends to the journal."""
