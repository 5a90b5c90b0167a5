"""Families, fingerprints and token estimates, which every command pays for."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.output_samples import sample
from tests.support.places import ROOT
from threescore.summaries import FAMILIES, estimate_tokens, family_of
from threescore.summaries.fingerprints import fingerprint

COMMANDS = {
    "test": [
        "uv run --with x pytest -q 2>&1 | tail -40",
        "cd web && CI=1 npm run test:unit",
        ".venv/bin/python -m unittest",
        "timeout 60 go test ./... || true",
        "bash -lc 'make -j4 test'",
        "./gradlew :app:test",
        "git pull && npm ci && npm test",
        "mise run test",
    ],
    "typescript": ["npx -y tsc --noEmit", "pnpm type-check"],
    "eslint": ["pnpm exec eslint .", "yarn eslint src"],
    "lint": ["cargo clippy", "poetry run mypy .", "bun run lint"],
    "build": ["make", "mvn install", "docker build .", "cargo check"],
    "install": ["pip install pytest", "uv pip install ruff", "yarn", "npm i -D jest"],
    "git": ["git commit -m 'run pytest; fix'", "git commit -F - <<EOF\npytest\nEOF"],
    "github": ["gh pr view 7 | head"],
    "search": ["rg -n pytest", "git grep x", "find . | xargs grep x"],
    "files": ["ls -la", "cat a.py | grep x"],
    "logs": ["tail -n 50 app.log", "docker compose logs api"],
    "other": ["", "./deploy.sh", "echo 'unclosed"],
}


@pytest.mark.parametrize(
    ("family", "command"), [(f, line) for f, lines in COMMANDS.items() for line in lines]
)
def test_the_family_is_found_behind_wrappers(family, command):
    assert family_of(command) == family


@given(st.lists(st.sampled_from([*"'\"\\|&;()<>\n -", "<<", "sh -c ", "env ", "uv run ", "sed ", "x"])))
def test_any_line_has_a_family(parts):
    assert family_of("".join(parts)) in FAMILIES


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("74 passed in 0.28s", "\x1b[32m74 passed\x1b[0m in 61.20s (0:01:01)"),
        ("ok  \tpkg\t0.009s", "ok  \tpkg\t(cached)"),
        ("  ✓ loads (40 ms)\nTime:        2.1 s", "  ✓ loads\nTime:        3 s, estimated 4 s"),
        (
            " ✓ a.spec.js (3 tests) 40ms\n   Start at  08:45:01",
            " ✓ a.spec.js (3 tests) 7ms\n   Start at  09:00:00",
        ),
        ("<Cart object at 0x7f158f9720d0>", "<Cart object at 0x7f15856fea90>"),
    ],
)
def test_timings_leave_a_fingerprint_alone(one, other):
    assert fingerprint(one) == fingerprint(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("74 passed in 0.28s", "73 passed in 0.28s"),
        ("expected 5s, got 3s", "expected 5s, got 4s"),
        ("assert '10:00:00' == '11:00:00'", "assert '10:00:00' == '12:00:00'"),
        ("a.py:3: error", "a.py:4: error"),
    ],
)
def test_results_change_a_fingerprint(one, other):
    assert fingerprint(one) != fingerprint(other)


@pytest.mark.parametrize(
    ("name", "o200k"),
    [
        ("service-log", 68_235),
        ("git-diff-large", 8_614),
        ("make-error-after-warnings", 3_942),
        ("git-log", 2_114),
    ],
)
def test_the_estimate_is_near_a_real_count(name, o200k):
    assert estimate_tokens(sample(name).output) == pytest.approx(o200k, rel=0.15)


def test_only_nothing_is_no_tokens():
    assert (estimate_tokens(""), estimate_tokens("\ud800")) == (0, 1)


def test_small_output_loads_no_patterns_and_no_format():
    script = (
        "import sys; sys.path.insert(0, sys.argv[1]); from threescore.summaries import *\n"
        "assert summarize(b'3 passed', 'uv run pytest', 0, raw_hint='x').family == 'test'\n"
        "estimate_tokens(b'3 passed')\n"
        "print({'re', 'typing', 'dataclasses', 'threescore.summaries.formats'} & set(sys.modules))"
    )
    command = [sys.executable, "-S", "-c", script, str(ROOT / "src")]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "set()\n"
