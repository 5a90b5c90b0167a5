"""All that `improve` shows, for the terminal and the page."""

from threescore.history.reports.filters import Filters
from threescore.history.store.database import Store
from threescore.improve.applied import applied_changes
from threescore.improve.outcomes import ChangeOutcome, outcome_of
from threescore.improve.report import Improvements, find_improvements, keep_filters
from threescore.improve.top import keep_top


def review(store: Store, filters: Filters) -> tuple[Improvements, list[ChangeOutcome]]:
    """What was shown is remembered, so that Pulse and `apply` agree with it."""
    found = find_improvements(store, filters)
    keep_top(store, filters, found.findings)
    keep_filters(store, filters)
    return found, [outcome_of(store, change) for change in applied_changes()]
