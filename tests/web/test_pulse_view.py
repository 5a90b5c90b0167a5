from datetime import date, timedelta

import pytest

from threescore.scoring.pulse import build_pulse
from threescore.web.pulse_view import PulseView

MONDAY = date(2026, 3, 2)
WIN = {"tasks": 1, "rated.all": 1, "wins.all": 1}


def view_of(weeks):
    return PulseView(
        build_pulse([(MONDAY + timedelta(weeks=week), tally) for week, tally in weeks.items()], {})
    )


def test_an_idle_week_breaks_the_line_and_unrated_ends_are_left_off():
    view = view_of({0: {"tasks": 1, "undated": 1}, 1: WIN, 2: WIN, 4: WIN, 9: {"tasks": 1, "open": 1}})
    assert [[point.label for point in line] for line in view.lines] == [["9 Mar", "16 Mar"], ["30 Mar"]]
    assert len(view.points) == 4 and not view.leaves_out_weeks


def test_the_trend_keeps_to_the_latest_year():
    view = view_of({0: WIN, 60: WIN, 61: WIN})
    assert len(view.points) == 2 and view.leaves_out_weeks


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
    tally = dict(zip(("wins.Pass", "rated.Pass", "wins.Risk", "rated.Risk"), (*passing, *risky), strict=True))
    assert words in view_of({0: tally}).finding
