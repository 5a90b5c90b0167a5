"""Rows of data and measurements reach the agent whole, however alike they look."""

import json
import random

import pytest

from tests.support.output_samples import shown

SEPARATORS = {"comma": ",", "spaced-comma": ", ", "tab": "\t", "semicolon": ";", "pipe": "|", "bar": " | "}
LAYOUTS = {
    **{name: separator.join for name, separator in SEPARATORS.items()},
    "aligned": lambda row: "".join(f"{field:24}" for field in row),
    "json": lambda row: json.dumps(dict(zip("abcd", row, strict=False))),
    "pairs": lambda row: " ".join(f"{key}={field}" for key, field in zip("abcd", row, strict=False)),
}
ROWS = {
    "users": lambda n, _: [f"{n}", f"user{n}", "free"],
    "jobs": lambda n, _: ["uploaded", f"job-{n}", "done"],
    "hosts": lambda n, _: [f"rack-{n // 50}", f"{n}", "ok"],
    "events": lambda n, _: [f"2026-03-01 10:{n // 60:02}:{n % 60:02}", "INFO", f"order{n}", "processed"],
    "readings": lambda n, r: [f"10:{n // 60:02}:{n % 60:02}", "boiler", f"{r.uniform(60, 70):.1f}"],
}
LINES = {
    "go": "BenchmarkJoin/size={n}-2 \t 2000\t {x} ns/op\t 48 B/op\t 1 allocs/op",
    "libtest": "test parse_{n} ... bench:       {i} ns/iter (+/- 12)",
    "criterion": "parse/{n}               time:   [{x} µs {x} µs {x} µs]",
    "hyperfine": "Benchmark {n}: ./sort {n}\n  Time (mean ± σ):     {x} ms ±   1.2 ms",
    "pytest-benchmark": "test_sort[{n}]     {x} (1.0)      {x} (1.0)     {i}",
    "jmh": "Iteration {n}: {x} ops/ms",
    "vitest": " ✓ test/sort{n}.bench.ts > sort {i}ms\n   · quick  {x}  0.01  ±0.5%  {i}",
    "benchmark.js": "  ✓ parse {n} x {i} ops/sec",
    "wrk": "Requests/sec: {x}",
    "ping": "64 bytes from localhost: icmp_seq={n} ttl=64 time={x} ms",
    "timed-run": "run {n} finished in {i} ms",
    "timed-work": "processed batch {n} in {x}s",
    "logged": "2026-03-01 10:00:00,123 INFO loading with {n} threads took {i}ms",
    "training": "epoch {n} loss {x} acc {x}",
    "unitless": "Durchlauf {n} ergab {i}",
    "sizes": "photos/img{n}.png   {x} kB",
    "histogram": "████████████ {i}%",
    "numbers": "{n}",
    "hosts": "10.0.0.{n} node{n}.lan",
    "spaced-rows": "{n} task{n} done",
}


def is_whole(lines, command, exit_code):
    text = "\n".join(lines) + "\n"
    return text in shown(text, command, exit_code)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", ROWS)
def test_rows_are_whole_with_any_separator(kind, layout):
    chance = random.Random(1)
    rows = [LAYOUTS[layout](ROWS[kind](number, chance)) for number in range(600)]
    assert is_whole(rows, "./export", 0)
    assert is_whole([LAYOUTS[layout](["id", "name", "state"]), *rows], "npm run report", None)


@pytest.mark.parametrize("command", ["./measure", "npm test", "make", "cat run.out"])
@pytest.mark.parametrize("kind", LINES)
def test_measurements_and_lists_are_whole(kind, command):
    chance = random.Random(1)
    figures = ({"n": n, "i": chance.randrange(100, 999), "x": chance.randrange(999) / 10} for n in range(250))
    lines = [LINES[kind].format(**values) for values in figures]
    assert is_whole(lines, command.replace("run.out", "bench.log") if kind == "logged" else command, 0)


def test_timings_are_whole_when_the_run_fails():
    lines = [f"processed batch {number} in {number * 7 % 90}ms" for number in range(300)]
    assert is_whole([*lines, "error: slower than the baseline"], "./measure", 1)


def test_progress_around_results_is_still_folded():
    progress = "".join(f"loading part {number}\n" for number in range(300))
    rows = "".join(f"{number},user{number},free\n" for number in range(300))
    text = shown(progress + rows)
    assert rows in text
    assert "loading part 150" not in text


def test_rows_too_many_to_hold_are_left_to_the_agent():
    assert is_whole([f"{number},user{number},free" for number in range(120_000)], "./export", 0)
