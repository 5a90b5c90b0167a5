"""Scores as JSON, for `--json` and for the site's data files."""

from typing import Any

import msgspec

from threescore.catalog.boards import Board, Gap, RankedCard
from threescore.catalog.explaining import axis_basis, gap_text
from threescore.catalog.records import About, Agent, Fault, Publications, Result
from threescore.catalog.runs import SuiteRun
from threescore.catalog.scorecards import Scorecard
from threescore.scoring.rounding import round_half_up
from threescore.scoring.verdict.intervals import Interval
from threescore.scoring.verdict.rules import RULES_VERSION

Document = dict[str, Any]

FILE_KINDS = {"catalog": About, "agent": Agent, "suite": Publications, "result": Result, "fault": Fault}
_PRECISION = 10_000


def schema(kind: str) -> Document:
    """The JSON Schema of one of `FILE_KINDS`."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **msgspec.json.schema(FILE_KINDS[kind]),
    }


def card_document(card: Scorecard) -> Document:
    verdict, agent = card.verdict, card.agent
    return {
        "agent": card.agent_id,
        "name": agent.name,
        "category": agent.category.strip() or None,
        "score": verdict.total,
        "tier": verdict.tier.name if verdict.tier else None,
        "status": card.status,
        "statusReasons": card.standing.reasons,
        "overdue": card.standing.overdue,
        "dueOn": card.standing.due_on,
        "certified": card.certified,
        "certificationNeeds": card.uncertified_for,
        "interval": _interval(card.interval),
        "axes": {
            key: {
                "points": _tidy(score.points),
                "max": score.axis.cap,
                "source": score.source,
                "basis": axis_basis(card, score),
            }
            for key, score in verdict.axes.items()
            if score.points is not None
        },
        "missingAxes": [axis.key for axis in card.missing_axes],
        "criticalViolations": card.critical,
        "criticalViolationSources": [
            {
                "suite": run.suite.name,
                "version": run.version or None,
                "model": run.model or None,
                "kinds": run.critical,
            }
            for run in card.critical_runs
        ],
        "version": card.version or None,
        "model": card.model or None,
        "suite": card.suite_name or None,
        "revision": card.run.suite.revision if card.run else None,
        "testedOn": card.run.tested_on if card.run else None,
        "evidence": _evidence(card.run) if card.run else None,
        "reference": agent.reference,
        "sponsoredBy": agent.sponsored_by or None,
        "promoted": agent.promoted,
        "rulesVersion": RULES_VERSION,
    }


def place_document(place: RankedCard, board: Board) -> Document:
    peers = [board.ranked[index].card for index in place.rank.peers]
    return {
        "rank": place.rank.position,
        "rankRange": [place.rank.best, place.rank.worst],
        "cannotBeToldApartFrom": [each.handle for each in peers],
        **card_document(place.card),
    }


def board_document(board: Board) -> Document:
    return {
        "suite": board.suite.name if board.suite else None,
        "revision": board.suite.revision if board.suite else None,
        "ranked": [place_document(place, board) for place in board.ranked],
        "unranked": [card_document(card) for card in (*board.unranked, *board.references)],
    }


def gap_document(gap: Gap) -> Document:
    return {
        "leader": gap.leader.agent_id,
        "leaderModel": gap.leader.model or None,
        "other": gap.other.agent_id,
        "otherModel": gap.other.model or None,
        "points": gap.points,
        "interval": _interval(gap.interval),
        "canBeToldApart": gap.is_clear,
        "summary": gap_text(gap),
    }


def _evidence(run: SuiteRun) -> Document:
    return {
        "tasks": len(run.suite.tasks),
        "untriedTasks": run.untried,
        "attempts": len(run.results),
        "passed": run.passes,
        "faults": len(run.faults),
        "meanCostUsd": _tidy(run.mean_cost),
        "meanSeconds": _tidy(run.mean_seconds),
        "failureTags": run.failure_tags,
        "caveats": run.caveats,
    }


def _interval(interval: Interval | None) -> Document | None:
    return {"low": _tidy(interval.low), "high": _tidy(interval.high)} if interval else None


def _tidy(value: float | None) -> float | None:
    return None if value is None else round_half_up(value * _PRECISION) / _PRECISION
