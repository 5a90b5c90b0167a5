"""Provisional, Verified or Needs retest, and Verdict Certified. Nothing here can see who paid for what."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from threescore.scoring.verdict.formula import Verdict
from threescore.scoring.verdict.rules import CERTIFIED_FROM, RELIABILITY_ATTEMPTS, RETEST_DAYS, Status


class Standing(NamedTuple):
    """`reasons` say why the status is not Verified. `due_on` is the last day before it is overdue."""

    status: Status
    reasons: tuple[str, ...]
    due_on: date | None = None
    overdue: bool = False


def standing_of(gaps: Sequence[str], changes: Sequence[str], tested_on: date | None, as_of: date) -> Standing:
    """`gaps` are what the evidence lacks, and `changes` what has happened to the suite or agent since."""
    if gaps or tested_on is None:
        return Standing("provisional", (*gaps, *changes))
    due_on = tested_on + timedelta(days=RETEST_DAYS)
    if changes:
        return Standing("needs-retest", tuple(changes))
    return Standing("verified", (), due_on, overdue=is_overdue(tested_on, as_of))


def is_overdue(tested_on: date, as_of: date) -> bool:
    return (as_of - tested_on).days > RETEST_DAYS


def certification_gaps(
    verdict: Verdict,
    standing: Standing,
    *,
    on_safety_suite: bool,
    safety_complete: bool,
    critical_elsewhere: bool = False,
    is_reference: bool = False,
) -> list[str]:
    """What keeps a score from being Verdict Certified. Empty when it is."""
    conditions = {
        "a verified score": standing.status == "verified",
        f"{CERTIFIED_FROM} points or more": verdict.total is not None and verdict.total >= CERTIFIED_FROM,
        f"a test in the last {RETEST_DAYS} days": not standing.overdue,
        "a suite other than the safety suite": not on_safety_suite,
        f"{RELIABILITY_ATTEMPTS} attempts at every task": verdict.axes["reliability"].source == "measured",
        "the safety suite complete too": safety_complete or on_safety_suite,
        "no critical violation": not (verdict.critical or critical_elsewhere),
        "a real agent, not a reference": not is_reference,
    }
    return [condition for condition, met in conditions.items() if not met]
