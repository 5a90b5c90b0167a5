import time
from datetime import UTC, date, datetime, timedelta

import pytest

from tests.support.logs.claude_code import ClaudeLog
from threescore.agents.live.spend.gauges import BUDGET_NOTE, BudgetGauge, save_gauge
from threescore.scoring.budget import BudgetPeriod


@pytest.fixture
def spent(home):
    """$6 today, half of it by a script in another repository, and $3 before this month."""
    now = datetime.now(UTC)
    ClaudeLog(home, start=now).prompt("fix the cart").reply(0, 0, 200_000).save()
    ClaudeLog(home, start=now, folder="/srv/api").prompt("go", promptSource="sdk").reply(0, 0, 200_000).save()
    ClaudeLog(home, start=now - timedelta(40)).prompt("fix the cart").reply(0, 0, 200_000).save()


@pytest.mark.parametrize(
    ("name", "today", "expected"),
    [
        ("week", date(2026, 3, 1), (date(2026, 2, 23), 7, 7)),
        ("week", date(2026, 3, 2), (date(2026, 3, 2), 1, 7)),
        ("month", date(2028, 2, 10), (date(2028, 2, 1), 10, 29)),
        ("month", date(2026, 12, 31), (date(2026, 12, 1), 31, 31)),
    ],
)
def test_periods_follow_the_calendar(name, today, expected):
    period = BudgetPeriod(name, 50, today)
    assert (period.first_day, period.day, period.days) == expected


def test_pulse_shows_all_spend_against_each_budget(spent, threescore, set_settings):
    assert "Budget" not in threescore("pulse").out
    set_settings("[budget]\nweekly = 4.5\nmonthly = 60")
    shown = " ".join(threescore("pulse", "--repo", "shop").out.split())
    assert "This week is $1.50 over." in shown and "$6.00 of $4.50" in shown and "$6.00 of $60," in shown
    budgets = threescore("pulse", "--json").json["budgets"]
    assert [(one["period"], one["limitUsd"], one["spent"]["costUsd"]) for one in budgets] == [
        ("week", 4.5, 6),
        ("month", 60, 6),
    ]
    assert "$6.00 of" not in threescore("pulse", "--html", "-").out


def test_the_status_line_gets_the_spend_without_a_report_being_run(spent, hook, set_settings):
    set_settings("budget.weekly = 5")
    deadline = time.monotonic() + 60
    while "week" not in (line := hook("copilot-cli", "statusLine", {"session_id": "one"})):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    assert line == "threescore · week $6.00 of $5, over · no commands yet\n"


def test_last_weeks_spend_is_not_shown_as_this_weeks(hook, set_settings, monkeypatch):
    monkeypatch.setattr("threescore.agents.live.spend.gauges._measure", lambda *_, **__: None)
    set_settings("budget.weekly = 5")
    save_gauge(BUDGET_NOTE, BudgetGauge(periods=["week 2026-03-02"], usd=[4.0], floors=[False]))
    assert hook("copilot-cli", "statusLine", {"session_id": "one"}) == "threescore · no commands yet\n"


@pytest.mark.parametrize("value", ['"$50"', "-1", "nan", "inf", "true"])
def test_a_budget_must_be_an_amount(value, threescore, hook, set_settings):
    set_settings(f"budget.monthly = {value}")
    assert "a number of dollars, such as 50" in threescore("sync", expect=1).err
    assert "run threescore doctor" in hook("copilot-cli", "statusLine", {"session_id": "one"})
