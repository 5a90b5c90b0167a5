"""Before and after an applied change. It is no experiment: the work differs too."""

from collections.abc import Sequence
from typing import NamedTuple

from threescore.history.reports.cost import task_costs
from threescore.history.reports.tasks import RATED
from threescore.history.store.database import Store
from threescore.improve.applied import AppliedChange
from threescore.improve.kinds.standing_rule import rules_of
from threescore.improve.rules.rule import sessions_of
from threescore.scoring.rate import FEWEST_TASKS_TO_COMPARE, Median, Rate, median_of

_MOST_TASKS = 200


class PeriodOutcome(NamedTuple):
    """`corrected` counts tasks; `repeated` counts the sessions in which the rule was said, if it is one."""

    tasks: int
    cost: Median
    corrected: Rate
    repeated: Rate | None


class ChangeOutcome(NamedTuple):
    change: AppliedChange
    before: PeriodOutcome
    after: PeriodOutcome

    @property
    def is_too_early(self) -> bool:
        return self.after.tasks < FEWEST_TASKS_TO_COMPARE


class _Task(NamedTuple):
    session: int
    number: int
    corrections: int
    unknown_roles: int


def outcome_of(store: Store, change: AppliedChange) -> ChangeOutcome:
    """Of the tasks nearest in time. Agents read settings as they start, so only new sessions are after."""
    said = None
    if change.kind == "standing-rule" and change.repo:
        rule = rules_of(store, change.repo).get(change.id)
        said = sessions_of(rule.sayings) if rule else None
    before = _tasks(store, change, "ended < ?1 ORDER BY started DESC")
    after = _tasks(
        store, change, "session IN (SELECT session FROM overviews WHERE started >= ?1) ORDER BY started"
    )
    return ChangeOutcome(change, _period(store, before, said), _period(store, after, said))


def _tasks(store: Store, change: AppliedChange, side: str) -> list[_Task]:
    agents = ", ".join(f"?{place}" for place, _ in enumerate(change.agents, 3))
    rows = store.rows(
        f"SELECT session, number, corrections, unknown_roles FROM tasks WHERE {RATED} AND NOT scripted"
        f" AND (?2 IS NULL OR repo = ?2) AND agent IN ({agents}) AND {side} LIMIT {_MOST_TASKS}",
        (change.at, change.repo, *change.agents),
    )
    return list(map(_Task._make, rows))


def _period(store: Store, tasks: Sequence[_Task], said: set[int] | None) -> PeriodOutcome:
    costs = task_costs(store, [(task.session, task.number) for task in tasks]).values()
    known = [task for task in tasks if not task.unknown_roles]
    sessions = {task.session for task in tasks}
    return PeriodOutcome(
        len(tasks),
        # Leaving out the tasks whose price is a floor would leave out the long ones, which get compacted.
        median_of([cost.known_cost_usd for cost in costs if cost.known_cost_usd]),
        Rate.of(sum(task.corrections > 0 for task in known), len(known)),
        None if said is None else Rate.of(len(sessions & said), len(sessions)),
    )
