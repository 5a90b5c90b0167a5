"""Everything that one prompt says, taken on its own."""

from typing import NamedTuple

from threescore.scoring.prompt.result import Span


class Reading(NamedTuple):
    approval: bool
    question: bool
    directs: bool
    verb: str
    words: int
    whole: Span
    spans: dict[str, Span | None]
    cues: dict[str, Span]
    locators: dict[str, Span]
    constraints: dict[str, Span]
    topics: set[str]


def read(text: str) -> Reading:
    words = text.lower().split()
    spans: dict[str, Span | None] = {"scope.single_task": None}
    approval = words in (["yes"], ["ok"], ["continue"])
    return Reading(approval, False, False, "", len(words), (0, len(text)), spans, {}, {}, {}, set(words))
