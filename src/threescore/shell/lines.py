"""The part of the line reader that `shell` uses."""

from threescore.base.command_line import join_words, unsliced

__all__ = ["join_words", "unsliced"]
