"""Spend against a weekly or monthly budget. The status line loads this, so it imports little."""

from __future__ import annotations

from datetime import date, timedelta

from threescore.scoring.notation import dollars

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.base.settings import Settings


class BudgetPeriod:
    """The calendar `week`, from Monday, or `month` that holds `today`."""

    def __init__(self, name: str, limit_usd: float, today: date) -> None:
        self.name, self.limit_usd = name, limit_usd
        if name == "week":
            self.first_day = today - timedelta(today.weekday())
            self.days = 7
        else:
            self.first_day = today.replace(day=1)
            self.days = ((self.first_day + timedelta(31)).replace(day=1) - self.first_day).days
        self.day = (today - self.first_day).days + 1

    def spent_of_limit(self, usd: float, is_floor: bool) -> str:
        """≥ $31.20 of $50"""
        return f"{'≥ ' if is_floor else ''}{dollars(usd)} of {dollars(self.limit_usd).removesuffix('.00')}"


def budget_periods(settings: Settings, today: date) -> list[BudgetPeriod]:
    limits = {"week": settings.budget_weekly, "month": settings.budget_monthly}
    return [BudgetPeriod(name, limit, today) for name, limit in limits.items() if limit]
