"""Who can sit a task: an agent with a driver, the operator's own command, or a reference agent."""

from collections.abc import Sequence

from threescore.agents import agents_with
from threescore.base.errors import UsageError
from threescore.bench.access import Grants
from threescore.bench.sandbox import Sandbox
from threescore.bench.subjects.agent_cli import CliSubject
from threescore.bench.subjects.reference import Nop, Oracle
from threescore.bench.subjects.subject import Subject

REFERENCES: dict[str, type[Oracle | Nop]] = {"oracle": Oracle, "nop": Nop}


def subject_names() -> list[str]:
    return [*agents_with("headless"), *REFERENCES]


def named_subject(
    name: str, sandbox: Sandbox, grants: Grants, model: str | None = None, arguments: Sequence[str] = ()
) -> Subject:
    if name in REFERENCES:
        return REFERENCES[name](grants)
    if name not in subject_names():
        fix = f"Choose from {', '.join(subject_names())}, or give your own with --agent-command."
        raise UsageError(f"There is no driver for {name!r}.", fix=fix)
    return CliSubject(name, sandbox, grants, model, arguments)
