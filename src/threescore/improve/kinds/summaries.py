"""Output of commands that our hooks would have shortened."""

from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from threescore.agents import agents_with, title_of
from threescore.base.text import counted
from threescore.history.reports.sessions import session_by_key, summaries
from threescore.improve.edits import HooksEdit
from threescore.improve.finding import HabitRange, ImproveFinding, ProposedChange, short_hash
from threescore.improve.past import Past, PastSession
from threescore.improve.pricing import price_change
from threescore.scoring.notation import percent
from threescore.scoring.spend.replay_terms import ReplayHabits

# Summarising means reading the logs again, so a few sessions stand for all.
_SAMPLE = 12
_FETCHED_BACK = 0.2


class _Share(NamedTuple):
    mean: float
    error: float
    sessions: int


def find(past: Past) -> Iterator[ImproveFinding]:
    for agent, sessions in past.by_agent.items():
        edit = HooksEdit.if_missing(agent) if agent in agents_with("hooks") else None
        if not (edit and (share := _share_saved(past, sessions))):
            continue
        low, high = max(share.mean - share.error, 0) * (1 - _FETCHED_BACK), min(share.mean + share.error, 1)
        habits = {agent: HabitRange(ReplayHabits(summarised=low), ReplayHabits(summarised=high))}
        priced = price_change(past, habits)
        yield ImproveFinding(
            f"summaries-{agent}",
            "summaries",
            f"Summarise {title_of(agent)}'s command output",
            f"The hooks would have taken {percent(share.mean)} off what commands put into its context,"
            f" going by {counted(share.sessions, 'session')}.",
            ProposedChange(
                f"Install the hooks in {title_of(agent)}, as `threescore install {agent}` does.", [edit]
            ),
            priced.evidence,
            [agent],
            priced.saving,
            priced.bill,
            [
                f"Output shrinks by {percent(low)} (cautious, with {percent(_FETCHED_BACK)} of the saving"
                " fetched"
                f" back) or {percent(high)} (hopeful)."
            ],
            habits,
        )


def _share_saved(past: Past, sessions: Sequence[PastSession]) -> _Share | None:
    """With the standard error of a ratio, which is 0 when the sample is all the sessions."""
    printed = {one.key: sum(call.results for talk in one.contexts for call in talk.calls) for one in sessions}
    with_output = sorted((one for one in sessions if printed[one.key]), key=lambda one: short_hash(one.id))
    rows = list(filter(None, (session_by_key(past.store, one.key) for one in with_output[:_SAMPLE])))
    pairs = [
        # A session may have run more commands outside the period, and `shown_tokens` covers those too.
        (summary.deliverable_tokens, max(printed[row.key], summary.shown_tokens))
        for row, summary in zip(rows, summaries(past.store, rows), strict=True)
        if summary.known and summary.projected
    ]
    total, count = sum(size for _, size in pairs), len(pairs)
    if not total or (mean := sum(saved for saved, _ in pairs) / total) <= 0:
        return None
    spread = sum((saved - mean * size) ** 2 for saved, size in pairs) * count / max(count - 1, 1)
    return _Share(mean, sqrt(spread * (1 - count / len(with_output))) / total, count)
