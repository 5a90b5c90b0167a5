from dataclasses import replace
from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from threescore.scoring.pulse import HabitGain, add_up, build_pulse, tally_of
from threescore.scoring.rate import Rate, median_of
from threescore.scoring.task_figures import PromptFigures, TaskFigures

MONDAY = date(2026, 3, 2)


def task(*scores, habit=None, points=0, changed_files=False, **flags):
    prompts = tuple(PromptFigures(score, score, 10, 20, 100, habit, points) for score in scores)
    return TaskFigures(0, len(scores), len(scores) - 1, prompts, True, False, changed_files, **flags)


def pulse_of(*tasks, before=()):
    return build_pulse([(MONDAY, tally_of(one)) for one in tasks], add_up(map(tally_of, before)))


def test_rates_leave_out_open_and_undated_tasks_but_keep_their_prompts():
    pulse = pulse_of(
        task(90, changed_files=True), task(*[20] * 5), task(70, open=True), task(70, undated=True)
    )
    assert (pulse.tasks, pulse.wins.count, pulse.wins.total, pulse.wins_changing_files.percent) == (
        4,
        1,
        2,
        100,
    )
    assert (pulse.loops.count, pulse.loop_asks, pulse.loop_corrections) == (1, 5, 4)
    assert {band: share.count for band, share in pulse.scored.bands.items()} == {
        "Pass": 1,
        "Watch": 2,
        "Risk": 5,
    }
    assert {band: rate.percent for band, rate in pulse.wins_by_band.items()} == {
        "Pass": 100,
        "Watch": None,
        "Risk": 0,
    }


def test_nothing_is_unknown_rather_than_zero():
    pulse = pulse_of()
    assert (
        pulse.wins.percent,
        pulse.change,
        pulse.uncorrected.percent,
        pulse.scored.dimensions["scope"],
    ) == (None,) * 4


def test_loops_with_corrections_are_apart_from_conversations_and_from_the_unknown():
    corrected, talk = task(*[20] * 5), replace(task(*[20] * 5), corrections=0)
    pulse = pulse_of(corrected, talk, replace(talk, unknown_roles=2), replace(corrected, unknown_roles=None))
    assert (pulse.loops.count, pulse.corrected_loops, pulse.long_conversations) == (4, 1, 1)
    assert (pulse.uncorrected.count, pulse.uncorrected.total, pulse.corrections) == (1, 2, 4)


def test_questions_are_counted_apart_from_requests():
    question = PromptFigures(20, 0, 0, 0, 100, question=True)
    pulse = pulse_of(task(90), replace(task(20), prompts=(question,)))
    assert (pulse.requests.mean_score, pulse.questions.mean_score, pulse.scored.mean_score) == (90, 20, 55)
    assert (pulse.requests.bands["Risk"].count, pulse.requests.dimensions["scope"]) == (0, 20)


def test_a_median_has_an_interval_only_with_enough_values():
    assert median_of([]) == (None, None, None)
    assert median_of([5, 1, 3, 2, 4]) == (3, None, None)
    assert median_of(range(100, 0, -1)) == (50.5, 40, 61)


def test_the_change_is_in_points():
    assert pulse_of(task(50), before=[task(50), task(50, 50)]).change == 50


def test_the_best_habit_has_most_points_in_all():
    pulse = pulse_of(task(30, 30, 30, habit="often", points=10), task(30, habit="once", points=25))
    assert pulse.habits == [HabitGain("often", 3, 10), HabitGain("once", 1, 25)]


def test_an_idle_week_stays_in_the_trend():
    days = [(date(2026, 3, day), tally_of(task(50))) for day in (8, 16)]
    days.append((date(2026, 9, 1), tally_of(task(50, undated=True))))
    assert [(week.monday.day, week.wins.total) for week in build_pulse(days, {}).weeks] == [
        (2, 1),
        (9, 0),
        (16, 1),
    ]


def test_the_interval_is_wilsons():
    assert Rate.of(8, 10) == Rate(8, 10, 80, 49, 94)


@given(st.lists(st.lists(st.integers(0, 100), min_size=1, max_size=6), min_size=1))
def test_tallies_add_up_in_any_grouping(scores):
    tasks = [task(*one) for one in scores]
    assert build_pulse([(MONDAY, add_up(map(tally_of, tasks)))], {}) == pulse_of(*tasks)
