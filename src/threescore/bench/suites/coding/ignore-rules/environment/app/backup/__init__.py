"""Chooses and copies files."""
