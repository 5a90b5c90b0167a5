"""A session's score in the form that scripts read: the submission, and what explains it locally."""

from threescore.history.reports.session_report import SessionReport
from threescore.history.reports.sessions import SessionRow
from threescore.scoring.session import SessionScore
from threescore.scoring.submission import build_submission


def session_json(session: SessionRow, report: SessionReport, scored: SessionScore) -> dict[str, object]:
    """People post this document themselves, so it names no command and no path."""
    places = {record.id: number for number, record in enumerate(report.records, 1)}
    return {
        **build_submission(session.id, session.agent, session.started / 1000, scored),
        "projected": report.projected,
        "shownTokens": report.shown_tokens,
        "savedAgainstShown": report.saved_against_shown,
        "unmeasuredCommands": report.unmeasured,
        "waste": [
            {
                "kind": waste.kind,
                "scored": waste.scored,
                "commandNumbers": [places[id] for id in waste.ids if id in places],
                "tokens": waste.tokens,
                "seconds": waste.seconds,
                "advice": waste.advice,
            }
            for waste in report.waste
        ],
    }
