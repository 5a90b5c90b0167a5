import json
import math

import pytest
from hypothesis import given

from tests.support.submissions import MARCH_FIRST, changed, example, session_scores, submission
from threescore.scoring.checks import MAX_COUNT, check_submission
from threescore.scoring.submission import Submission, build_submission, decode


def codes(document):
    return {problem.code for problem in check_submission(decode(json.dumps(document), Submission))}


@pytest.mark.parametrize(
    ("field", "accepted", "rejected", "code"),
    [
        ("score", 74, 75, "score_mismatch"),
        ("score", 72, 71, "score_mismatch"),
        ("dimensions__savingsRate__value", 0.61, 0.6101, "savings_rate_mismatch"),
        ("dimensions__savingsRate__value", 0.59, 0.5899, "savings_rate_mismatch"),
        ("dimensions__cacheEfficiency__value", 0.51, 0.5101, "cache_efficiency_mismatch"),
        ("dimensions__cacheEfficiency__value", 0.49, 0.4899, "cache_efficiency_mismatch"),
        ("families__0__savedTokens", 9000, 9001, "saved_exceeds_raw"),
        ("families__0__rawTokens", 10_000, 10_001, "family_sum_mismatch"),
        ("families__0__rawTokens", 8000, 7999, "family_sum_mismatch"),
        ("dimensions__wasteControl__value", 0.76, 0.7601, "dimension_mismatch"),
        ("dimensions__summaryCoverage__value", 0.49, 0.4899, "dimension_mismatch"),
        ("dimensions__volumeBonus__value", 0.668, 0.669, "dimension_mismatch"),
        ("dimensions__volumeBonus__score", 66.88, 66.9, "dimension_mismatch"),
        ("dimensions__cacheEfficiency__score", 49, 48.9, "dimension_mismatch"),
        ("dimensions__savingsRate__score", 98.4, 98.3, "dimension_mismatch"),
        ("grade", "B-", "B", "dimension_mismatch"),
        ("limitedData", False, True, "dimension_mismatch"),
        ("families__0__summarized", 12, 13, "impossible_totals"),
        ("families__1__savedTokens", 0, -1, "impossible_totals"),
        ("families__1__commands", MAX_COUNT, MAX_COUNT + 1, "impossible_totals"),
        ("totals__totalCommands", 20.0, 20.5, "impossible_totals"),
    ],
)
def test_both_sides_of_each_tolerance(field, accepted, rejected, code):
    assert codes(example(**{field: accepted})) == set()
    assert codes(example(**{field: rejected})) == {code}


def test_all_may_be_saved_but_no_more():
    assert codes(submission(raw=1000, saved=1000)) == set()
    assert codes(changed(submission(raw=1000, saved=1000), totals__totalSavedTokens=1001)) == {
        "saved_exceeds_raw"
    }


def test_all_lookups_may_hit_but_no_more():
    assert codes(submission(hits=500, lookups=500)) == set()
    assert codes(submission(hits=501, lookups=500)) == {"impossible_totals"}


def test_the_families_cannot_hold_more_summaries_than_the_session_has_commands():
    assert codes(changed(submission(), families__0__commands=21, families__0__summarized=21)) == {
        "impossible_totals"
    }


def test_a_score_one_off_may_bring_its_own_grade():
    at_74 = {"commands": 50, "saved": 6000}
    assert submission(**at_74)["score"] == 74
    assert codes(changed(submission(**at_74), score=75, grade="B")) == set()
    assert codes(changed(submission(**at_74), grade="B")) == {"dimension_mismatch"}


def test_the_weights_are_ours():
    forged = example(score=100, dimensions__savingsRate__weight=1, dimensions__cacheEfficiency__weight=0)
    assert codes(forged) == {"score_mismatch"}


def test_an_empty_session_is_valid_only_with_score_zero():
    empty = {"commands": 0, "raw": 0, "saved": 0}
    assert codes(submission(**empty)) == set()
    assert codes(changed(submission(**empty), dimensions__wasteControl__value=1)) == set()
    assert codes(changed(submission(**empty), score=1)) == {"score_mismatch"}


def test_every_failed_check_is_named():
    forged = example(score=99, totals__totalSavedTokens=20_000, totals__totalCacheHits=9, families=[])
    assert len(codes(forged)) == 7


@pytest.mark.parametrize("number", [math.nan, math.inf, -math.inf])
def test_non_finite_numbers_fail_their_check(number):
    assert "impossible_totals" in codes(example(totals__totalRawTokens=number))
    assert codes(example(score=number)) == {"score_mismatch"}
    assert codes(example(dimensions__savingsRate__value=number)) == {"savings_rate_mismatch"}
    assert "dimension_mismatch" in codes(example(dimensions__volumeBonus__score=number))


@given(session_scores)
def test_whatever_is_computed_passes(scored):
    assert codes(build_submission("s", "codex", MARCH_FIRST, scored)) == set()
