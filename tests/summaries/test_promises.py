"""What holds for any output: real ones cut, mixed and damaged, and made-up ones."""

import difflib
from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.output_samples import HINT, all_samples, sample, shown
from threescore.summaries import Rules, as_bytes, summarize
from threescore.summaries.fingerprints import fingerprint

TEXTS = [case.output.decode("utf-8", "surrogateescape")[:6_000].split("\n") for case in all_samples()]
TERMINATED = 143  # A run that was stopped from outside prints no failure.
FAILING_RUNS = [c for c in all_samples() if c.family == "test" and c.exit_code not in (0, TERMINATED)]
COMMANDS = [
    "./tool",
    "npm test",
    "make",
    "pytest | tail -50",
    "grep -rn x .",
    "find .",
    "git log",
    "gh api x",
]
VERDICTS = ("pass", "succe", "ok", "clean")

pieces = st.builds(
    lambda lines, start, size: lines[start % len(lines) :][:size],
    st.sampled_from(TEXTS),
    st.integers(0, 200),
    st.integers(1, 80),
)
junk = st.lists(st.text(max_size=30), max_size=3)
outputs = st.lists(pieces | junk, min_size=1, max_size=5).map(lambda parts: "\n".join(chain(*parts)) + "\n")
commands = st.sampled_from(COMMANDS)
exit_codes = st.sampled_from([None, 0, 1, 2, 139])
source_lines = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "  ", "\t"]),
    st.sampled_from(["x = 1", "ok 1 - a", "✓ b", "   Compiling a v1.0.0", "", "PASS a.js", "say 'déjà'"]),
    st.sampled_from(["", " ", "\r", "\x1b[0m"]),
)
sources = st.lists(source_lines, min_size=20, max_size=30).map(lambda lines: lines * 4)


def summarised(output, command="./tool", exit_code=0, **options):
    return summarize(output, command, exit_code, raw_hint=HINT, **options)


@given(outputs, commands, exit_codes)
@settings(max_examples=400)
def test_a_summary_is_shorter_counts_what_it_left_out_and_gives_no_false_verdict(output, command, exit_code):
    summary = summarised(output, command, exit_code)
    if summary.text is None:
        return
    assert len(as_bytes(summary.text)) < len(as_bytes(output))
    last_line = summary.text.splitlines()[-1]
    assert last_line.endswith(f"{HINT}]")
    assert last_line.startswith(f"[exit {exit_code};") == bool(exit_code)
    assert (f"{summary.lines_left_out:,} line" in last_line) == bool(summary.lines_left_out)
    assert [word for word in VERDICTS if word in summary.text.lower() and word not in output.lower()] == []


@pytest.mark.parametrize("case", FAILING_RUNS, ids=lambda case: case.name)
def test_exit_0_hides_no_failure(case):
    piped = summarised(case.output, f"{case.command} | tail -2000", 0, read_small=True)
    assert piped.shows_failure
    assert piped.text is None or [fact for fact in case.must_keep if fact not in piped.text] == []


@given(
    pieces, st.integers(0, 80), st.sampled_from(["Zeile 7 abgewiesen: Q-4711", "磁盘已满 Q-4711"]), exit_codes
)
def test_a_strange_line_survives_inside_any_format(lines, at, strange, exit_code):
    assert strange in shown("\n".join([*lines[:at], strange, *lines[at:], ""]), "make", exit_code)


def test_a_failing_exit_is_stated_though_every_test_passed():
    assert "[exit 1; " in shown(sample("jest-pass-verbose").output, "npm test", 1)


@given(
    sources, st.sampled_from(["cat a.py", "sed -n 1,80p a.py", "git show HEAD:a.py", "cd x && head -80 a"])
)
@settings(max_examples=30)
def test_a_printed_file_is_never_touched(lines, command):
    assert summarised("\n".join(lines), command).text is None


@given(sources, sources, pieces)
@settings(max_examples=40)
def test_a_diff_is_whole_whatever_surrounds_it(before, after, other):
    diff = "\n".join(difflib.unified_diff(before, after, "a/x", "b/x", lineterm=""))
    noise = "".join(f"step {number} done\n" for number in range(300))
    text = shown(f"{noise}{diff}\nnext\n" + "\n".join(other), rules=Rules(drop=(".",)))
    assert diff in text


def test_source_is_known_by_its_look_behind_any_command():
    source = "".join(f"    register(handler_{number}, retries=3)\n" for number in range(300))
    assert summarised(source, "python show_source.py").text is None


@given(st.lists(st.text(" \tab(){}=:-1é", min_size=1, max_size=20), min_size=20, max_size=40))
@settings(max_examples=40)
def test_matches_of_grep_are_verbatim(codes):
    output = "".join(f"src/deep/folder/module.py:{3 * n + 1}:{code}\n" for n, code in enumerate(codes))
    text = shown(output, "grep -rn x src")
    assert [code for code in codes if f":{code}\n" not in text] == []


@given(st.binary(max_size=3_000), commands, exit_codes)
def test_any_bytes_are_safe(data, command, exit_code):
    summary = summarised(data * 3, command, exit_code, read_small=True)
    assert summary.text is None or (b"\0" not in data and len(data) * 3 >= 400)
    assert len(fingerprint(data)) == 32


def test_bytes_that_are_not_utf8_come_back_as_they_were():
    output = b"".join(b"step %d done\n" % number for number in range(200)) + b"d\xe9j\xe0 vu\n"
    assert b"d\xe9j\xe0 vu\n" in as_bytes(summarised(output).text)


def test_a_very_long_line_is_kept_whole():
    long = "FAILED tests/test_a.py::test_a - " + "x" * 50_000
    assert long in shown(
        "tests/test_a.py::test_b PASSED\n" * 2_000 + long + "\n1 failed in 0.1s\n", "pytest", 1
    )


def test_output_that_would_take_quadratic_time_passes_through():
    assert summarised("  1 failing\n" * 5_000, "npm test", 1).text is None
