import math
from fractions import Fraction

import pytest

from tests.support.places import ROOT
from tests.support.submissions import scored
from threescore.scoring.session import (
    DIMENSIONS,
    GRADES,
    CommandFigures,
    Family,
    Totals,
    add_up,
    grade_of,
    score_session,
)


def values(result):
    return {each.dimension.key: each.value for each in result.dimensions}


def test_the_published_example():
    families = [Family("test", 12, 12, 9000, 5900), Family("git", 8, 1, 1000, 100)]
    result = score_session(Totals(20, 10_000, 6_000, 4, 8, 1), families)
    assert (result.score, result.grade, result.limited_data) == (73, "B-", False)
    assert [each.score for each in result.dimensions] == pytest.approx([100, 50, 75, 50, 65.88], abs=0.01)


@pytest.mark.parametrize("totals", [{"commands": 0}, {"raw": 0, "saved": 0, "hits": 2, "lookups": 2}])
def test_an_empty_session_earns_nothing(totals):
    result = scored(**totals)
    assert (result.score, result.grade, result.limited_data) == (0, "F", True)
    assert {(each.value, each.score) for each in result.dimensions} == {(0, 0)}


def test_fewer_than_three_commands_are_scored_and_flagged():
    assert (scored(commands=2).score, scored(commands=2).limited_data) == (71, True)
    assert not scored(commands=3).limited_data


def test_a_session_with_no_repeats_tops_out_at_75():
    assert scored(commands=10_000, saved=10_000, lookups=50).score == 75


def test_waste_control_stops_at_zero():
    assert values(scored(waste=19))["wasteControl"] == 0


def test_coverage_needs_more_than_half_and_ignores_unused_families():
    families = [Family("test", 4, 2), Family("git", 5, 3), Family("lint")]
    assert values(score_session(Totals(9, 100), families))["summaryCoverage"] == 0.5


def test_each_grade_starts_at_its_lowest_score():
    assert [grade_of(lowest) for lowest, _ in GRADES] == [grade for _, grade in GRADES]
    assert [grade_of(lowest - 1) for lowest, _ in GRADES[:-1]] == [grade for _, grade in GRADES[1:]]


def test_halves_round_up_as_in_exact_arithmetic():
    halves = 0
    for doublings in (2, 4, 6, 7):
        commands = 2**doublings - 1
        for saved in range(0, 421, 3):
            for hits in range(11):
                exact = 35 * Fraction(saved, 420) + 25 * Fraction(hits, 10) + 20 + 15
                exact += min(5, Fraction(3 * doublings, 4))
                halves += exact.denominator == 2
                result = scored(commands, 700, saved, hits, 10)
                assert result.score == math.floor(exact + Fraction(1, 2))
    assert halves > 1000


def test_saved_tokens_are_net_of_what_was_fetched_back_and_never_negative():
    totals, families = add_up(
        [
            CommandFigures("git", 10, 25),
            CommandFigures("test", 1000, 100, fetched_back_tokens=300, summarized=True, cache_lookup=True),
            CommandFigures("test", 500, 50, 500, cache_lookup=True, cache_hit=True, waste_patterns=1),
        ]
    )
    assert totals == Totals(3, 1510, 600, 1, 2, 1)
    assert families == [Family("test", 2, 1, 1500, 600), Family("git", 1, 0, 10, 0)]


def test_the_manual_gives_every_weight_and_formula():
    manual = (ROOT / "docs/session-score.md").read_text()
    for dimension in DIMENSIONS:
        assert f"| `{dimension.key}` | {dimension.weight:.0%} | {dimension.formula} |" in manual
