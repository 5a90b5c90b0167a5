"""Which scores need testing again."""

from datetime import date, timedelta
from typing import NamedTuple

from threescore.base.text import counted
from threescore.catalog.scorecards import Scorecard, latest_scores


class Retest(NamedTuple):
    """There is no `due_on` for a score that needs a retest now."""

    card: Scorecard
    due_on: date | None
    why: str


def retests(cards: dict[str, list[Scorecard]], as_of: date, within_days: int) -> list[Retest]:
    """Of each agent's latest scores, those due by `within_days` after `as_of`; the most urgent first."""
    found = []
    for card in latest_scores(cards):
        due_on = card.standing.due_on
        if card.status == "needs-retest":
            found.append(Retest(card, None, " ".join(card.standing.reasons)))
        elif due_on and due_on - as_of <= timedelta(days=within_days):
            found.append(Retest(card, due_on, _when((due_on - as_of).days)))
    return sorted(found, key=lambda retest: retest.due_on or date.min)


def _when(days: int) -> str:
    if days < 0:
        return f"Overdue by {counted(-days, 'day')}."
    return f"Due in {counted(days, 'day')}." if days else "Due today."
