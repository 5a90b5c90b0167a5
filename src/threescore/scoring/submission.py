"""The submission: the one document that `score --json` prints, `score --from` reads and the server checks."""

import json
from typing import Any, NotRequired, TypedDict, TypeVar, cast

from threescore.base.times import iso_time
from threescore.scoring.rounding import round_half_up
from threescore.scoring.session import (
    RULES_VERSION,
    DimensionScore,
    Family,
    SessionScore,
    Totals,
    score_session,
)

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
_TOO_DEEP = f"It is nested more than {MAX_DEPTH} deep"

# Any number is let in, so that the checks can say what is wrong with a fraction or an infinity.
Count = int | float
_Shape = TypeVar("_Shape")


class TotalsEntry(TypedDict):
    totalCommands: Count
    totalRawTokens: Count
    totalSavedTokens: Count
    totalCacheHits: Count
    totalCacheLookups: Count
    wastePatterns: Count


class FamilyEntry(TypedDict):
    name: str
    commands: Count
    summarized: Count
    rawTokens: Count
    savedTokens: Count


class DimensionEntry(TypedDict):
    value: float
    score: float
    weight: float


class DimensionEntries(TypedDict):
    savingsRate: DimensionEntry
    cacheEfficiency: DimensionEntry
    wasteControl: DimensionEntry
    summaryCoverage: DimensionEntry
    volumeBonus: DimensionEntry


class Figures(TypedDict):
    """All that the score is computed from."""

    totals: TotalsEntry
    families: list[FamilyEntry]


class Submission(Figures):
    sessionId: str
    agent: str
    startedAt: str
    score: float
    grade: str
    limitedData: bool
    dimensions: DimensionEntries
    rulesVersion: NotRequired[int]


def build_submission(session_id: str, agent: str, started_at: float, scored: SessionScore) -> Submission:
    """The document for one session. `started_at` is in seconds since the epoch."""
    totals = scored.totals
    dimensions = {part.dimension.key: _dimension_entry(part) for part in scored.dimensions}
    return {
        "sessionId": session_id,
        "agent": agent,
        "startedAt": iso_time(int(started_at * 1000)),
        "score": scored.score,
        "grade": scored.grade,
        "limitedData": scored.limited_data,
        "rulesVersion": RULES_VERSION,
        "totals": {
            "totalCommands": totals.commands,
            "totalRawTokens": totals.raw_tokens,
            "totalSavedTokens": totals.saved_tokens,
            "totalCacheHits": totals.cache_hits,
            "totalCacheLookups": totals.cache_lookups,
            "wastePatterns": totals.waste_patterns,
        },
        "families": [
            {
                "name": family.name,
                "commands": family.commands,
                "summarized": family.summarized,
                "rawTokens": family.raw_tokens,
                "savedTokens": family.saved_tokens,
            }
            for family in scored.families
        ],
        "dimensions": cast(DimensionEntries, dimensions),
    }


def _dimension_entry(scored: DimensionScore) -> DimensionEntry:
    # Six places hide float noise such as 74.99999999999999, and are far inside every tolerance.
    value, score = (round_half_up(number * 1e6) / 1e6 for number in (scored.value, scored.score))
    return {"value": value, "score": score, "weight": scored.dimension.weight}


def score_figures(figures: Figures) -> SessionScore:
    """Score a document's totals and families, whose counts must be whole and in range."""
    entry = figures["totals"]
    totals = Totals(
        commands=int(entry["totalCommands"]),
        raw_tokens=int(entry["totalRawTokens"]),
        saved_tokens=int(entry["totalSavedTokens"]),
        cache_hits=int(entry["totalCacheHits"]),
        cache_lookups=int(entry["totalCacheLookups"]),
        waste_patterns=int(entry["wastePatterns"]),
    )
    families = [
        Family(
            row["name"], *map(int, (row["commands"], row["summarized"], row["rawTokens"], row["savedTokens"]))
        )
        for row in figures["families"]
    ]
    return score_session(totals, families)


def decode(text: str | bytes, shape: type[_Shape]) -> _Shape:
    """JSON as `shape`. Raises ValueError with a message that says where it goes wrong."""
    import msgspec

    try:
        try:
            value = msgspec.json.decode(text)
        except ValueError:
            # The slower reader takes NaN and Infinity, for the checks to name, and gives line numbers.
            value = json.loads(text)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    if _is_too_deep(value):
        raise ValueError(_TOO_DEEP)
    return msgspec.convert(value, shape)


def _is_too_deep(value: object) -> bool:
    level: list[Any] = [[value]]
    for _ in range(MAX_DEPTH + 1):
        level = [
            item
            for group in level
            for item in (group.values() if type(group) is dict else group)
            if type(item) is dict or type(item) is list
        ]
        if not level:
            return False
    return True
