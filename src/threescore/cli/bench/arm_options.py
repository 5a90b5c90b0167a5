"""The options of `bench compare` that set up an arm: once for both, or twice for A and then B."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import click

from threescore.base.errors import UsageError
from threescore.bench.access import Grants
from threescore.bench.compare.changes import instruction_file
from threescore.bench.compare.setups import Setup, instruction_file_of
from threescore.bench.costs import Pricing
from threescore.bench.subjects import REFERENCES
from threescore.cli.bench.options import require_agent_name
from threescore.cli.verdict.options import Decorator, together

_Value = TypeVar("_Value")


def _option(flag: str, name: str, metavar: str, meaning: str) -> Decorator:
    return click.option(flag, name, metavar=metavar, multiple=True, help=meaning)


arm_options = together(
    _option("--agent", "agents", "NAME", "An agent, as in `bench run`."),
    _option("--agent-command", "commands", "LINE", "Your own agent."),
    _option("--model", "models", "MODEL", "The model, as the agent names it."),
    _option("--home", "homes", "DIR", "Start each fresh home as a copy of this folder."),
    _option("--instructions", "instructions", "FILE", "The project's CLAUDE.md, AGENTS.md or GEMINI.md."),
    _option("--agent-args", "arguments", "ARGS", "More arguments for the agent, quoted as one."),
    _option("--env-a", "variables_a", "NAME[=VALUE]", "Pass this variable to A alone. Repeatable."),
    _option("--env-b", "variables_b", "NAME[=VALUE]", "Pass this variable to B alone. Repeatable."),
    click.option("--hooks", is_flag=True, help="Give B threescore's hooks."),
    click.option("--try", "tried", metavar="ID", help="Give B the change of this `improve` finding."),
    _option(
        "--prices",
        "prices",
        "IN,OUT[,READ[,WRITE]]",
        "Dollars a million tokens, if the agent reports no cost.",
    ),
    _option("--name", "names", "TEXT", "The arms' names in the catalogue: A's, then B's."),
)


@dataclass(frozen=True)
class ArmOptions:
    """The values of `arm_options`, and of --env."""

    agents: Sequence[str]
    commands: Sequence[str]
    models: Sequence[str]
    homes: Sequence[str]
    instructions: Sequence[str]
    arguments: Sequence[str]
    variables: Sequence[str]
    variables_a: Sequence[str]
    variables_b: Sequence[str]
    hooks: bool
    tried: str | None
    prices: Sequence[str]
    names: Sequence[str]

    @property
    def shared_variables(self) -> list[str]:
        """Those that both arms get alike, and that a task may therefore ask for."""
        return [given[0] for given in _by_name(self.variables).values() if len(set(given)) == 1]

    def setups(self, shared: Grants) -> list[Setup]:
        if self.tried:
            return self._trial(self.tried, shared)
        twice = (self._who, self.models, self.homes, self.instructions, self.arguments)
        differs = self.hooks or self.variables_a or self.variables_b or any(len(each) > 1 for each in twice)
        if not self._who or not (differs or len(self.shared_variables) < len(_by_name(self.variables))):
            fix = (
                "Give two agents, models, homes, --instructions or --agent-args,"
                " or --env-b, --hooks or --try."
            )
            raise UsageError("A comparison needs two arms.", fix=fix)
        return self._both(shared)

    def _trial(self, id: str, shared: Grants) -> list[Setup]:
        from threescore.bench.compare.trial import change_to_try, with_change
        from threescore.cli.filters import synced_store

        with synced_store(no_sync=False) as opened:
            tried = change_to_try(opened.store, id)
        a, b = (self if self._who else replace(self, agents=tried.agents[:1]))._both(shared)
        return [a, with_change(b, tried)]

    def _both(self, shared: Grants) -> list[Setup]:
        if len(self.names) == 1:
            raise UsageError("--name is for both arms or neither.", fix="Give it twice: A's, then B's.")
        return [self._setup(arm, shared) for arm in (0, 1)]

    @property
    def _who(self) -> list[tuple[str | None, str | None]]:
        return [*((agent, None) for agent in self.agents), *((None, line) for line in self.commands)]

    def _setup(self, arm: int, shared: Grants) -> Setup:
        def chosen(given: Sequence[str], flag: str) -> str | None:
            return _for_arm(arm, given or [""], flag) or None

        agent, command = _for_arm(arm, self._who, "An agent")
        name = _for_arm(arm, self.names, "--name") if self.names else None
        require_agent_name(name, agent)
        own = Grants.parse([], self._variables(arm), [], _folder(chosen(self.homes, "--home")))
        instructions = chosen(self.instructions, "--instructions")
        return Setup(
            agent,
            command,
            name,
            model=chosen(self.models, "--model"),
            hooks=self.hooks and arm == 1,
            pricing=Pricing.parse(chosen(self.prices, "--prices")),
            grants=replace(shared, variables=own.variables, home=own.home),
            arguments=_words(chosen(self.arguments, "--agent-args"), agent),
            changes=[instruction_file(Path(instructions), instruction_file_of(agent))]
            if instructions
            else [],
        )

    def _variables(self, arm: int) -> list[str]:
        own, flag = (self.variables_b, "--env-b") if arm else (self.variables_a, "--env-a")
        for name, given in _by_name(own).items():
            if len(given) > 1:
                raise UsageError(f"{flag} {name} is given {len(given)} times.", fix="Give it once.")
        return [
            *(_for_arm(arm, given, f"--env {name}") for name, given in _by_name(self.variables).items()),
            *own,
        ]


def _for_arm(arm: int, given: Sequence[_Value], what: str) -> _Value:
    if len(given) > 2:
        raise UsageError(f"{what} is given {len(given)} times, for two arms.", fix="Give it once or twice.")
    return given[-1] if arm else given[0]


def _by_name(variables: Sequence[str]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for text in variables:
        grouped[text.partition("=")[0]].append(text)
    return grouped


def _folder(home: str | None) -> Path | None:
    if home and not Path(home).is_dir():
        raise UsageError(
            f"--home {home} is not a folder.", fix="Check the path, or give '' for an empty home."
        )
    return Path(home) if home else None


def _words(line: str | None, agent: str | None) -> list[str]:
    if line and (agent is None or agent in REFERENCES):
        fix = "Put a command's arguments in its line. For one arm alone, give --agent-args twice, once as ''."
        raise UsageError(f"{agent or '--agent-command'} takes no --agent-args.", fix=fix)
    try:
        return shlex.split(line or "")
    except ValueError as error:
        raise UsageError(
            f"--agent-args cannot be split into words: {error}.", fix="Check its quotes."
        ) from error
