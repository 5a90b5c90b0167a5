"""The two sides of a comparison, and the order in which they take their turns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from threescore.agents import agents_with
from threescore.base.errors import ThreescoreError, UsageError
from threescore.bench.attempt import FaultedAttempt, FinishedAttempt, Harness
from threescore.bench.attempt_store import AttemptStore
from threescore.bench.compare.changes import edit_home, edit_workspace
from threescore.bench.compare.homes import install_hooks, own_paths, score_session
from threescore.bench.compare.setups import Setup, names_for
from threescore.bench.schedule import Planned
from threescore.bench.subjects import named_subject
from threescore.bench.subjects.command import CommandSubject
from threescore.bench.subjects.subject import Subject
from threescore.bench.tasks import TaskFolder
from threescore.bench.trees import scratch_folder
from threescore.catalog.records import SETUP, Details

COMPARED_WITH = "comparedWith"


@dataclass(frozen=True)
class Arm:
    setup: Setup
    subject: Subject
    store: AttemptStore


def subjects_for(setups: Sequence[Setup], harness: Harness) -> list[Subject]:
    """With hooks, both arms get threescore itself, so that the hooks are all that differs."""
    hooks = any(setup.hooks for setup in setups)
    if hooks and setups[1].agent not in agents_with("hooks"):
        raise UsageError("That agent has no hooks.", fix=f"Choose from: {', '.join(agents_with('hooks'))}.")
    shared = own_paths() if hooks else []
    names = names_for(*setups)
    return [_subject(setup, name, harness, shared) for setup, name in zip(setups, names, strict=True)]


def require_same_setups(arms: Sequence[Arm], tasks: Sequence[TaskFolder], repeats: int) -> None:
    """Refuse to pass off stored attempts as those of a set-up that they were not made with.

    `bench run` and the first release record no set-up. Theirs are believed, unless that is what is compared.
    """
    is_compared = arms[0].setup.fingerprint != arms[1].setup.fingerprint
    for arm in arms:
        own = arm.setup.fingerprint
        stored = filter(
            None, (arm.store.find(task, number) for task in tasks for number in range(1, repeats + 1))
        )
        for details in (result.details for result in stored):
            made_with = details.get(SETUP, "" if is_compared else own), details.get("hooks", False)
            if made_with != (own, arm.setup.hooks):
                raise ThreescoreError(
                    f"The catalogue has attempts of {arm.subject.id} that were made with another set-up.",
                    fix="Give the arms new names with --name, or use another --catalog.",
                )


def interleave(
    harness: Harness, arms: Sequence[Arm], tasks: Sequence[TaskFolder], repeats: int
) -> list[Planned]:
    """A pair runs back to back, and the arms take turns to go first, so that drift favours neither."""
    a, b = arms
    return [
        Planned(task, number, partial(_attempt, harness, task, arm, other), arm.store)
        for number in range(1, repeats + 1)
        for place, task in enumerate(tasks)
        for arm, other in (((a, b), (b, a)) if (place + number) % 2 else ((b, a), (a, b)))
    ]


def _subject(setup: Setup, name: str, harness: Harness, paths: Sequence[Path]) -> Subject:
    grants = replace(setup.grants, paths=[*setup.grants.paths, *paths])
    if setup.command is not None:
        return CommandSubject(setup.command, name, grants, setup.model)
    return named_subject(str(setup.agent), harness.sandbox, grants, setup.model, setup.arguments).renamed(
        name
    )


def _attempt(harness: Harness, task: TaskFolder, arm: Arm, other: Arm) -> FinishedAttempt | FaultedAttempt:
    setup, agent = arm.setup, arm.setup.agent or ""
    details: Details = {COMPARED_WITH: other.subject.id, "hooks": setup.hooks, SETUP: setup.fingerprint}

    def prepare(home: Path) -> None:
        edit_home(setup.changes, home)
        if setup.hooks:
            install_hooks(harness.sandbox, agent, home)

    with scratch_folder() as scratch:
        return harness.attempt(
            edit_workspace(setup.changes, task, scratch),
            arm.subject,
            prepare_home=prepare,
            inspect_home=lambda home: details | score_session(harness.sandbox, agent, home),
        )
