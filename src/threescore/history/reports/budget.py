"""This week's and this month's spend against the user's budgets. No filter applies: a budget is for all."""

from datetime import date
from pathlib import Path
from typing import NamedTuple

from threescore.base.folders import data_folder
from threescore.base.settings import load_settings
from threescore.history.reports.cost import Cost, total_cost
from threescore.history.reports.filters import Filters
from threescore.history.store.database import Store
from threescore.scoring.budget import BudgetPeriod, budget_periods
from threescore.scoring.notation import dollars, percent
from threescore.scoring.rounding import round_half_up
from threescore.scoring.view import Badge, Figure, Section


class BudgetSpend(NamedTuple):
    period: BudgetPeriod
    cost: Cost

    @property
    def share(self) -> float:
        return self.cost.known_cost_usd / self.period.limit_usd


def budget_spends(store: Store) -> list[BudgetSpend]:
    """None for sample history, which is not what the user has spent."""
    if store.ignores_settings or store.folder != Path(data_folder()):
        return []
    today = date.today()
    return [
        BudgetSpend(period, total_cost(store, Filters(period.first_day, today, scripted=True)))
        for period in budget_periods(load_settings(), today)
    ]


def budgets_json(store: Store) -> list[dict[str, object]]:
    return [
        {"period": period.name, "since": period.first_day, "limitUsd": period.limit_usd, "spent": cost}
        for period, cost in budget_spends(store)
    ]


def budget_sections(store: Store) -> list[Section]:
    spends = budget_spends(store)
    if not spends:
        return []
    over = [
        f"This {period.name} is {'at least ' if cost.is_floor else ''}"
        f"{dollars(cost.known_cost_usd - period.limit_usd)} over."
        for period, cost in spends
        if cost.known_cost_usd > period.limit_usd
    ]
    badge = Badge("Over", "risk") if over else None
    note = "all agents and repositories, at list price"
    return [Section("Budget", note, badge=badge, text=" ".join(over), bars=list(map(_bar, spends)))]


def _bar(spend: BudgetSpend) -> Figure:
    period, share = spend.period, spend.share
    amounts = period.spent_of_limit(spend.cost.known_cost_usd, spend.cost.is_floor)
    return Figure(
        f"This {period.name}",
        percent(share),
        f"{amounts}, day {period.day} of {period.days}",
        min(round_half_up(100 * share), 100),
        tone="risk" if share > 1 else "watch" if share > period.day / period.days else "accent",
    )
