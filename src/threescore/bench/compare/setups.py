"""What one arm of a comparison is made of, and how its set-up is known again in a later run."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from threescore.agents import agents_with, load_part
from threescore.base.errors import UsageError
from threescore.bench.access import Grants
from threescore.bench.compare.changes import SetupChange
from threescore.bench.costs import Pricing
from threescore.bench.importing.jobs import as_name, digest
from threescore.bench.subjects.subject import secrets_among
from threescore.bench.trees import File, read_tree


@dataclass(frozen=True)
class Setup:
    """What the operator asked for on one side: an `agent` by name, or else a `command`."""

    agent: str | None = None
    command: str | None = None
    name: str | None = None
    model: str | None = None
    hooks: bool = False
    pricing: Pricing = field(default_factory=Pricing)
    grants: Grants = field(default_factory=Grants)
    arguments: Sequence[str] = ()
    changes: Sequence[SetupChange] = ()

    @cached_property
    def home_files(self) -> dict[str, str]:
        """A digest of each file in --home."""
        tree = read_tree(self.grants.home) if self.grants.home else {}
        return {name: _digest_of(file) for name, file in sorted(tree.items()) if file.kind != "folder"}

    @cached_property
    def fingerprint(self) -> str:
        """Of the home, variables, arguments and changes; empty without any. A key may be renewed freely."""
        given = self.grants.variables.items()
        secrets = secrets_among(given)
        variables = sorted((name, "" if value in secrets else value) for name, value in given)
        changes = [(change.what, change.version) for change in self.changes]
        parts = (self.home_files, variables, list(self.arguments), changes)
        return digest(*parts) if any(parts) else ""


def instruction_file_of(agent: str | None) -> str:
    """The name under which `agent` loads a project's instructions. A command may read AGENTS.md."""
    if agent not in agents_with("headless"):
        return "AGENTS.md"
    name: str | None = load_part(agent, "headless").DRIVER.instruction_file
    if name is None:
        raise UsageError(f"{agent} loads no instruction file.", fix="Give it its settings with --agent-args.")
    return name


def names_for(a: Setup, b: Setup) -> tuple[str, str]:
    """Each arm has a score of its own in the catalogue, and so needs a name of its own."""

    def name(setup: Setup, other: Setup) -> str:
        words = [setup.agent or "command"]
        if setup.model and setup.agent == other.agent and setup.model != other.model:
            words.append(as_name(setup.model.rpartition("/")[2])[:60])
        if setup.fingerprint != other.fingerprint:
            words += [_label(setup, other), setup.fingerprint]
        return setup.name or "-".join(filter(None, [*words, "hooks" if setup.hooks else ""]))

    first, second = name(a, b), name(b, a)
    return (first, second) if first.lower() != second.lower() else (f"{first[:120]}-a", f"{second[:120]}-b")


def _label(setup: Setup, other: Setup) -> str:
    """A word by which the operator knows this set-up from the other."""
    versions = {change.version for change in other.changes}
    labels = [change.label for change in setup.changes if change.version not in versions]
    if setup.grants.home and setup.home_files != other.home_files:
        labels.append(setup.grants.home.resolve().name)
    return as_name(labels[0])[:30] if labels else ""


def _digest_of(file: File) -> str:
    if file.kind == "link":
        return f"link to {file.link}"
    with open(file.source, "rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest() + "x" * file.executable
