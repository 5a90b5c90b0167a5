"""What is said beside a session's grade, so that it can be read."""

from collections.abc import Iterator
from statistics import median_low

from threescore.history.progress import Progress
from threescore.history.reports.filters import Filters
from threescore.history.reports.session_report import SessionReport
from threescore.history.reports.sessions import SessionRow, list_sessions, summaries
from threescore.history.store.database import Store
from threescore.scoring.session import SessionScore

MEASURES = (
    "The score measures how far summaries and replays shortened the output of shell commands."
    " It judges neither the work nor its cost."
)
OUR_CACHE = (
    "Its cache is threescore's, of test, build and lint results, and not the model's prompt cache."
    " With no repeats a session tops out at 75. Never repeat a command for points."
)
# Scoring a logged session means reading its log again, so only the latest are compared.
_MOST_PEERS = 20
_FEWEST_PEERS = 5


def read_grade(
    store: Store, session: SessionRow, report: SessionReport, progress: Progress | None = None
) -> Iterator[str]:
    if not (scored := report.scored):
        return
    yield MEASURES
    if scored.limited_data:
        return
    best = report.best_score
    if best.score > scored.score:
        yield f"These commands allowed {best.score} ({best.grade}), with no waste and nothing fetched back."
    else:
        yield f"{scored.score} is the most that these commands allowed."
    yield _standing(scored, _peer_scores(store, session, progress), report.projected)


def _peer_scores(store: Store, session: SessionRow, progress: Progress | None) -> list[int]:
    """A projection can have no replays, so it is compared only with other projections."""
    alike = [
        other
        for other in list_sessions(store, Filters(scripted=True))
        if bool(other.live_commands) == bool(session.live_commands) and other.key != session.key
    ]
    scores = (summary.scored for summary in summaries(store, alike[:_MOST_PEERS], progress))
    return [scored.score for scored in scores if scored and not scored.limited_data]


def _standing(scored: SessionScore, peers: list[int], projected: bool) -> str:
    basis = "projected" if projected else "live"
    if len(peers) < _FEWEST_PEERS:
        return f"You have too few other {basis} sessions to say where it stands."
    below = sum(score < scored.score for score in peers)
    return (
        f"It is above {below or 'none'} of your {len(peers)} latest other {basis} sessions,"
        f" which run from {min(peers)} to {max(peers)} with a median of {median_low(peers)}."
    )
