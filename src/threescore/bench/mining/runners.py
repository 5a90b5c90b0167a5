"""Gets a test command to report on each test.

Settings go through the environment where a runner allows it, so that they pass through make and scripts.
The verifier fills in `{reports}`, and also reads any JUnit XML that the command writes by itself.
"""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

import msgspec

from threescore.base.command_line import read_line
from threescore.base.command_line.words import Word

_PYTEST = "--junitxml={reports}/pytest.xml --continue-on-collection-errors"
_NODE = "--test-reporter=junit --test-reporter-destination={reports}/node.xml"
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn")
_BEFORE_A_PROGRAM = ("env", "exec", "run", "node", "npx", "nyc", "c8", *_PACKAGE_MANAGERS)
_MAX_SCRIPT_DEPTH = 3
# Added at the end, where they outrank the command's own. None may stop at the first failure.
_OPTIONS = {
    "pytest": "--maxfail=0",
    "unittest": "-v",
    "jest": "--json --outputFile={reports}/jest.json",
    "vitest": "--reporter=json --outputFile={reports}/vitest.json",
    "mocha": "--reporter xunit --reporter-option output={reports}/mocha.xml",
}


class _Package(msgspec.Struct):
    scripts: dict[str, str] = {}


@dataclass(frozen=True)
class Reporting:
    command: str
    variables: Mapping[str, str]


def reporting(command: str, package_json: bytes = b"") -> Reporting:
    """`package_json` is the project's, if it has one: `npm test` means whatever that says."""
    expanded = _with_scripts_expanded(command, _scripts(package_json), _MAX_SCRIPT_DEPTH)
    variables = {"PYTEST_ADDOPTS": _PYTEST}
    for words in _last_first(expanded):
        names = [word.text if "=" in word.text else PurePosixPath(word.text).stem for word in words]
        if runner := _runner_among(names):
            expanded = f"{expanded[: words[-1].end]} {_OPTIONS[runner]}{expanded[words[-1].end :]}"
        elif "go" in names and "test" in names:
            variables["GOFLAGS"] = "-json"
        elif "node" in names and "--test" in names and not any("--test-reporter" in name for name in names):
            variables["NODE_OPTIONS"] = _NODE
    return Reporting(expanded.strip(), variables)


def _last_first(command: str) -> list[list[Word]]:
    """The commands of a valid line, in an order in which changing one does not move the next."""
    line = read_line(command)
    return sorted(line.commands, key=lambda words: -words[-1].end) if line.is_valid else []


def _runner_among(names: Sequence[str]) -> str | None:
    """A runner's name counts where a program could stand, and not as an argument to some other one."""
    for before, name in pairwise(["env", *names]):
        if name in _OPTIONS and (before in _BEFORE_A_PROGRAM or "=" in before or before.startswith("-")):
            return name
    return None


def _scripts(package_json: bytes) -> Mapping[str, str]:
    try:
        return msgspec.json.decode(package_json.removeprefix(b"\xef\xbb\xbf"), type=_Package).scripts
    except (msgspec.MsgspecError, ValueError, RecursionError):
        return {}


def _with_scripts_expanded(command: str, scripts: Mapping[str, str], depth: int) -> str:
    for words in _last_first(command):
        manager, *rest = (word.text for word in words)
        name, *arguments = [word for word in rest if word not in ("run", "--", "--silent", "-s")] or [""]
        # The package manager alone knows how to run a script that has one before it, or uses its variables.
        is_plain = name in scripts and f"pre{name}" not in scripts and "npm_" not in scripts[name]
        is_literal = set("$`<>").isdisjoint("".join(rest))
        if manager in _PACKAGE_MANAGERS and is_plain and is_literal and depth and len(command) < 2000:
            script = _with_scripts_expanded(f"{scripts[name]} {shlex.join(arguments)}", scripts, depth - 1)
            command = command[: words[0].start] + script.strip() + command[words[-1].end :]
    return command
