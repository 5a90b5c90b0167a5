"""The seven checks of a submission. Each failure has a published code, and says what was expected."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, cast

from threescore.scoring.rounding import round_half_up
from threescore.scoring.session import DIMENSIONS, SessionScore, combine, grade_of, measure
from threescore.scoring.submission import DimensionEntry, Figures, Submission, score_figures

MAX_COUNT = 10**12
VALUE_TOLERANCE = 0.01
SCORE_TOLERANCE = 1
FAMILY_SUM_TOLERANCE_PERCENT = 10

# 0.61 - 0.6 is a hair over 0.01 in floats, and is meant to pass.
_FLOAT_SLACK = 1e-9
_VALUE_CODES = {"savingsRate": "savings_rate_mismatch", "cacheEfficiency": "cache_efficiency_mismatch"}


class FailedCheck(NamedTuple):
    code: str
    message: str


def check_submission(submission: Submission) -> list[FailedCheck]:
    """Every check that fails. Nothing is derived from counts that are not counts."""
    impossible = list(impossible_figures(submission))
    problems = [*_score_against_dimensions(submission), *impossible]
    if not (impossible and any(_bad_counts(submission))):
        scored = score_figures(submission)
        problems += families_against_totals(submission)
        problems += _dimensions_against_totals(submission, scored)
        problems += _outcome_against_totals(submission, scored)
    return problems


def impossible_figures(figures: Figures) -> Iterator[FailedCheck]:
    """Figures that no session could have, and so cannot be scored."""
    yield from _bad_counts(figures)
    totals = figures["totals"]
    hits, lookups = totals["totalCacheHits"], totals["totalCacheLookups"]
    if hits > lookups:
        yield FailedCheck(
            "impossible_totals", f"There are more cache hits ({hits}) than lookups ({lookups})."
        )
    saved, raw = totals["totalSavedTokens"], totals["totalRawTokens"]
    if saved > raw:
        yield FailedCheck("saved_exceeds_raw", f"More tokens were saved ({saved}) than there were ({raw}).")
    for index, family in enumerate(figures["families"]):
        if family["summarized"] > family["commands"]:
            yield FailedCheck("impossible_totals", f"families[{index}] has more summaries than commands.")


def families_against_totals(figures: Figures) -> Iterator[FailedCheck]:
    totals, families = figures["totals"], figures["families"]
    raw, family_raw = totals["totalRawTokens"], sum(family["rawTokens"] for family in families)
    if abs(family_raw - raw) * 100 > raw * FAMILY_SUM_TOLERANCE_PERCENT:
        yield FailedCheck(
            "family_sum_mismatch",
            f"The families' raw tokens add up to {family_raw}, "
            f"more than {FAMILY_SUM_TOLERANCE_PERCENT}% off the total of {raw}.",
        )
    commands, summaries = totals["totalCommands"], sum(family["summarized"] for family in families)
    if summaries > commands:
        yield FailedCheck(
            "impossible_totals", f"There are more summaries ({summaries}) than commands ({commands})."
        )
    for index, family in enumerate(families):
        if family["savedTokens"] > family["rawTokens"]:
            yield FailedCheck("saved_exceeds_raw", f"families[{index}] saved more tokens than it had.")


def _bad_counts(figures: Figures) -> Iterator[FailedCheck]:
    places: dict[str, Mapping[str, Any]] = {"totals": figures["totals"]}
    places.update((f"families[{index}]", family) for index, family in enumerate(figures["families"]))
    for place, entry in places.items():
        for key, count in entry.items():
            if not isinstance(count, str) and not (0 <= count <= MAX_COUNT and count % 1 == 0):
                yield FailedCheck(
                    "impossible_totals", f"{place}.{key} must be a whole number from 0 to {MAX_COUNT:,}."
                )


def _score_against_dimensions(submission: Submission) -> Iterator[FailedCheck]:
    claimed = submission["score"]
    expected = combine(entry["score"] for entry in _entries(submission))
    if not _within(claimed, expected, SCORE_TOLERANCE):
        yield FailedCheck("score_mismatch", f"The score is {claimed:g}, but its dimensions give {expected}.")


def _dimensions_against_totals(submission: Submission, scored: SessionScore) -> Iterator[FailedCheck]:
    # An empty session's values may be given as 0 or as measured: either way they earn nothing.
    measured = measure(scored.totals, scored.families)
    for entry, (dimension, value, score), as_measured in zip(
        _entries(submission), scored.dimensions, measured, strict=True
    ):
        if not any(_within(entry["value"], fair, VALUE_TOLERANCE) for fair in (value, as_measured)):
            yield FailedCheck(
                _VALUE_CODES.get(dimension.key, "dimension_mismatch"),
                f"{dimension.key}.value is {entry['value']:g}, but the totals give {value:.4g}.",
            )
        if not _within(entry["score"], score, dimension.score_of(VALUE_TOLERANCE)):
            yield FailedCheck(
                "dimension_mismatch",
                f"{dimension.key}.score is {entry['score']:g}, but the totals give {score:.4g}.",
            )
        if not math.isfinite(entry["weight"]):
            yield FailedCheck("dimension_mismatch", f"{dimension.key}.weight is not a finite number.")


def _outcome_against_totals(submission: Submission, scored: SessionScore) -> Iterator[FailedCheck]:
    claimed = submission["score"]
    if scored.totals.is_empty and claimed != 0:
        yield FailedCheck("score_mismatch", "A session with no commands or no raw tokens must score 0.")
    is_close = _within(claimed, scored.score, SCORE_TOLERANCE)
    fair_grades = (scored.grade, grade_of(round_half_up(claimed)) if is_close else scored.grade)
    if submission["grade"] not in fair_grades:
        yield FailedCheck("dimension_mismatch", f"The grade is wrong: the totals give {scored.grade}.")
    if submission["limitedData"] != scored.limited_data:
        expected = "true" if scored.limited_data else "false"
        yield FailedCheck("dimension_mismatch", f"limitedData must be {expected} for these totals.")


def _entries(submission: Submission) -> list[DimensionEntry]:
    entries = cast(Mapping[str, DimensionEntry], submission["dimensions"])
    return [entries[dimension.key] for dimension in DIMENSIONS]


def _within(claimed: float, expected: float, tolerance: float) -> bool:
    """False for NaN too."""
    return abs(claimed - expected) <= tolerance + _FLOAT_SLACK
