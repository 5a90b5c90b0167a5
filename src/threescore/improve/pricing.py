"""Prices a change by replaying the sessions that it would have touched."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from threescore.improve.finding import HabitRange, SavingRange, SessionEvidence
from threescore.improve.past import Past, PastSession
from threescore.scoring.notation import compact, dollars, percent
from threescore.scoring.spend.replay import Replayed, replay, touches
from threescore.scoring.spend.replay_terms import CAUTIOUS, HOPEFUL, ReplayAssumptions, ReplayHabits

SESSIONS_SHOWN = 3
REREADING = (
    f"Afterwards the agent reads again {percent(CAUTIOUS.reread_share)} of what was dropped, up to"
    f" {compact(CAUTIOUS.most_reread)} tokens, in {CAUTIOUS.extra_calls} more calls (cautious), or"
    f" {percent(HOPEFUL.reread_share)}, up to {compact(HOPEFUL.most_reread)}, in {HOPEFUL.extra_calls}"
    " (hopeful)."
    " All of it is cached anew."
)


class SessionSaving(NamedTuple):
    session: PastSession
    dollars: float
    restarts: int


class PricedChange(NamedTuple):
    """`bill` is that of the replayed calls. `restarts` and `evidence` are from the cautious replay."""

    saving: SavingRange
    bill: float
    restarts: int
    evidence: list[SessionEvidence]


def savings_by_session(
    sessions: Iterable[PastSession], habits: ReplayHabits, assumed: ReplayAssumptions
) -> list[SessionSaving]:
    savings = []
    for session in sessions:
        replays = [
            replay(context, habits, assumed) if touches(habits, context) else Replayed(bill)
            for context, bill in zip(session.contexts, session.bills, strict=True)
        ]
        saved = sum(session.bills) - sum(one.dollars for one in replays)
        savings.append(SessionSaving(session, saved, sum(one.restarts for one in replays)))
    return savings


def price_change(past: Past, habits: Mapping[str, HabitRange]) -> PricedChange:
    cautious, hopeful = [], []
    for agent, its in habits.items():
        cautious += savings_by_session(past.by_agent[agent], its.cautious, CAUTIOUS)
        hopeful += savings_by_session(past.by_agent[agent], its.hopeful, HOPEFUL)
    # Restarts fall at other calls in the two replays, so now and then the hopeful one saves less.
    low, high = sorted(round(sum(one.dollars for one in end), 4) for end in (cautious, hopeful))
    best = sorted(cautious, key=lambda one: -one.dollars)[:SESSIONS_SHOWN]
    return PricedChange(
        SavingRange(low, high),
        sum(sum(one.session.bills) for one in cautious),
        sum(one.restarts for one in cautious),
        [_evidence(one) for one in best if one.dollars >= 0.005],
    )


def _evidence(saving: SessionSaving) -> SessionEvidence:
    session = saving.session
    return session.as_evidence(f"saves {dollars(saving.dollars)} of {dollars(sum(session.bills))}")
