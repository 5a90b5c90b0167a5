"""The session score: how lean was the agent's use of the shell? docs/session-score.md explains it."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from threescore.scoring.rounding import round_half_up

RULES_VERSION = 1
FULL_MARKS_SAVINGS_RATE = 0.6
FEWEST_COMMANDS = 3

# (lowest score, grade), best first.
GRADES = (
    (95, "A+"),
    (90, "A"),
    (85, "A-"),
    (80, "B+"),
    (75, "B"),
    (70, "B-"),
    (65, "C+"),
    (60, "C"),
    (50, "D"),
    (0, "F"),
)


class SessionDimension(NamedTuple):
    key: str
    weight: float
    label: str
    formula: str
    full_marks_at: float = 1.0

    def score_of(self, value: float) -> float:
        return min(100.0, value / self.full_marks_at * 100)


DIMENSIONS = (
    SessionDimension(
        "savingsRate",
        0.35,
        "Savings rate",
        "saved tokens ÷ raw tokens; 60% earns full marks",
        FULL_MARKS_SAVINGS_RATE,
    ),
    SessionDimension(
        "cacheEfficiency", 0.25, "Cache efficiency", "cache hits ÷ cache lookups; 0 with no lookups"
    ),
    SessionDimension("wasteControl", 0.20, "Waste control", "1 − 5 × waste patterns ÷ commands; at least 0"),
    SessionDimension(
        "summaryCoverage",
        0.15,
        "Summary coverage",
        "share of command families in which more than half of the commands got a summary",
    ),
    SessionDimension("volumeBonus", 0.05, "Volume bonus", "log₂(commands + 1) × 0.15; at most 1"),
)


class Totals(NamedTuple):
    commands: int = 0
    raw_tokens: int = 0
    saved_tokens: int = 0
    cache_hits: int = 0
    cache_lookups: int = 0
    waste_patterns: int = 0

    @property
    def is_empty(self) -> bool:
        return self.commands == 0 or self.raw_tokens == 0


class Family(NamedTuple):
    name: str
    commands: int = 0
    summarized: int = 0
    raw_tokens: int = 0
    saved_tokens: int = 0


class CommandFigures(NamedTuple):
    """What one command adds to its session."""

    family: str
    raw_tokens: int
    returned_tokens: int
    fetched_back_tokens: int = 0
    summarized: bool = False
    cache_lookup: bool = False
    cache_hit: bool = False
    waste_patterns: int = 0

    @property
    def saved_tokens(self) -> int:
        return max(0, self.raw_tokens - self.returned_tokens - self.fetched_back_tokens)


class DimensionScore(NamedTuple):
    dimension: SessionDimension
    value: float
    score: float

    @property
    def points(self) -> float:
        """What the dimension adds to the session's score."""
        return self.score * self.dimension.weight


class SessionScore(NamedTuple):
    score: int
    grade: str
    limited_data: bool
    dimensions: tuple[DimensionScore, ...]
    totals: Totals
    families: tuple[Family, ...]


def score_session(totals: Totals, families: Sequence[Family]) -> SessionScore:
    values = (0.0,) * len(DIMENSIONS) if totals.is_empty else measure(totals, families)
    dimensions = tuple(
        DimensionScore(dimension, value, dimension.score_of(value))
        for dimension, value in zip(DIMENSIONS, values, strict=True)
    )
    score = combine(scored.score for scored in dimensions)
    limited_data = totals.is_empty or totals.commands < FEWEST_COMMANDS
    return SessionScore(score, grade_of(score), limited_data, dimensions, totals, tuple(families))


def measure(totals: Totals, families: Sequence[Family]) -> tuple[float, ...]:
    """The five values, in the order of DIMENSIONS."""
    used = [family for family in families if family.commands > 0]
    covered = sum(2 * family.summarized > family.commands for family in used)
    return (
        _share(totals.saved_tokens, totals.raw_tokens),
        _share(totals.cache_hits, totals.cache_lookups),
        max(0.0, 1 - 5 * _share(totals.waste_patterns, totals.commands)),
        _share(covered, len(used)),
        min(1.0, math.log2(totals.commands + 1) * 15 / 100),
    )


def combine(scores: Iterable[float]) -> int:
    """The session's score, from its five dimension scores in the order of DIMENSIONS."""
    total = sum(dimension.weight * score for dimension, score in zip(DIMENSIONS, scores, strict=True))
    return round_half_up(min(100.0, max(0.0, total)))


def grade_of(score: int) -> str:
    return next((grade for lowest, grade in GRADES if score >= lowest), "F")


def add_up(commands: Iterable[CommandFigures]) -> tuple[Totals, list[Family]]:
    """A session's totals, and its families with the heaviest first."""
    every = list(commands)
    names = {command.family for command in every}
    families = [_family(name, [command for command in every if command.family == name]) for name in names]
    totals = Totals(
        commands=len(every),
        raw_tokens=sum(family.raw_tokens for family in families),
        saved_tokens=sum(family.saved_tokens for family in families),
        cache_hits=sum(command.cache_lookup and command.cache_hit for command in every),
        cache_lookups=sum(command.cache_lookup for command in every),
        waste_patterns=sum(command.waste_patterns for command in every),
    )
    return totals, sorted(families, key=lambda family: (-family.raw_tokens, family.name))


def _family(name: str, commands: Sequence[CommandFigures]) -> Family:
    return Family(
        name,
        commands=len(commands),
        summarized=sum(command.summarized for command in commands),
        raw_tokens=sum(command.raw_tokens for command in commands),
        saved_tokens=sum(command.saved_tokens for command in commands),
    )


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
