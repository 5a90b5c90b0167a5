"""What the recorded outputs do not show. The GitHub, Docker and apt outputs here are made up."""

from tests.support.output_samples import HINT, sample, shown
from threescore.summaries import summarize


def behind(prefix, name):
    return "".join(prefix + line for line in sample(name).output.decode().splitlines(keepends=True))


def test_a_ci_log_is_read_as_the_tool_inside_it():
    prefix = "test (3.11)\tRun tests\t2026-03-01T09:00:00.1234567Z "
    setup = ["##[group]Run actions/checkout@v4", "with:", "  fail-on-miss: false", "##[endgroup]"]
    log = "".join(f"{prefix}{line}\n" for line in setup) + behind(prefix, "pytest-fail-xdist")
    text = shown(f"{log}{prefix}##[error]Process completed with exit code 1.\n", "gh run view 7 --log-failed")
    assert text.startswith("test (3.11) / Run tests:\n##[group]Run actions/checkout@v4\n")
    assert "\nE   KeyError: 'h'\n" in text
    assert "exit code 1" in text
    assert "2026-03-01" not in text
    assert "fail-on-miss" not in text


def test_task_runners_and_image_builds_are_seen_through():
    for prefix in ("[test] ", "web:test: ", "packages/web test: ", "#9 1.204 ", "api-1  | "):
        summary = summarize(behind(prefix, "cargo-test-fail"), "./ci", 1, raw_hint=HINT)
        assert [failure.name for failure in summary.failures] == [
            "tests::evicts_oldest",
            "tests::last_after_push",
        ]


def test_what_a_test_printed_is_not_taken_for_a_pass():
    assert "\n    ✓ carrier stub armed\n" in sample("jest-many-kinds").printed()


def test_a_long_assertion_diff_is_whole():
    case = sample("pytest-confusing-prints")
    diff = [line for line in case.output.decode().splitlines() if line.startswith("E ") and "'id'" in line]
    printed = case.printed()
    assert len(diff) > 60
    assert [line for line in diff if line not in printed] == []


def test_the_same_failure_is_shown_once_with_every_name():
    text = sample("pytest-same-fixture-error-x45").printed()
    assert text.count("no column named ts") == 1
    assert text.count("tests/test_db.py::test_") == 45


def test_the_same_finding_is_shown_once_with_every_place():
    text = sample("tsc-many").printed()
    assert text.count("toUpperCase") == 1
    assert text.count(".ts(") == 51


def test_a_failure_keeps_its_identity_when_it_moves():
    def identities(first_line):
        output = "".join(f"a.py:{first_line + n}: error: Name 'x' is not defined\n" for n in range(2))
        failures = summarize(output, "mypy", 1, raw_hint=HINT, read_small=True).failures
        return {failure.identity for failure in failures}

    assert identities(3) == identities(40)
    assert len(identities(3)) == 2


def test_a_run_that_was_cut_off_says_where():
    assert sample("pytest-dies").printed().splitlines()[-3:-1] == [
        "… 52 more like it",
        "test_k.py::test_dies ",
    ]


def test_lines_that_were_picked_with_grep_are_left_alone():
    output = "".join(f"tests/test_a.py::test_{number} PASSED\n" for number in range(30))
    assert shown(output, "pytest -v | grep PASSED") == output


def test_a_log_that_the_command_wrote_is_no_source_file():
    output = sample("pytest-fail-verbose-color").output
    assert "left out" in shown(output, "pytest -v > run.txt 2>&1; tail -n 200 run.txt")
    assert shown(output, "cat run.txt") == output


def test_the_steps_of_a_script_are_not_passing_tests():
    output = "".join(f"✓ {step} is installed and on the path of this user\n" for step in "abcdefghi")
    assert shown(output, "./doctor") == output


def test_a_tree_keeps_its_shape():
    output = "src\n" + "├── lib\n│   ├── a.py\n│   └── b.py\n" * 20
    assert shown(output, "tree src").startswith("src\n  lib\n    a.py\n    b.py\n")


def test_apt_keeps_the_package_that_it_failed_on():
    steps = "".join(
        f"Preparing to unpack .../lib{n}.deb ...\nUnpacking lib{n} (1.0) ...\n" for n in range(20)
    )
    text = shown(f"{steps}dpkg: no space left\n", "apt-get install x", 100)
    assert text.startswith("Unpacking lib19 (1.0) ...\ndpkg: no space left\n")


def test_failures_whose_reports_were_cut_off_are_still_named():
    for name, cut, test in (
        ("jest-many-kinds", "● freight › calls the carrier", "opens dock 3"),
        ("unittest-fail", "FAIL: test_slide", "test_slide"),
    ):
        output = sample(name).output.decode().partition(cut)[0]
        assert test in shown(output, "npm test | head -70")


def test_a_stack_that_recurs_is_shown_once():
    stack = "".join(
        f'  File "app/{name}.py", line 3, in {name}\n    call_the_next_one()\n' for name in "abcd"
    )
    text = shown("".join(f"Traceback (most recent call last):\n{stack}KeyError: {key}\n" for key in "xyz"))
    assert text.count('the same stack as above: File "app/d.py"') == 2
    assert text.count("KeyError") == 3
