"""`session AGENT ID LOG` or `budget`. A hook starts this, and reads the note that it leaves."""

import os
import sys

from threescore.agents.live.dispatch import report_failure
from threescore.agents.live.spend.gauges import BUDGET_NOTE, BudgetGauge, save_gauge, session_note


def measure_session(agent: str, session: str, log: str) -> None:
    from threescore.history.live.session import gauge_of_log

    save_gauge(session_note(agent, session), gauge_of_log(agent, session, log))


def measure_budget() -> None:
    from threescore.history.reports.budget import budget_spends
    from threescore.history.store.database import open_store
    from threescore.history.sync.update import sync

    with open_store() as store:
        sync(store)
        spends = budget_spends(store)
    gauge = BudgetGauge(
        periods=[f"{period.name} {period.first_day}" for period, _ in spends],
        usd=[cost.known_cost_usd for _, cost in spends],
        floors=[cost.is_floor for _, cost in spends],
    )
    save_gauge(BUDGET_NOTE, gauge)


if __name__ == "__main__":
    try:
        if sys.argv[1] == "budget":
            os.nice(10)
            measure_budget()
        else:
            measure_session(*sys.argv[2:])
    except Exception as error:
        report_failure(["measuring the", sys.argv[1]], error)
