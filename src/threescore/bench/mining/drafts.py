"""Writes one commit as a Harbor task."""

import json
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from threescore.base.text import one_line
from threescore.bench.mining.environment import NODE_PACKAGES, WORKSPACE, TaskEnvironment
from threescore.bench.mining.findings import CommitRejected, Reason
from threescore.bench.mining.repository import Repository, Snapshot, write_snapshot
from threescore.bench.mining.runners import Reporting, reporting
from threescore.bench.mining.screening import Candidate, is_source, is_test
from threescore.bench.mining.wording import Instruction, added_lines, instruction_for, new_names, request_in
from threescore.bench.suites import write_bundled_task

# The one check of a task whose test command says nothing of single tests.
WHOLE_COMMAND = "the test command"
_SLUG_WIDTH = 30
_BUDGETS = {"time_budget_sec": 600, "cost_budget_usd": 1.0}
_AGENT_TIMEOUT_SEC = 1800


@dataclass(frozen=True)
class Recipe:
    """What all the tasks of a suite share. `extra_files` are ones that the tests need and git lacks."""

    repository: Repository
    environment: TaskEnvironment
    test_globs: Sequence[str]
    extra_files: Snapshot
    setup_command: str
    timeout: float


@dataclass(frozen=True)
class RequiredTests:
    must_pass: Sequence[str] = ()
    must_stay_passing: Sequence[str] = ()


@dataclass(frozen=True)
class Draft:
    folder: Path
    commit_id: str
    recipe: Recipe
    instruction: Instruction
    reporting: Reporting
    removed_tests: Sequence[str]

    def require(self, checks: RequiredTests) -> None:
        """Write the two files that name the checks. With none named, the verifier reports every test."""
        plan = {
            "command": self.reporting.command,
            "variables": self.reporting.variables,
            "packages": NODE_PACKAGES if self.recipe.environment.has_node_packages else None,
            "removed": self.removed_tests,
            "wholeCommand": WHOLE_COMMAND,
            "required": [*checks.must_pass, *checks.must_stay_passing],
        }
        (self.folder / "tests" / "plan.json").write_text(json.dumps(plan, indent=1) + "\n", "utf-8")
        (self.folder / "task.toml").write_text(self._settings(checks), "utf-8")

    def _settings(self, checks: RequiredTests) -> str:
        environment = self.recipe.environment
        metadata = {
            "description": one_line(self.instruction.title, 200),
            "expected_outcome": "The tests that the original commit made pass now pass, and no other breaks.",
            "failure_tags": ["incomplete-fix", "broke-existing-behaviour"],
            "category": "mined",
            "commit": self.commit_id,
            **_BUDGETS,
            # The verifier brings its own tests, so an agent may update those that its change outdates.
            "protected": [],
            "path": list(environment.folders),
            "must_pass": _one_a_line(checks.must_pass),
            "must_stay_passing": _one_a_line(checks.must_stay_passing),
            "mounts": [{"source": str(mount.source), "target": mount.target} for mount in environment.mounts],
        }
        return tomlkit.dumps(
            {
                "schema_version": "1.4",
                "metadata": metadata,
                "agent": {"timeout_sec": _AGENT_TIMEOUT_SEC},
                "verifier": {"timeout_sec": self.recipe.timeout},
                "environment": {"workdir": WORKSPACE, "env": dict(environment.variables)},
            }
        )


def write_draft(candidate: Candidate, recipe: Recipe, suite_folder: Path) -> Draft:
    commit, repository = candidate.commit, recipe.repository
    before, after = repository.snapshot(commit.parents[0]), repository.snapshot(commit.id)
    instruction = _instruction(candidate, recipe, before)
    words = " ".join(re.findall(r"[a-z0-9]+", instruction.title.lower()))
    slug = textwrap.shorten(words, _SLUG_WIDTH, placeholder="").split()
    folder = suite_folder / "-".join([*slug, commit.id[:8]])

    write_bundled_task("mined", folder)
    (folder / "instruction.md").write_text(instruction.text, "utf-8")
    write_snapshot(recipe.extra_files | before, folder / "environment" / "app")
    tests = {path: blob for path, blob in after.items() if is_test(path, recipe.test_globs)}
    write_snapshot(tests, folder / "tests" / "files")
    (folder / "solution" / "solution.patch").write_bytes(repository.patch(commit, candidate.solution))
    if recipe.setup_command:
        _add_set_up(folder / "environment" / "Dockerfile", recipe.setup_command)

    package_json = before["package.json"].content if "package.json" in before else b""
    removed = [path for path in candidate.tests if path not in after]
    draft = Draft(
        folder, commit.id, recipe, instruction, reporting(recipe.environment.command, package_json), removed
    )
    draft.require(RequiredTests())
    return draft


def _instruction(candidate: Candidate, recipe: Recipe, before: Snapshot) -> Instruction:
    commit, source = candidate.commit, [path for path in candidate.solution if is_source(path)]
    fix = added_lines(recipe.repository.patch(commit, source))
    request = request_in(commit.message, fix)
    if not request:
        raise CommitRejected(Reason.NO_MESSAGE)
    new_tests = added_lines(recipe.repository.patch(commit, candidate.tests))
    old_source = [before[path].content for path in source if path in before]
    return instruction_for(request, new_names(fix, new_tests, old_source), recipe.environment.command)


def _add_set_up(dockerfile: Path, command: str) -> None:
    """A container cannot mount this machine's environment, so it makes its own."""
    with dockerfile.open("a", encoding="utf-8") as file:
        file.write(f"RUN {json.dumps(['bash', '-c', command])}\n")
        file.write(f"ENV PATH={WORKSPACE}/.venv/bin:{WORKSPACE}/node_modules/.bin:$PATH\n")


def _one_a_line(names: Sequence[str]) -> object:
    # Parsed, because adding thousands of items one by one takes tomlkit quadratic time.
    return tomlkit.array(
        "[\n" + "".join(f"    {json.dumps(name)},\n" for name in names) + "]" if names else "[]"
    )
