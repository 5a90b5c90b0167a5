"""The statistics of `bench compare`, against seeded simulations whose truth is known."""

import random
from statistics import fmean

import pytest

from threescore.scoring.comparison import Pair, difference_in_amounts, difference_in_passes, t_bound


def attempt(rng, skill, size):
    """Passed, tokens, dollars and seconds. Drawing them apart is the worst case for false alarms."""
    runaway = 10 if rng.random() < 0.03 else 1
    return rng.random() < skill, *(size * runaway * rng.lognormvariate(0, 0.3) for _ in range(3))


def simulate(rng, tasks, repeats, gain=0.0, thrift=1.0):
    rows = []
    for _ in range(tasks):
        skill, size = rng.betavariate(1, 1) * (1 - gain), rng.lognormvariate(0, 1)
        arms = [(skill, size), (skill + gain, size * thrift)]
        tried = [[attempt(rng, *arm) for _ in range(repeats)] for arm in arms]
        rows.append([Pair(*(fmean(each[measure] for each in arm) for arm in tried)) for measure in range(4)])
    passes, *amounts = zip(*rows, strict=True)
    return [difference_in_passes(passes, repeats), *map(difference_in_amounts, amounts)]


@pytest.mark.parametrize(("tasks", "repeats"), [(5, 1), (6, 3), (13, 2), (25, 1)])
def test_identical_arms_rarely_differ_on_any_measure(tasks, repeats):
    rng = random.Random(tasks * repeats)
    alarms = [any(each.direction for each in simulate(rng, tasks, repeats)) for _ in range(1000)]
    assert fmean(alarms) <= 0.05


def test_known_differences_are_found_and_lie_within_the_intervals():
    rng = random.Random(1)
    runs = [simulate(rng, 13, 3, gain=0.5, thrift=0.4) for _ in range(200)]
    assert fmean(passes.direction == "higher" for passes, *_ in runs) > 0.8
    assert fmean(tokens.direction == "lower" for _, tokens, *_ in runs) > 0.8
    truths = (0.5, -0.6, -0.6, -0.6)
    covered = [
        all(each.low <= truth <= each.high for each, truth in zip(run, truths, strict=True)) for run in runs
    ]
    assert fmean(covered) >= 0.93


@pytest.mark.parametrize(
    ("coverage", "freedom", "published"),
    [(0.95, 1, 12.706), (0.95, 2, 4.303), (0.99, 5, 4.032), (0.99, 12, 3.055), (0.95, 1000, 1.962)],
)
def test_t_matches_the_tables(coverage, freedom, published):
    assert t_bound(coverage, freedom) == pytest.approx(published, abs=0.001)


def test_agreeing_on_every_task_is_not_certainty():
    difference = difference_in_passes([Pair(1, 1)] * 12, attempts=1)
    assert difference.low < -0.2 and difference.high > 0.2


def test_a_clean_sweep_counts_from_six_tasks():
    directions = [difference_in_passes([Pair(0, 1)] * tasks, attempts=1).direction for tasks in (1, 4, 5, 6)]
    assert directions == [None, None, None, "higher"]


def test_a_few_tasks_give_an_estimate_and_no_interval():
    assert difference_in_amounts([Pair(2, 1)] * 4) == (-0.5, None, None, True)


def test_an_amount_of_nothing_gives_a_plain_difference():
    assert difference_in_amounts([Pair(0, 2)] * 5) == (2, 2, 2, False)


def test_rounding_error_is_no_difference():
    assert difference_in_amounts([Pair(0.3, 0.1 + 0.2)] * 9).direction is None
