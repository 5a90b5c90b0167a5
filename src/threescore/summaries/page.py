"""The output as lines that formats mark up in turn. A line that nobody marks is shown as it is."""

import re
from itertools import compress

from threescore.base.fast_imports import Iterable
from threescore.summaries.records import CommandContext, Failure
from threescore.summaries.screen import settled_lines, without_escapes

OPEN = 0  # Nobody has claimed it.
PRINTED = 1  # The user's own program wrote it: no format may take it for a tool's noise.
HELD = 2  # It says what went wrong, so it is never folded.
FIXED = 3  # Nothing may touch it.
GONE = 4

# Longer lines are shown whole and unread, which bounds the time that any pattern can take.
LONGEST_LINE = 2_000
_LONGEST_MESSAGE = 200
_SCANS_PER_LINE = 60


class TangledError(Exception):
    """Formats keep searching the same lines. No real output does that, and it would take too long."""


class Page:
    def __init__(self, output: str, run: CommandContext) -> None:
        self.run = run
        self.output = output
        text = without_escapes(output)
        self.has_diff = "@@ -" in text
        # A carriage return in a diff belongs to the file, and redraws nothing.
        self.shown, self.drawn_over = settled_lines(text.replace("\r", "") if self.has_diff else text)
        self.lines = [line[:LONGEST_LINE].rstrip() for line in self.shown]
        self.marks = bytearray(FIXED if len(line) > LONGEST_LINE else OPEN for line in self.shown)
        self.labels: dict[int, str] = {}
        self.notes: dict[int, list[str]] = {}
        self.gaps: dict[int, int] = {}  # Where an excerpt lacks lines, and how many.
        self.joined: set[int] = set()  # Gone as lines, though all that they say is shown.
        self.failures: list[Failure] = []
        self._all_text = ""
        self._scans_left = _SCANS_PER_LINE * (len(self.lines) + 100)

    def __len__(self) -> int:
        return len(self.lines)

    def line(self, index: int) -> str:
        """Empty beyond either end, so that formats can look around freely."""
        return self.lines[index] if 0 <= index < len(self.lines) else ""

    def text(self, marks: tuple[int, ...]) -> str:
        """The lines with these marks, each between two newlines."""
        return "\n".join(["", *compress(self.lines, map(marks.__contains__, self.marks)), ""])

    def mentions(self, clue: str) -> bool:
        self._all_text = self._all_text or "\n".join(self.lines)
        return clue in self._all_text

    def find(
        self, pattern: str, within: Iterable[int] | None = None, *, up_to: int = OPEN, clue: str = ""
    ) -> list[tuple[int, re.Match[str]]]:
        """The lines that match in full, among those that are marked no more firmly than `up_to`.

        Compiling a pattern costs more than using it, so it is put off until a line has the `clue`.
        """
        if clue and not self.mentions(clue):
            return []
        lines, marks = self.lines, self.marks
        indexes = range(len(lines)) if within is None else within
        candidates = [index for index in indexes if marks[index] <= up_to and clue in lines[index]]
        if not candidates:
            return []
        matches = re.compile(pattern).fullmatch
        return [(index, match) for index in candidates if (match := matches(lines[index]))]

    def next_match(self, pattern: str, start: int, stop: int | None = None) -> int:
        """The first line from `start` that begins with the pattern, or else `stop`."""
        begins = re.compile(pattern).match
        stop = len(self.lines) if stop is None else stop
        found = next((index for index in range(start, stop) if begins(self.lines[index])), stop)
        self._count_scan(found - start)
        return found

    def end_of_indented(self, index: int) -> int:
        """Just past the lines that are indented under this one."""
        depth = indent_of(self.lines[index])
        end = index + 1
        for below in range(index + 1, len(self.lines)):
            if self.lines[below]:
                if indent_of(self.lines[below]) <= depth:
                    break
                end = below + 1
        self._count_scan(end - index)
        return end

    def _count_scan(self, lines: int) -> None:
        self._scans_left -= lines
        if self._scans_left < 0:
            raise TangledError

    def mark(self, indexes: Iterable[int], mark: int) -> None:
        """Marks only ever get firmer."""
        for index in indexes:
            if self.marks[index] < min(mark, FIXED):
                self.marks[index] = mark

    def drop(self, *indexes: int) -> None:
        self.mark(indexes, GONE)

    def drop_matching(
        self, pattern: str, within: Iterable[int] | None = None, *, up_to: int = OPEN, clue: str = ""
    ) -> None:
        self.drop(*(index for index, _ in self.find(pattern, within, up_to=up_to, clue=clue)))

    def drop_noise(self, patterns: tuple[str, ...], within: Iterable[int] | None = None) -> None:
        self.drop_matching("|".join(patterns), within)

    def drop_starting(self, openings: tuple[str, ...]) -> None:
        open_lines = (index for index, mark in enumerate(self.marks) if mark == OPEN)
        self.drop(*(index for index in open_lines if self.lines[index].startswith(openings)))

    def rewrite(self, index: int, text: str) -> None:
        if self.marks[index] < FIXED:
            self.shown[index] = text
            self.marks[index] = HELD

    def join(self, lines: range, text: str) -> None:
        """Show these lines, however long, in a layout that loses nothing."""
        self.shown[lines.start] = text
        self.marks[lines.start : lines.stop] = bytes([FIXED]) + bytes([GONE]) * (len(lines) - 1)
        self.joined.update(lines[1:])

    def count_left_out(self) -> int:
        return self.marks.count(GONE) - sum(self.marks[index] == GONE for index in self.joined)

    def unwrap(self, index: int, text: str, label: str) -> None:
        """Put the tool's own line in place of its wrapping, for the formats that follow to read."""
        self.shown[index] = text
        self.lines[index] = text[:LONGEST_LINE].rstrip()
        self.labels[index] = label
        self._all_text = ""

    def note(self, index: int, text: str) -> None:
        """Add a line of our own after this one, whether this one is shown or not."""
        self.notes.setdefault(index, []).append(text)

    def fail(self, name: str, place: str = "", message: str = "") -> None:
        self.failures.append(Failure(name.strip(), place, message.strip()[:_LONGEST_MESSAGE]))

    def remaining(self, indexes: Iterable[int]) -> list[int]:
        return [index for index in indexes if self.marks[index] != GONE and self.lines[index]]

    def render(self) -> list[str]:
        rendered: list[str] = []
        label = ""
        for index, text in enumerate(self.shown):
            if not text.strip() and self._is_needless_blank(index, rendered):
                self.drop(index)
            lines = [] if self.marks[index] == GONE else [text]
            lines += [text] if index in self.gaps else []
            lines += self.notes.get(index, ())
            if any(lines) and self.labels.get(index, "") != label:
                label = self.labels.get(index, "")
                rendered.append(f"{label}:" if label else "")
            rendered += lines if rendered else [line.lstrip("\n") for line in lines]
        return rendered

    def _is_needless_blank(self, index: int, rendered: list[str]) -> bool:
        follows_a_gap = index == 0 or self.marks[index - 1] == GONE
        return follows_a_gap and not (rendered and rendered[-1].strip())


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())
