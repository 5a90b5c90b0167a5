"""Pulse's two rates and the cost of a task, for each agent, model or repository."""

from collections import defaultdict
from typing import NamedTuple

import msgspec

from threescore.history.reports.cost import DOLLAR_DECIMALS, costs_where
from threescore.history.reports.filters import Filters
from threescore.history.reports.tasks import RATED
from threescore.history.store.database import Store
from threescore.scoring.pulse import Outcomes, add_up, outcomes_of
from threescore.scoring.rate import Median, median_of

GROUPINGS = {"agent": "agent", "model": "model", "repo": "repository"}
_NAME_OF_TASK = {
    "agent": "agent",
    "repo": "repo_name",
    # The model that the person spoke to, however much its subagents' models did.
    "model": "(SELECT model FROM usage WHERE session = tasks.session AND task = tasks.number AND model != ''"
    " GROUP BY model ORDER BY total(responses * (subagent = '')) DESC, total(responses) DESC, model LIMIT 1)",
}


class PulseGroup(NamedTuple):
    """`cost` is the median of the `priced_tasks`: those with a count and a price for every call."""

    name: str | None
    outcomes: Outcomes
    priced_tasks: int
    cost: Median


def pulse_groups(store: Store, filters: Filters, by: str) -> list[PulseGroup]:
    """Of the tasks behind the rates; the group with most of them first."""
    condition, values = filters.where("tasks")
    rated = f"(SELECT session, number AS task FROM tasks WHERE {RATED} AND {condition})"
    costs = costs_where(
        store, f"{rated} CROSS JOIN usage USING (session, task)", "TRUE", values, by="session, task"
    )
    tallies: defaultdict[str | None, list[dict[str, int]]] = defaultdict(list)
    dollars: defaultdict[str | None, list[float]] = defaultdict(list)
    for session, number, name, tally in store.rows(
        f"SELECT session, number, {_NAME_OF_TASK[by]}, tally"
        f" FROM tasks JOIN task_figures USING (session, number) WHERE {RATED} AND {condition}",
        values,
    ):
        tallies[name].append(msgspec.msgpack.decode(tally))
        if (cost := costs.get((session, number))) and cost.cost_usd is not None:
            dollars[name].append(cost.cost_usd)
    return [
        PulseGroup(name, outcomes_of(add_up(tallies[name])), len(dollars[name]), _median(dollars[name]))
        for name in sorted(tallies, key=lambda name: (-len(tallies[name]), name or ""))
    ]


def _median(dollars: list[float]) -> Median:
    median = median_of(dollars)
    return median._replace(value=median.value and round(median.value, DOLLAR_DECIMALS))
