import pytest

from tests.support.output_samples import HINT, all_samples, sample, samples_in
from threescore.summaries import as_bytes, estimate_tokens

every_sample = pytest.mark.parametrize("case", all_samples(), ids=lambda case: case.name)


@every_sample
def test_a_summary_keeps_every_fact_and_owns_up_to_the_rest(case):
    assert case.lost_facts() == []
    summary = case.summary()
    if summary.text is not None:
        assert len(as_bytes(summary.text)) < len(case.output)
        assert summary.text.endswith(f": {HINT}]\n")
        assert "\x1b" not in summary.text


def test_most_tokens_are_saved():
    cases = samples_in("outputs")
    printed = sum(estimate_tokens(case.printed()) for case in cases)
    assert printed < 0.2 * sum(estimate_tokens(case.output) for case in cases)


@pytest.mark.parametrize(
    ("name", "count", "failure", "place"),
    [
        ("pytest-fail-xdist", 3, "tests/test_config.py::test_load_hourly", "tests/test_config.py:12"),
        ("pytest-same-fixture-error-x45", 45, "tests/test_db.py::test_load_account", "tests/test_db.py:9"),
        ("pytest-collect-error", 1, "tests/test_store.py", "tests/test_store.py:1"),
        ("npm-test-jest-fail-color", 2, "cart › multiplies price by quantity", "test/cart.test.js:4"),
        ("vitest-fail", 2, "spec/price.spec.mjs > format > groups thousands", "spec/price.spec.mjs:5"),
        ("mocha-fail", 2, "stock reserves the last unit", "mtest/stock.js:28"),
        ("go-test-v-fail", 1, "TestClean/double_slash", "path_test.go:35"),
        ("go-test-json", 1, "TestBands/heavy", "a_test.go:4"),
        ("cargo-test-fail", 2, "tests::evicts_oldest", "src/lib.rs:17"),
        ("maven-test-fail", 2, "RateTest.parses", "RateTest.java:4"),
        ("ruff-errors", 14, "E401 [*] Multiple imports on one line", "ratelimit/middleware.py:1:1"),
    ],
)
def test_failures_are_named_and_placed(name, count, failure, place):
    summary = sample(name).summary()
    assert summary.shows_failure
    assert len({found.identity for found in summary.failures}) == count
    assert (summary.failures[0].name, summary.failures[0].place) == (failure, place)


def test_passing_runs_show_no_failure():
    passing = [case for case in samples_in("outputs") if case.exit_code == 0 and case.family != "logs"]
    assert [case.name for case in passing if case.summary().shows_failure] == []


def test_the_output_says_which_tool_a_script_ran():
    assert sample("npm-run-lint-eslint").summary().family == "eslint"
    assert sample("access-log").summary().family == "logs"
