"""The little that may go from printed files and diffs. It works on the text as written, byte for byte."""

import re
from fnmatch import fnmatchcase

from threescore.base.command_line import LineStep
from threescore.base.command_line.printing import files_read_by

_PADDING = r"(?m)^(?=[ \d]{6}\t) +(?=\d+\t)"
_AWK_NUMBERING = r'printf\(? ?"%6d\\t%s\\n", *F?NR,'
_FILE_HEADER = r"(?m)^(?=diff --git )"
_HUNK = r"@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@"
_GENERATED_ENDINGS = (
    *(".lock", "-lock.json", "-lock.yaml", ".lock.json", ".lockfile", "/npm-shrinkwrap.json"),
    *("/go.sum", "/go.work.sum", ".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", "_pb2.py"),
)
_GENERATED_HEADING = r"[ +](?://|#|/?\*+) *(?:Code generated .* DO NOT EDIT|@generated\b)"
_FEWEST_LINES = 20


def trimmed(output: str, steps: list[LineStep]) -> tuple[str, int]:
    """The text, and how many lines are missing from it."""
    printers = [step for step in steps if files_read_by(step)]
    if "diff --git " in output and not printers and any(step.program in ("git", "gh") for step in steps):
        words = [word for step in steps for word in step.operands]
        parts = [_counted_if_generated(part, words) for part in re.split(_FILE_HEADER, output)]
        return "".join(text for text, _ in parts), sum(missing for _, missing in parts)
    if printers and all(map(_is_numbered, printers)) and "\n@@ -" not in output:
        return re.sub(_PADDING, "", output), 0
    return output, 0


def _is_numbered(first: LineStep) -> bool:
    step: LineStep | None = first
    while step:
        options = "".join(word for word in step.arguments if word.startswith("-"))
        if step.program == "nl" or (step.program == "cat" and {"n", "b"} & set(options)):
            return "--show" not in options
        if step.program in ("awk", "gawk") and re.search(_AWK_NUMBERING, " ".join(step.arguments)):
            return True
        step = step.reader
    return False


def _counted_if_generated(diff: str, words: list[str]) -> tuple[str, int]:
    header, hunk_start, rest = diff.partition("\n@@ ")
    path = header.partition("\n")[0].rpartition(" ")[2]
    lines = (hunk_start[1:] + rest).split("\n")
    has_heading = re.match(r"@@ \S+ \+1\b", lines[0]) and any(
        re.match(_GENERATED_HEADING, line) for line in lines[1:6]
    )
    is_generated = diff.startswith("diff --git ") and (path.endswith(_GENERATED_ENDINGS) or has_heading)
    if not is_generated or _is_named(path, words) or (end := _end_of_hunks(lines)) < _FEWEST_LINES:
        return diff, 0
    added, removed = (sum(line.startswith(sign) for line in lines[:end]) for sign in "+-")
    note = f"… generated file: {added:,} lines added, {removed:,} removed"
    return "\n".join([header, note, *lines[end:]]), end


def _is_named(path: str, words: list[str]) -> bool:
    name = path.rpartition("/")[2]
    return any(fnmatchcase(name, word.rpartition("/")[2]) for word in words)


def _end_of_hunks(lines: list[str]) -> int:
    """By the hunks' own counts, so that nothing that follows the diff is taken for a part of it."""
    old = new = 0
    for index, line in enumerate(lines):
        if hunk := re.match(_HUNK, line):
            old, new = int(hunk[1] or 1), int(hunk[2] or 1)
        elif (old > 0 or new > 0) and line.startswith((" ", "+", "-")):
            old, new = old - (line[0] != "+"), new - (line[0] != "-")
        elif not line.startswith("\\ "):
            return index
    return len(lines)
