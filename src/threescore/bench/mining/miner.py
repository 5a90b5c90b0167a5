"""Goes back through the history, and moves each task into the suite as soon as it is proved."""

import os
import re
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import tomlkit

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.files import write_atomically
from threescore.base.redaction import mask_secrets
from threescore.base.text import counted, one_line, well_formed
from threescore.bench.access import Grants
from threescore.bench.mining.drafts import WHOLE_COMMAND, Recipe, write_draft
from threescore.bench.mining.environment import find_environment, set_up
from threescore.bench.mining.findings import CommitRejected, Dropped, Kept, MiningReport, Reason
from threescore.bench.mining.repository import (
    MAX_BYTES,
    Commit,
    Repository,
    Snapshot,
    read_blob,
    write_snapshot,
)
from threescore.bench.mining.screening import screen
from threescore.bench.mining.validating import validate
from threescore.bench.sandbox import Cancelled, Sandbox
from threescore.bench.schedule import on_interrupt
from threescore.bench.trees import scratch_folder
from threescore.catalog.records import FORMAT_VERSION

REPORT_FILE = "mining-report.json"
SETUP_FOLDER = ".environment"
INTERRUPTED = "Interrupted."
# So many commits running in which no test passes mean that today's environment no longer fits.
_MAX_UNRUNNABLE = 10
_WIDTH = 500


@dataclass(frozen=True)
class MiningRequest:
    repository: Path
    test_command: str
    out: Path
    setup_command: str
    revision: str
    limit: int
    max_commits: int
    max_lines: int
    repeats: int
    timeout: float
    jobs: int
    test_globs: Sequence[str]
    copies: Sequence[str]


def mine(
    request: MiningRequest, sandbox: Sandbox, grants: Grants, say: Callable[[str], None]
) -> MiningReport:
    """`say` is told of progress. With no task to show for it, nothing is left at `request.out`."""
    repository, out = Repository.at(request.repository), Path(os.path.abspath(request.out))
    commits = repository.commits(request.revision, request.max_commits)
    if not commits:
        raise ThreescoreError(f"There are no commits in {request.revision}.", fix="Check --revision.")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ThreescoreError(f"{request.out} is already in use.", fix="Give --out a new or empty folder.")
    report, is_new = MiningReport(_suite_name(out), well_formed(str(out))), not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    try:
        recipe = _recipe(request, repository, commits[0], grants)
        for warning in recipe.environment.warnings:
            say(warning)
        found = [mount.source for mount in recipe.environment.mounts]
        miner = _Miner(request, recipe, sandbox, replace(grants, paths=[*grants.paths, *found]))
        with on_interrupt(sandbox.cancel):
            report.ending = miner.fill(report, commits, say)
    finally:
        if report.tasks:
            _write_heading(report, repository, out)
        else:
            shutil.rmtree(out if is_new else out / SETUP_FOLDER, ignore_errors=True)
    return report


@dataclass(frozen=True)
class _Miner:
    request: MiningRequest
    recipe: Recipe
    sandbox: Sandbox
    grants: Grants

    def fill(self, report: MiningReport, commits: Sequence[Commit], say: Callable[[str], None]) -> str:
        """Add to the report and the suite until there is a reason to stop, and return that."""
        unrunnable = 0
        with scratch_folder() as scratch, ThreadPoolExecutor(self.request.jobs) as pool:
            try:
                # In the order of the history, however many are worked on at once.
                for finding in pool.map(lambda commit: self._examine(commit, scratch / commit.id), commits):
                    if isinstance(finding, Kept):
                        shutil.move(scratch / finding.commit / finding.task, self.request.out / finding.task)
                        report.tasks.append(finding)
                        say(f"Kept {len(report.tasks)} of up to {self.request.limit}: {finding.task}")
                        unrunnable = 0
                    else:
                        report.dropped.append(finding)
                        unrunnable += finding.reason in (Reason.FAILS_AFTER, Reason.UNUSABLE)
                    if len(report.tasks) == self.request.limit:
                        return f"Stopped at --limit {self.request.limit}."
                    if unrunnable == _MAX_UNRUNNABLE:
                        return f"Stopped after {_MAX_UNRUNNABLE} commits whose tests do not work here."
            except Cancelled:
                return INTERRUPTED
            finally:
                # Commits still being tried are no longer wanted.
                self.sandbox.cancel()
                pool.shutdown(cancel_futures=True)
        if len(commits) == self.request.max_commits:
            return f"Stopped at --max-commits {len(commits)}."
        return "Reached the start of the history."

    def _examine(self, commit: Commit, folder: Path) -> Kept | Dropped:
        subject = _safe_line(commit.subject)
        try:
            candidate = screen(
                self.recipe.repository, commit, self.request.test_globs, self.request.max_lines
            )
            draft = write_draft(candidate, self.recipe, folder)
            checks = validate(draft, self.sandbox, self.grants, self.request.repeats)
        except (CommitRejected, ThreescoreError, OSError) as error:
            shutil.rmtree(folder, ignore_errors=True)
            drop = error if isinstance(error, CommitRejected) else CommitRejected(Reason.UNUSABLE, str(error))
            return Dropped(commit.id, subject, drop.reason, _safe_line(drop.detail))
        return Kept(
            commit=commit.id,
            subject=subject,
            task=draft.folder.name,
            must_pass=len(checks.must_pass),
            must_stay_passing=len(checks.must_stay_passing),
            per_test=WHOLE_COMMAND not in checks.must_pass,
            prompt_score=draft.instruction.score,
            vague=draft.instruction.is_vague,
            advice=draft.instruction.advice,
        )


def _recipe(request: MiningRequest, repository: Repository, newest: Commit, grants: Grants) -> Recipe:
    try:
        files, project = repository.snapshot(newest.id), repository.root
        if request.setup_command:
            project = Path(os.path.abspath(request.out)) / SETUP_FOLDER
            write_snapshot(files, project)
            set_up(request.setup_command, project)
    except CommitRejected as drop:
        raise ThreescoreError(f"{repository.root} cannot be mined. {drop.detail}") from drop
    environment = find_environment(request.test_command, project, files, grants)
    extra_files = _extra_files(request.copies, project)
    return Recipe(
        repository, environment, request.test_globs, extra_files, request.setup_command, request.timeout
    )


def _extra_files(names: Sequence[str], project: Path) -> Snapshot:
    files = {}
    for name in map(os.path.normpath, names):
        path = project / name
        if (
            os.path.isabs(name)
            or ".." in Path(name).parts
            or not path.is_file()
            or path.stat().st_size > MAX_BYTES
        ):
            raise UsageError(
                f"{name} is not a file of the project.", fix=f"Give --copy a path within {project}."
            )
        files[name] = read_blob(path)
    return files


def _write_heading(report: MiningReport, repository: Repository, out: Path) -> None:
    source = one_line(repository.root.name, 100)
    heading = {
        "format": FORMAT_VERSION,
        "name": report.suite,
        "title": f"Mined from {source}",
        "kind": "coding",
        "description": f"{counted(len(report.tasks), 'task')} from the history of {source}.",
    }
    write_atomically(out / "suite.toml", tomlkit.dumps(heading).encode(), 0o644)
    write_atomically(out / REPORT_FILE, msgspec.json.format(msgspec.json.encode(report)) + b"\n", 0o644)


def _suite_name(out: Path) -> str:
    return "-".join(re.findall(r"[A-Za-z0-9]+", out.name))[:100] or "mined"


def _safe_line(text: str) -> str:
    return one_line(mask_secrets(text[: _WIDTH * 4]), _WIDTH)
