"""What can be told of a commit without running anything."""

from collections.abc import Sequence
from dataclasses import dataclass

from threescore.bench.globs import matches
from threescore.bench.mining.findings import CommitRejected, Reason
from threescore.bench.mining.repository import Commit, Repository

MAX_CHANGED_FILES = 200

_TEST_FOLDERS = (
    "test",
    "tests",
    "spec",
    "testdata",
    "__tests__",
    "__snapshots__",
    "__mocks__",
    "__fixtures__",
)
_TEST_NAMES = ("test_*", "*_test.*", "*_tests.*", "*.test.*", "*.spec.*", "*_spec.*", "test.*", "tests.*")
_TESTS = (
    *(f"**/{folder}/*/**" for folder in _TEST_FOLDERS),
    *(f"**/{name}" for name in (*_TEST_NAMES, "conftest.py")),
    "testing/*/**",
)
_NOT_SOURCE = (
    *(".*/**", "doc/**", "docs/**", "**/*.md", "**/*.rst", "**/*.lock", "**/*-lock.*", "**/go.sum"),
    *(f"{name}*" for name in ("README", "CHANGE", "HISTORY", "NEWS", "AUTHORS", "LICEN", "CONTRIBUT")),
)


@dataclass(frozen=True)
class Candidate:
    """`solution` is every changed path but the `tests`."""

    commit: Commit
    solution: Sequence[str]
    tests: Sequence[str]


def is_test(path: str, extra_globs: Sequence[str] = ()) -> bool:
    return matches(path, (*_TESTS, *extra_globs))


def is_source(path: str) -> bool:
    return not matches(path, _NOT_SOURCE)


def screen(repository: Repository, commit: Commit, test_globs: Sequence[str], max_lines: int) -> Candidate:
    if len(commit.parents) != 1:
        raise CommitRejected(Reason.MERGE if commit.parents else Reason.FIRST)
    changed = repository.changed_lines(commit)
    if len(changed) > MAX_CHANGED_FILES:
        raise CommitRejected(Reason.TOO_LARGE, f"It changes {len(changed):,} files.")
    tests = [path for path in changed if is_test(path, test_globs)]
    solution = [path for path in changed if path not in tests]
    source = [path for path in solution if is_source(path)]
    if not source:
        raise CommitRejected(Reason.NO_SOURCE)
    if not tests:
        raise CommitRejected(Reason.NO_TESTS)
    if (lines := sum(changed[path] for path in source)) > max_lines:
        raise CommitRejected(
            Reason.TOO_LARGE, f"It changes {lines:,} lines of source, and --max-lines is {max_lines:,}."
        )
    return Candidate(commit, solution, tests)
