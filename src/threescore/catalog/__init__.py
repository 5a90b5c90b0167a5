"""Verdict files: loading, validation and standing."""
