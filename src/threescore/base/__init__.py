"""Shared ground for every package. It needs only the standard library, and little of that."""
