"""Scoring the totals and families in a file, for `score --from`."""

from typing import NamedTuple

from threescore.base.errors import ThreescoreError
from threescore.scoring.checks import families_against_totals, impossible_figures
from threescore.scoring.session import RULES_VERSION, SessionScore
from threescore.scoring.submission import Figures, Submission, build_submission, decode, score_figures

_FIX = "It needs `totals` and `families`, as printed by `threescore score --json`."


class _SavedFigures(Figures, total=False):
    sessionId: str | None
    agent: str | None
    startedAt: str | None
    rulesVersion: int


class Rescored(NamedTuple):
    scored: SessionScore
    submission: Submission
    warnings: list[str]


def rescore(text: str, source: str, now: float) -> Rescored:
    """Any score in `text` is ignored. A session that it does not name or date is `unknown`, started `now`."""
    try:
        saved = decode(text, _SavedFigures)
    except ValueError as error:
        raise ThreescoreError(f"{source} is not a session's figures. {error}.", fix=_FIX) from error
    if saved.get("rulesVersion", RULES_VERSION) > RULES_VERSION:
        raise ThreescoreError(f"{source} was scored by newer rules.", fix="Upgrade threescore.")
    if problem := next(impossible_figures(saved), None):
        raise ThreescoreError(f"{source}: {problem.message}", fix="Correct that figure.")
    scored = score_figures(saved)
    session_id, agent = saved.get("sessionId") or "unknown", saved.get("agent") or "unknown"
    submission = build_submission(session_id, agent, now, scored)
    submission["startedAt"] = saved.get("startedAt") or submission["startedAt"]
    warnings = [
        f"{problem.message} A team server would refuse this." for problem in families_against_totals(saved)
    ]
    return Rescored(scored, submission, warnings)
