"""The two sides of a comparison, and the order in which they take their turns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from threescore.agents import agents_with
from threescore.base.errors import UsageError
from threescore.bench.access import Grants
from threescore.bench.attempt import FaultedAttempt, FinishedAttempt, Harness
from threescore.bench.attempt_store import AttemptStore
from threescore.bench.compare.homes import install_hooks, own_paths, score_session
from threescore.bench.costs import Pricing
from threescore.bench.importing.jobs import as_name
from threescore.bench.schedule import Planned
from threescore.bench.subjects import named_subject
from threescore.bench.subjects.command import CommandSubject
from threescore.bench.subjects.subject import Subject
from threescore.bench.tasks import TaskFolder
from threescore.catalog.records import Details

COMPARED_WITH = "comparedWith"


@dataclass(frozen=True)
class Setup:
    """What the operator asked for on one side: an `agent` by name, or else a `command`."""

    agent: str | None = None
    command: str | None = None
    name: str | None = None
    model: str | None = None
    hooks: bool = False
    pricing: Pricing = field(default_factory=Pricing)


@dataclass(frozen=True)
class Arm:
    setup: Setup
    subject: Subject
    store: AttemptStore


def subjects_for(setups: Sequence[Setup], harness: Harness) -> list[Subject]:
    """With hooks, both arms get threescore itself, so that the hooks are all that differs."""
    grants = harness.grants
    if any(setup.hooks for setup in setups):
        if setups[1].agent not in agents_with("hooks"):
            raise UsageError(
                "That agent has no hooks.", fix=f"Choose from: {', '.join(agents_with('hooks'))}."
            )
        grants = replace(grants, paths=[*grants.paths, *own_paths()])
    names = names_for(*setups)
    return [_subject(setup, name, harness, grants) for setup, name in zip(setups, names, strict=True)]


def names_for(a: Setup, b: Setup) -> tuple[str, str]:
    """Each arm has a score of its own in the catalogue, and so needs a name of its own."""
    by_model = a.agent == b.agent and a.model != b.model

    def name(setup: Setup) -> str:
        model = as_name(setup.model.rpartition("/")[2])[:80] if by_model and setup.model else None
        return setup.name or "-".join(
            filter(None, [setup.agent or "command", model, "hooks" if setup.hooks else None])
        )

    if name(a).lower() != name(b).lower():
        return name(a), name(b)
    return f"{name(a)[:120]}-a", f"{name(b)[:120]}-b"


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


def _subject(setup: Setup, name: str, harness: Harness, grants: Grants) -> Subject:
    if setup.command is not None:
        return CommandSubject(setup.command, name, grants, setup.model)
    return named_subject(str(setup.agent), harness.sandbox, grants, setup.model).renamed(name)


def _attempt(harness: Harness, task: TaskFolder, arm: Arm, other: Arm) -> FinishedAttempt | FaultedAttempt:
    sandbox, agent = harness.sandbox, arm.setup.agent or ""
    details: Details = {COMPARED_WITH: other.subject.id, "hooks": arm.setup.hooks}
    return harness.attempt(
        task,
        arm.subject,
        prepare_home=partial(install_hooks, sandbox, agent) if arm.setup.hooks else None,
        inspect_home=lambda home: details | score_session(sandbox, agent, home),
    )
