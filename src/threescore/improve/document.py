"""The report as JSON."""

from collections.abc import Sequence

import msgspec

from threescore.base.times import day_of
from threescore.improve.finding import ImproveFinding
from threescore.improve.outcomes import ChangeOutcome, PeriodOutcome
from threescore.improve.report import Improvements

_EVIDENCE = ("session", "agent", "day", "repo", "note", "task", "turn", "quote")


def improve_json(found: Improvements, outcomes: Sequence[ChangeOutcome]) -> dict[str, object]:
    return {
        "savingUsd": found.saving,
        "replayedUsd": round(found.bill, 4),
        "findings": list(map(_finding, found.findings)),
        "notOffered": [
            {"kind": one.kind, "title": one.title, "savingUsd": one.saving} for one in found.declined
        ],
        "applied": list(map(_outcome, outcomes)),
        "problems": found.problems,
    }


def _finding(finding: ImproveFinding) -> dict[str, object]:
    change = finding.change
    edits = msgspec.to_builtins(list(change.edits))
    return {
        "id": finding.id,
        "kind": finding.kind,
        "title": finding.title,
        "savingUsd": finding.saving,
        "why": finding.why,
        "agents": finding.agents,
        "assumptions": finding.assumptions,
        "evidence": [{name: getattr(one, name) for name in _EVIDENCE} for one in finding.evidence],
        "change": {
            "summary": change.summary,
            "edits": edits,
            "canApply": bool(edits) and not change.obstacle,
            "obstacle": change.obstacle or None,
        },
    }


def _outcome(outcome: ChangeOutcome) -> dict[str, object]:
    change = outcome.change
    return {
        "id": change.id,
        "kind": change.kind,
        "title": change.title,
        "day": day_of(change.at),
        "files": [str(file.path) for file in change.files],
        "tooEarly": outcome.is_too_early,
        "before": _period(outcome.before),
        "after": _period(outcome.after),
    }


def _period(period: PeriodOutcome) -> dict[str, object]:
    return {
        "tasks": period.tasks,
        "medianCostUsd": period.cost._asdict(),
        "correctionRate": period.corrected,
        "repeatRate": period.repeated,
    }
