"""One line in the place of many that the agent was shown a moment ago, and still has. Pure."""

from __future__ import annotations

from threescore.base.command_line import read_line
from threescore.base.text import one_line
from threescore.summaries.intent import only_sends

FEWEST_LINES = 10
_FEWEST_CHARACTERS = 400  # Of a run. A reference itself takes about 150.
_LONGEST_LABEL = 80
_TELLING_CHARACTERS = 8  # Blank lines and lone brackets are everywhere, and point to no place.
_OPENING, _OF, _CLOSING = (
    " lines left out, the same as lines ",
    " of the output of `",
    "` above; to see them: ",
)


class ShownOutput:
    """What the agent was given for one command, after its own cut and ours."""

    def __init__(self, command: str, text: str) -> None:
        self.command = command
        self.label = one_line(command, _LONGEST_LABEL).replace("`", "'")
        self.lines = text.split("\n")
        self.has_reference = _OPENING in text


def with_references(
    text: str, command: str, recent: list[ShownOutput], hint: str, *, is_raw: bool
) -> str | None:
    """`text` less its long runs of lines that are in `recent`, oldest first. None if there are none.

    The first and last line of a run stay, to show the place. If the text `is_raw`, its lines have the
    numbers that `show` goes by.
    """
    if any(shown.has_reference for shown in [one for one in recent if one.command == command][-1:]):
        return None  # It is asking again.
    lines = text.split("\n")
    sources = _sources(recent, may_be_asking=not only_sends(read_line(command).steps))
    starts = _index(sources)
    kept: list[str] = []
    at = 0
    while at < len(lines):
        size, source, start = _longest_run(lines, at, sources, starts)
        if size < FEWEST_LINES or sum(map(len, lines[at + 1 : at + size - 1])) < _FEWEST_CHARACTERS:
            kept.append(lines[at])
            at += 1
            continue
        way = f"{hint} --lines {at + 2}:{at + size - 1}" if is_raw else hint
        place = f"{start + 2}-{start + size - 1}{_OF}{recent[source].label}"
        kept += lines[at], f"[{size - 2}{_OPENING}{place}{_CLOSING}{way}]", lines[at + size - 1]
        at += size
    return "\n".join(kept) if len(kept) < len(lines) else None


def _sources(recent: list[ShownOutput], *, may_be_asking: bool) -> list[list[str | None]]:
    """Each output's lines, less those that a later reference stood for, if the agent may be asking again."""
    sources: list[list[str | None]] = []
    referred: set[_PlacedLine] = set()
    for at in reversed(range(len(recent))):
        shown = recent[at]
        placed = _placed(shown.lines)
        sources.append([None if one in referred or _OPENING in one[1] else one[1] for one in placed])
        for line in shown.lines if shown.has_reference and may_be_asking else ():
            referred.update(_referred_to(line, recent[:at]))
    return sources[::-1]


_PlacedLine = tuple[str, str, str]


def _placed(lines: list[str]) -> list[_PlacedLine]:
    """Each line between its neighbours, since a line such as `if err != nil {` is in every file."""
    return list(zip(["", *lines], lines, [*lines[1:], ""], strict=False))


def _referred_to(reference: str, earlier: list[ShownOutput]) -> list[_PlacedLine]:
    numbers, _, label = reference.partition(_OPENING)[2].partition(_CLOSING)[0].partition(_OF)
    first, _, last = numbers.partition("-")
    if not (first.isdecimal() and last.isdecimal() and len(numbers) < 20):
        return []
    stretches = (
        _placed(shown.lines)[int(first) - 1 : int(last)] for shown in earlier if shown.label == label
    )
    return [one for stretch in stretches for one in stretch if _is_telling(one[1])]


_Starts = dict[tuple[str | None, str | None], dict[int, int]]


def _index(sources: list[list[str | None]]) -> _Starts:
    """From the two ends of the shortest run to where it first starts in each source."""
    starts: _Starts = {}
    for source, lines in enumerate(sources):
        for start, ends in enumerate(zip(lines, lines[FEWEST_LINES - 1 :], strict=False)):
            starts.setdefault(ends, {}).setdefault(source, start)
    return starts


def _longest_run(
    lines: list[str], at: int, sources: list[list[str | None]], starts: _Starts
) -> tuple[int, int, int]:
    """Its size, its source, and its start there. Of equal runs, the most recent."""
    best = (0, 0, 0)
    if at + FEWEST_LINES > len(lines) or not _is_telling(lines[at]):
        return best
    for source, start in starts.get((lines[at], lines[at + FEWEST_LINES - 1]), {}).items():
        theirs, size = sources[source], 0
        most = min(len(lines) - at, len(theirs) - start)
        while size < most and lines[at + size] == theirs[start + size]:
            size += 1
        while size and not _is_telling(lines[at + size - 1]):
            size -= 1
        best = max(best, (size, source, start))
    return best


def _is_telling(line: str) -> bool:
    return len(line.strip()) >= _TELLING_CHARACTERS
