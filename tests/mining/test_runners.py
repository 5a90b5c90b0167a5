import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threescore.bench.mining.drafts import WHOLE_COMMAND, RequiredTests
from threescore.bench.mining.findings import CommitRejected, Reason
from threescore.bench.mining.runners import reporting
from threescore.bench.mining.validating import ChecksRun, choose_checks
from threescore.bench.suites.mined.tests.runner_reports import read

PACKAGE = json.dumps(
    {"scripts": {"test": "npm run unit", "unit": "jest --ci", "loop": "npm run loop"}}
).encode()
UNITTEST = """\
test_a (tests.t.T.test_a) ... printed
ok
test_b (tests.t.T.test_b)
Has a docstring. ... FAIL
test_c (tests.t.T.test_c) ... skipped 'later'
test_d (tests.t.T) ... ok

FAIL: test_b (tests.t.T.test_b)
Ran 4 tests in 0.001s
"""


@pytest.mark.parametrize(
    ("command", "reported"),
    [
        ("python -m pytest -x | cat", "python -m pytest -x --maxfail=0 | cat"),
        ("npm test -- src", "jest --ci src --json --outputFile={reports}/jest.json"),
        ("npm run loop", "npm run loop"),
        ("pip check pytest && make test", "pip check pytest && make test"),
        ("sh -c 'a && pytest'", "sh -c 'a && pytest'"),
        ("pytest -k 'a|b'", "pytest -k 'a|b' --maxfail=0"),
    ],
)
def test_reporters_are_added(command, reported):
    assert reporting(command, PACKAGE).command == reported


def test_reporters_that_the_environment_can_choose():
    assert reporting("go test ./...").variables["GOFLAGS"] == "-json"
    assert "junit" in reporting("node --test").variables["NODE_OPTIONS"]
    assert "--junitxml" in reporting("make test").variables["PYTEST_ADDOPTS"]


def test_junit_xml():
    report = """<testsuites><testsuite name="group">
        <testcase classname="m.T" name="a"/><testcase classname="m.T" name="b"><error/></testcase>
        <testcase classname="m.T" name="c"><skipped/></testcase><testcase classname="test" name="d"/>
        <testcase classname="m.T" name="a"><failure/></testcase></testsuite></testsuites>"""
    assert read("", [report], "/app") == {"m.T::a": False, "m.T::b": False, "group::d": True}


def test_jest_json():
    tests = [
        {"ancestorTitles": ["g"], "title": status, "status": status}
        for status in ("passed", "failed", "todo")
    ]
    report = json.dumps({"testResults": [{"name": "/app/a.test.js", "assertionResults": tests}]})
    assert read("", [report], "/app") == {"a.test.js::g::passed": True, "a.test.js::g::failed": False}


def test_go_events():
    events = [{"Action": "pass", "Test": "TestA/x"}, {"Action": "skip", "Test": "TestB"}, {"Action": "fail"}]
    output = "\n".join(json.dumps({"Time": "", "Package": "p", **event}) for event in events)
    assert read(output, [], "/app") == {"p::TestA/x": True}


def test_unittest_output():
    assert read(UNITTEST, [], "/app") == {
        "tests.t.T.test_a": True,
        "tests.t.T.test_b": False,
        "tests.t.T.test_d": True,
    }


def test_a_unittest_run_that_ends_early_passes_nothing():
    assert read(UNITTEST.partition("FAIL:")[0], [], "/app") == {}


@given(
    st.text(), st.text() | st.sampled_from(["<a", "[]", '{"testResults": [1]}', "<a>" * 5000 + "</a>" * 5000])
)
def test_anything_else_says_nothing(output, report):
    assert read(output, [report], "/app") == {}
    assert reporting(output, report.encode()).variables


def runs(*outcomes):
    """Capitals pass, and small letters fail."""
    return [
        ChecksRun(frozenset(filter(str.isupper, text)), frozenset(filter(str.islower, text)))
        for text in outcomes
    ]


def test_only_steady_tests_become_checks():
    assert choose_checks(runs("aBcDe", "aBCdE"), runs("ABCDE", "ABCDe")) == RequiredTests(["A"], ["B"])


def test_the_exit_status_counts_only_when_there_is_nothing_else():
    alone, beside = (ChecksRun(frozenset({WHOLE_COMMAND, *more}), frozenset()) for more in ("", "A"))
    assert choose_checks(runs(""), [alone]) == RequiredTests([WHOLE_COMMAND], [])
    assert choose_checks(runs(""), [beside]) == RequiredTests(["A"], [])


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        (["A"], ["A"], Reason.PASSES_BEFORE),
        (["Ab"], ["Ab"], Reason.STILL_FAILING),
        (["a", "A"], ["A", "A"], Reason.FLAKY),
        (["a", "a"], ["A", "a"], Reason.FLAKY),
    ],
)
def test_why_no_test_tells_before_from_after(before, after, reason):
    with pytest.raises(CommitRejected) as caught:
        choose_checks(runs(*before), runs(*after))
    assert caught.value.reason == reason
