import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.submissions import MARCH_FIRST, example
from threescore.base.errors import ThreescoreError
from threescore.scoring.checks import check_submission
from threescore.scoring.rescoring import rescore


def read(document):
    return rescore(
        document if isinstance(document, str) else json.dumps(document), "s.json", MARCH_FIRST + 60
    )


def test_the_score_in_the_file_is_ignored_and_its_labels_are_kept():
    result = read(example(score=99, grade="A+", dimensions=None)).submission
    assert (result["score"], result["sessionId"], result["startedAt"]) == (73, "s1", "2026-03-01T09:00:00Z")
    assert check_submission(result) == []


def test_totals_and_families_are_enough():
    result = read({key: example()[key] for key in ("totals", "families")})
    assert (result.scored.score, result.submission["agent"], result.warnings) == (73, "unknown", [])


def test_families_that_disagree_with_the_totals_are_scored_with_a_warning():
    assert "add up to 0" in read(example(families=[])).warnings[0]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ('{"totals":\n}', "line 2"),
        ({"totals": example()["totals"]}, "families"),
        (example(totals__totalCommands="20"), "totals.totalCommands"),
        (example(totals__totalCommands=True), "totals.totalCommands"),
        (example(totals__wastePatterns=-1), "totals.wastePatterns must be a whole number"),
        (example(totals__totalRawTokens=10**400), "totals.totalRawTokens"),
        (example(totals__totalCacheHits=9), "more cache hits"),
        (example(rulesVersion=2), "newer rules"),
        ('{"x":' + "[" * 100_000, "nested more than 20 deep"),
        (example(extra=json.loads("[" * 20 + "]" * 20)), "nested more than 20 deep"),
        (json.dumps(example(totals__wastePatterns=10**400)).replace("10000,", "1e999,"), "whole number"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_say_what_is_wrong(document, cause):
    with pytest.raises(ThreescoreError, match=cause):
        read(document)


@given(
    st.sampled_from(["totals", "totals__totalCommands", "families__0", "families__0__rawTokens"]), st.data()
)
def test_any_value_is_scored_or_refused(field, data):
    value = data.draw(
        st.recursive(st.none() | st.floats() | st.integers() | st.text(), st.lists, max_leaves=3)
    )
    with contextlib.suppress(ThreescoreError):
        assert 0 <= read(example(**{field: value})).scored.score <= 100
