"""Times, names and prompts as the templates show them."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from threescore.agents import title_of
from threescore.base.text import one_line
from threescore.history.reports.cost_words import share_of, why_rebuilt
from threescore.history.reports.filters import Filters
from threescore.scoring.notation import day
from threescore.scoring.prompt import PromptScore, advise, band_of, explain, missing, score_prompt
from threescore.scoring.prompt.formula import DIMENSION_OF
from threescore.scoring.prompt.rules import DIMENSIONS, RULES
from threescore.scoring.spend.calls import CAUSE_TITLES, REBUILD_CAUSES

__all__ = [
    "CAUSE_TITLES",
    "DIMENSIONS",
    "REBUILD_CAUSES",
    "RULES",
    "advise",
    "band_of",
    "explain",
    "missing",
    "one_line",
    "score_prompt",
    "share_of",
    "title_of",
    "why_rebuilt",
]

MOST_CHARACTERS = 20_000
_LEAD_IN = 24
_TITLES = {
    "handoff": "The agent's plan, handed on",
    "command": "Slash command",
    "new": "New work",
    "refinement": "Refinement",
    "correction": "Correction",
    "question": "Question",
    "answer": "Answer",
    "chore": "Chore",
}
# Its evidence is all of the request, which would drown the words that earned the rest.
_WHOLE_CLAUSE = "scope.single_task"


class Piece(NamedTuple):
    """A stretch of a prompt. If it earned something, `labels` says what, and `dimension` where."""

    text: str
    dimension: str = ""
    labels: str = ""


def pieces(text: str, score: PromptScore) -> Iterator[Piece]:
    """The start of `text`, cut wherever a signal starts or ends. Of several, the narrowest is drawn."""
    text = text[:MOST_CHARACTERS]
    signals = [signal for signal in score.signals if signal.id != _WHOLE_CLAUSE]
    signals.sort(key=lambda signal: signal.end - signal.start)
    edges = {0, len(text), *(min(edge, len(text)) for one in signals for edge in (one.start, one.end))}
    for start, end in pairwise(sorted(edges)):
        if over := [signal.id for signal in signals if signal.start <= start and end <= signal.end]:
            yield Piece(text[start:end], DIMENSION_OF[over[0]], "; ".join(RULES[id].label for id in over))
        else:
            yield Piece(text[start:end])


def role_title(score: PromptScore) -> str:
    return _TITLES.get(score.kind) or _TITLES.get(score.role or "", "Ask, of unknown role")


def excerpt(text: str, searched: str) -> list[str]:
    """A line of `text` from just before the first word found, in parts: every second one is such a word."""
    any_word = re.compile(f"({'|'.join(map(re.escape, searched.split()))})", re.IGNORECASE)
    first = any_word.search(text)
    start = max(first.start() - _LEAD_IN, 0) if first else 0
    return any_word.split(("…" if start else "") + one_line(text[start:], 160))


def with_code(text: str) -> list[tuple[str, bool]]:
    """Our own sentences, in parts, each with whether it stood between backticks."""
    return [(part, index % 2 == 1) for index, part in enumerate(text.split("`"))]


def clock(at: float) -> str:
    return f"{datetime.fromtimestamp(at / 1000):%H:%M}"


def moment(at: float, *, with_clock: bool = True) -> str:
    """3 Mar, 09:12, with the year if it is not this one."""
    date = day(datetime.fromtimestamp(at / 1000)).removesuffix(f" {datetime.now().year}")
    return f"{date}, {clock(at)}" if with_clock else date


def place(agent: str | None, repo: str | None, branch: str | None) -> str:
    return " · ".join(one_line(part, 60) for part in (agent and title_of(agent), repo, branch) if part)


def period(filters: Filters) -> str:
    """In dates, so that it stays true in a saved page."""
    last = day(filters.until or datetime.now())
    if filters.since:
        return f"{day(filters.since)} to {last}"
    return f"Up to {last}" if filters.until else "All time"
