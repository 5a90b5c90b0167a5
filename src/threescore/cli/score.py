"""`score`."""

import time

import click

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.files import read_text
from threescore.cli.filters import TerminalProgress, filter_options, no_sync_option, synced_store
from threescore.cli.output import json_option, print_json, print_view, warn
from threescore.cli.session_view import draw_raw_families, draw_score, draw_session
from threescore.history.reports.command_output import without_raw_copy
from threescore.history.reports.cost import session_costs
from threescore.history.reports.filters import Filters
from threescore.history.reports.grade_reading import read_grade
from threescore.history.reports.session_json import session_json
from threescore.history.reports.sessions import find_session, latest_scored_session, session_report
from threescore.scoring.rescoring import rescore
from threescore.scoring.submission import MAX_BYTES


@click.command()
@click.option("--session", "session_id", metavar="ID", help="This session; the start of its id is enough.")
@click.option("--from", "path", metavar="FILE", help="Score the totals and families in a JSON file.")
@filter_options(since="all")
@json_option
@no_sync_option
def score(session_id: str | None, path: str | None, filters: Filters, as_json: bool, no_sync: bool) -> None:
    """The latest session's cost and score: how the score adds up, where it stands, and the waste.

    \b
    Examples:
      threescore score
      threescore score --session 3e11898d --json > session.json
      threescore score --from session.json
    """
    if path is not None and session_id is not None:
        raise UsageError("--from and --session cannot be combined.", fix="Choose one.")
    if path is not None:
        _score_file(path, as_json)
        return
    with synced_store(no_sync) as opened:
        store = opened.store
        session = find_session(store, session_id) if session_id else latest_scored_session(store, filters)
        report = session_report(store, session)
        cost = session_costs(store, [session.key]).get(session.key)
        reading = [] if as_json else list(read_grade(store, session, report, TerminalProgress()))
        without_copy = without_raw_copy(store, session, report.records)
    scored = report.scored
    if scored is None:
        raise ThreescoreError(
            f"The score of session {session.id} is unknown: its log is gone, or holds no output.",
            fix="`threescore install` records sessions as they happen.",
        )
    if as_json:
        print_json(session_json(session, report, scored))
    else:
        print_view(
            lambda width: draw_session(
                session, report, scored, width, cost=cost, reading=reading, without_copy=without_copy
            )
        )


def _score_file(path: str, as_json: bool) -> None:
    rescored = rescore(read_text("/dev/stdin" if path == "-" else path, MAX_BYTES), path, time.time())
    for warning in rescored.warnings:
        warn(warning)
    if as_json:
        print_json(rescored.submission)
    else:
        print_view(lambda width: draw_score(rescored.scored, width))
        print_view(lambda _: draw_raw_families(rescored.scored.families))
