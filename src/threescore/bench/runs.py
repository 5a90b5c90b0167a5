"""Setting up a run: publishing its suite, and planning its attempts."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from threescore.bench.attempt import Harness
from threescore.bench.attempt_store import AttemptStore
from threescore.bench.locks import locked
from threescore.bench.schedule import Planned
from threescore.bench.subjects.subject import Subject
from threescore.bench.tasks import SuiteFolder, TaskFolder
from threescore.catalog.editing import refresh_status
from threescore.catalog.publishing import Published, publish_suite
from threescore.catalog.store import create_catalog, ensure_agent


def publish(root: Path, suite: SuiteFolder, subject: Subject) -> Published:
    """A suite is published before any agent is scored on it."""
    with locked(root):  # Runs that start together would each put the same suite in place.
        create_catalog(root)
        ensure_agent(root, subject.id, subject.profile)
        published = publish_suite(root, suite.folder)
        if published.superseded:  # Every other agent's file must now say that it needs a retest.
            refresh_status(root)
    return published


def plan_attempts(
    harness: Harness, subject: Subject, store: AttemptStore, tasks: Sequence[TaskFolder], repeats: int
) -> list[Planned]:
    """Every task once before any twice, so that a run which is cut short still covers the suite."""
    return [
        Planned(task, number, partial(harness.attempt, task, subject), store)
        for number in range(1, repeats + 1)
        for task in tasks
    ]
