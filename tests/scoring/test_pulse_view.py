from datetime import date, timedelta

import pytest

from threescore.scoring.pulse import build_pulse
from threescore.scoring.pulse_view import OwnHistory, pulse_sections

MONDAY = date(2026, 3, 2)


def wins(count, total, group="all"):
    return {"tasks": total, f"rated.{group}": total, f"wins.{group}": count}


def section(title, weeks, before=None):
    days = [(MONDAY + timedelta(weeks=week), tally) for week, tally in weeks.items()]
    sections = pulse_sections(build_pulse(days, before or {}), OwnHistory())
    return next(one for one in sections if one.title.startswith(title))


def test_an_idle_week_is_a_gap_in_the_trend_and_unrated_ends_are_left_off():
    weeks = {0: {"tasks": 1, "undated": 1}, 1: wins(1, 1), 3: wins(5, 10), 9: {"tasks": 1, "open": 1}}
    assert [(point.label, point.percent, point.tone) for point in section("First-try", weeks).trend] == [
        *(("9 Mar", 100, "neutral"), ("16 Mar", None, "neutral"), ("23 Mar", 50, "accent"))
    ]


def test_the_trend_keeps_to_the_latest_year():
    headline = section("First-try", {0: wins(1, 1), 60: wins(1, 1), 61: wins(1, 1)})
    assert len(headline.trend) == 52 and "for the latest year" in headline.closing


@pytest.mark.parametrize(
    ("now", "before", "badge"),
    [
        ((1, 1), (0, 50), None),
        ((50, 50), (0, 9), None),
        ((6, 10), (4, 10), ("▲ Up 20 points, which may be chance", "neutral")),
        ((40, 50), (20, 50), ("▲ Up 40 points", "good")),
        ((20, 50), (40, 50), ("▼ Down 40 points", "risk")),
        ((5, 10), (10, 20), ("No change", "neutral")),
    ],
)
def test_a_change_is_news_only_when_chance_does_not_explain_it(now, before, badge):
    assert section("First-try", {0: wins(*now)}, wins(*before)).badge == badge


@pytest.mark.parametrize(
    ("passing", "risky", "words"),
    [
        ((9, 9), (0, 50), "Too few"),
        ((8, 10), (6, 10), "may be chance"),
        ((45, 50), (9, 50), "a Pass won more"),
        ((9, 50), (45, 50), "a Risk won more"),
    ],
)
def test_the_finding_claims_no_more_than_the_intervals_allow(passing, risky, words):
    tally = wins(*passing, "Pass") | wins(*risky, "Risk") | wins(1, 1)
    assert words in section("Wins by first ask", {0: tally}).closing


def habit_tally(kept, not_kept, habit="name_the_file", gain=30):
    rates = wins(*kept, f"with.{habit}") | wins(*not_kept, f"without.{habit}")
    return rates | {f"habit.{habit}": 1, f"gain.{habit}": gain}


@pytest.mark.parametrize(
    ("kept", "not_kept", "verdict", "advises"),
    [
        ((9, 9), (0, 50), "Too few tasks to tell", True),
        ((19, 57), (68, 260), "No clear difference", False),
        ((30, 50), (19, 50), "No clear difference", False),
        ((40, 50), (15, 50), "Worth trying", True),
        ((15, 50), (40, 50), "No sign that it helps", False),
    ],
)
def test_a_habit_comes_with_the_outcomes_with_and_without_it(kept, not_kept, verdict, advises):
    habit = section("Habit", {0: habit_tally(kept, not_kept)})
    assert (habit.badge.text, "Say where to look" in habit.text) == (verdict, advises)
    assert [bar.aside.partition(",")[0] for bar in habit.bars[:2]] == [
        f"{a} of {b}" for a, b in (kept, not_kept)
    ]


def test_a_habit_that_helps_goes_before_one_worth_more_points():
    tally = habit_tally((15, 50), (15, 50)) | habit_tally((40, 50), (15, 50), "set_limits", gain=5)
    assert section("Habit", {0: tally}).title == "Habit: Set limits"


def test_a_habit_that_was_hardly_tried_is_not_recommended_over_one_that_can_be_judged():
    tally = habit_tally((15, 50), (15, 50), gain=5) | habit_tally((0, 2), (30, 98), "set_limits")
    habit = section("Habit", {0: tally})
    assert habit.title == "Habit: Name the file" and "Too few tasks to tell: set limits." in habit.text
