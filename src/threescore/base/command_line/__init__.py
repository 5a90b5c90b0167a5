"""The one reader of shell lines. It is on the hot path, so it loads neither `re` nor tree-sitter."""

from threescore.base.command_line.grammar import CommandLine, read_line
from threescore.base.command_line.printing import printed_files, unsliced
from threescore.base.command_line.steps import LineStep
from threescore.base.command_line.words import join_words

__all__ = ["CommandLine", "LineStep", "join_words", "printed_files", "read_line", "unsliced"]
