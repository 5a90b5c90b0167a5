"""Putting hooks into agents' settings, taking them out, and checking them. None of it is on the hot path."""
