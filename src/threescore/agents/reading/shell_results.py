"""What a shell command's output is: the text of files, the results of a search, or its own."""

import os
import re
from functools import lru_cache

from threescore.agents.reading.context_tracker import ToolKind
from threescore.base.command_line import LineStep, printed_files, read_line
from threescore.base.command_line.printing import PRINTERS, files_read_by

_SEARCHERS = frozenset({"grep", "egrep", "fgrep", "rg", "ag", "ack", "ast-grep", "find", "fd"})
_SAY_LITTLE = frozenset({"", "cd", "pwd", "echo", "printf", "true", "test", "[", "wc", "ls", "set", "export"})
_WORTH_PARSING = "|".join(
    map(re.escape, [*PRINTERS, *_SEARCHERS, *_SAY_LITTLE - {""}, "git show", "git grep"])
)
# Parsing costs more than all else that is done with a command, and most lines are told by their first word.
_MAY_READ = re.compile(rf"(?:cd [^\s;]+ && )?+(?:(?:{_WORTH_PARSING}|for|bash|sh|zsh)\b|\W|\w+=)")
_LINE_RANGE = re.compile(r"\d+,\d+p")
_LONGEST_LINE = 5000
_MOST_FILES = 20


def kind_of_command(line: str, tool: str, folder: str | None) -> ToolKind:
    """A line that also runs something else counts as a command, since its parts cannot be told apart."""
    if len(line) > _LONGEST_LINE or not _MAY_READ.match(line):
        return ToolKind("commands", tool)
    if line.partition(" ")[0] in _SEARCHERS and not (";" in line or "&&" in line or "\n" in line):
        return ToolKind("search", tool)
    # Agents read a file range by range, and those lines are then one to the cache.
    return _parsed_kind(_LINE_RANGE.sub("1p", line), tool, folder)


@lru_cache(maxsize=2048)
def _parsed_kind(line: str, tool: str, folder: str | None) -> ToolKind:
    steps = read_line(line).steps
    sources = [step for step in steps if not step.piped and step.program not in _SAY_LITTLE]
    if sources and all(_searches(step) or files_read_by(step) for step in sources):
        # `cat a.py | grep x` shows a few matches, and not the file.
        is_filtered = any(step.piped and _searches(step) for step in steps)
        if not is_filtered and (paths := printed_files(steps)):
            return ToolKind("files", tool, tuple(full_path(path, folder) for path in paths[:_MOST_FILES]))
        if any(map(_searches, steps)):
            return ToolKind("search", tool)
    return ToolKind("commands", tool)


def full_path(path: str, folder: str | None) -> str:
    """So that a file has one name, whichever tool read it."""
    is_full = path.startswith(("/", "~", "$")) or path[1:2] == ":"
    return path if is_full or not folder else os.path.normpath(os.path.join(folder, path))


def _searches(step: LineStep) -> bool:
    return step.program in _SEARCHERS or (step.program == "git" and step.arguments[:1] == ["grep"])
