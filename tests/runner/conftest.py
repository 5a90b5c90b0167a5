from pathlib import Path

import pytest

from tests.support.bench_suites import plain_suite
from threescore.bench.access import Grants
from threescore.bench.attempt import Harness
from threescore.bench.subjects.command import CommandSubject
from threescore.bench.tasks import load_suite


@pytest.fixture
def attempt():
    """One attempt by a shell line: at a plain task with these `files`, or at a `task` of a loaded `suite`."""

    def run(line, files=None, *, suite=None, task=None, grants=None, confined=True, **hooks):
        suite = suite or load_suite(plain_suite(Path("suite"), files=files))
        grants = grants or Grants()
        harness = Harness.for_suite(suite, grants, confined=confined)
        chosen = suite.chosen([task] if task else [])[0]
        return harness.attempt(chosen, CommandSubject(line, "scripted", grants), **hooks)

    return run
