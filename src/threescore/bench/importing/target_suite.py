"""Chooses the suite that an imported job is stored under."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import msgspec

from threescore.base.errors import ThreescoreError
from threescore.base.text import listed
from threescore.bench.evidence import Masker
from threescore.bench.importing.jobs import ImportedJob, as_name, digest
from threescore.bench.task_file import TaskMetadata, read_task_file
from threescore.bench.trees import read_tree, scratch_folder
from threescore.catalog.dates import today
from threescore.catalog.files import require_record, write_record
from threescore.catalog.publishing import REVISIONS_FILE, publish_suite, published_suite, write_suite
from threescore.catalog.records import Publications, Suite, SuiteTask
from threescore.catalog.suites import read_suite

_IMPORTED = "imported"


@dataclass(frozen=True)
class Placement:
    suite: Suite
    rules: Mapping[str, TaskMetadata] = field(default_factory=dict)
    revised: bool = False


def require_same_tasks(job: ImportedJob, folder: Path) -> None:
    """Refuse attempts that were made on any other tasks than those in `folder`."""
    suite = read_suite(folder)
    fix = "Give the suite as the job ran it, or leave out --suite to file the job by itself."
    if unknown := sorted(job.tasks.keys() - suite.tasks_by_id.keys()):
        raise ThreescoreError(f"The suite {suite.name} has no task {listed(unknown)}.", fix=fix)
    for task, checksum in sorted({(trial.task, trial.checksum) for trial in job.trials if trial.checksum}):
        if checksum != task_checksum(folder / task):
            raise ThreescoreError(f"The job ran another version of {task} than {suite.name} has.", fix=fix)


def place_in(root: Path, job: ImportedJob, folder: Path) -> Placement:
    """Under a suite whose files we have."""
    first_day = _first_day(job)
    published = publish_suite(root, folder, published_on=first_day)
    suite = published.suite
    if suite.published_on and suite.published_on > first_day:
        raise ThreescoreError(
            f"The job ran on {first_day}, before {suite.name} was published here on {suite.published_on}.",
            fix="A suite is published before any agent is scored on it. Leave out --suite.",
        )
    rules = {task: read_task_file(folder / task).metadata for task in job.tasks}
    return Placement(suite, rules, revised=published.superseded is not None)


def place_alone(root: Path, job: ImportedJob, name: str | None, outcome: str) -> Placement:
    """Under a suite made of the job's own list of tasks, which later jobs on the same tasks will share.

    A suite that holds other tasks is never revised, since that would unseat the scores on it.
    """
    mask = Masker(())
    outcome = mask.line(outcome)
    tasks = [
        SuiteTask(id=id, description=mask.line(text), expected_outcome=outcome, failure_tags=["wrong-result"])
        for id, text in sorted(job.tasks.items())
    ]
    wanted = name or as_name(job.dataset)
    for candidate in (wanted, f"{wanted[:120]}-{digest(tasks)}"):
        if not (root / "suites" / candidate).exists():
            return Placement(_publish(root, job, candidate, tasks))
        suite = published_suite(root, candidate)
        if suite.kind == _IMPORTED and _wording(tasks) <= _wording(suite.tasks):
            return Placement(_backdated(root, suite, _first_day(job)))
    raise ThreescoreError(f"The suite {wanted} holds other tasks.", fix="Choose another --suite-name.")


def task_checksum(folder: Path) -> str:
    """Harbor's `task_checksum`, which is a Dirhash of the task's names and bytes, with SHA-256."""
    read_tree(folder)  # for its limits on size and depth
    return _hashed(_entries(folder))


def _entries(folder: Path) -> Iterator[str]:
    for path in folder.iterdir():
        if path.is_file():
            with path.open("rb") as file:
                yield f"data:{hashlib.file_digest(file, 'sha256').hexdigest()}\0name:{path.name}"
        elif path.is_dir() and not _leads_back(path) and (inner := list(_entries(path))):
            yield f"dirhash:{_hashed(inner)}\0name:{path.name}"


def _leads_back(path: Path) -> bool:
    return path.is_symlink() and any(above.resolve().is_relative_to(path.resolve()) for above in path.parents)


def _hashed(entries: Iterable[str]) -> str:
    return hashlib.sha256("\0\0".join(sorted(entries)).encode(errors="surrogateescape")).hexdigest()


def _wording(tasks: list[SuiteTask]) -> set[tuple[str, str, str]]:
    return {(task.id, task.description, task.expected_outcome) for task in tasks}


def _publish(root: Path, job: ImportedJob, name: str, tasks: list[SuiteTask]) -> Suite:
    description = f"Tasks known only from {job.tool}'s results. Time and dollar budgets are the defaults."
    with scratch_folder() as scratch:
        write_suite(scratch / name, tasks, title=name, description=description, kind=_IMPORTED)
        return publish_suite(root, scratch / name, published_on=_first_day(job)).suite


def _backdated(root: Path, suite: Suite, day: date) -> Suite:
    """An imported suite is dated by its earliest attempt, in whatever order the jobs arrive."""
    if suite.published_on is None or suite.published_on <= day:
        return suite
    file, earlier = f"suites/{suite.name}/{REVISIONS_FILE}", msgspec.structs.replace(suite, published_on=day)
    known = require_record(root, file, Publications).revisions
    revisions = [earlier if each.revision == suite.revision else each for each in known]
    write_record(root / file, Publications(revisions=revisions))
    return earlier


def _first_day(job: ImportedJob) -> date:
    return min([today(), *(trial.started_at.date() for trial in job.trials if trial.started_at)])
