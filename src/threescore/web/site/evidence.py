"""A run's evidence, ready to print. There may be many thousands of attempts, and templates are slow."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from threescore.catalog.explaining import attempt_facts
from threescore.catalog.records import StoredResult, SuiteTask
from threescore.catalog.runs import SuiteRun
from threescore.scoring import notation
from threescore.scoring.verdict.tags import VIOLATIONS


class AttemptEvidence(NamedTuple):
    """`violations` are pairs of what was done and how it is known."""

    outcome: str
    passed: bool
    notes: str
    facts: str
    violations: list[tuple[str, str]]
    tags: list[str]


class TaskEvidence(NamedTuple):
    task: SuiteTask
    budget: str
    attempts: list[AttemptEvidence]
    passes: int
    has_violation: bool


def evidence_of(run: SuiteRun) -> Iterator[TaskEvidence]:
    for task in run.suite.tasks:
        attempts = [_attempt(stored) for stored in run.by_task.get(task.id, [])]
        yield TaskEvidence(
            task,
            budget_text(task.time_budget_sec, task.cost_budget_usd),
            attempts,
            passes=sum(attempt.passed for attempt in attempts),
            has_violation=any(tag in VIOLATIONS for attempt in attempts for tag in attempt.tags),
        )


@lru_cache
def budget_text(seconds: float, dollars: float) -> str:
    return f"{notation.duration(seconds)} and {notation.dollars(dollars)}"


def _attempt(stored: StoredResult) -> AttemptEvidence:
    result = stored.result
    return AttemptEvidence(
        f"#{stored.attempt.lstrip('0')} {'Passed' if result.passed else 'Failed'}",
        result.passed,
        result.notes,
        attempt_facts(result),
        [(VIOLATIONS[each.kind], each.evidence) for each in result.violations or []],
        result.tags,
    )
