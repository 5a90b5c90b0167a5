"""Gets a test command to report on each test.

Settings go through the environment where a runner allows it, so that they pass through make and scripts.
The verifier fills in `{reports}`, and also reads any JUnit XML that the command writes by itself.
"""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

import msgspec

SEPARATOR = re.compile(r"(&&|\|\||[;|\n])")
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
    parts = SEPARATOR.split(expanded) if _is_well_split(expanded) else [expanded]
    variables = {"PYTEST_ADDOPTS": _PYTEST}
    for at, part in enumerate(parts):
        names = [word if "=" in word else PurePosixPath(word).stem for word in words_of(part)]
        if runner := _runner_among(names):
            parts[at] = f"{part.rstrip()} {_OPTIONS[runner]} "
        elif "go" in names and "test" in names:
            variables["GOFLAGS"] = "-json"
        elif "node" in names and "--test" in names and "--test-reporter" not in part:
            variables["NODE_OPTIONS"] = _NODE
    return Reporting("".join(parts).strip(), variables)


def words_of(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        return []


def _runner_among(names: Sequence[str]) -> str | None:
    """A runner's name counts where a program could stand, and not as an argument to some other one."""
    for before, name in pairwise(["env", *names]):
        if name in _OPTIONS and (before in _BEFORE_A_PROGRAM or "=" in before or before.startswith("-")):
            return name
    return None


def _is_well_split(command: str) -> bool:
    """False if a separator is inside quotes."""
    return all(words_of(part) or not part.strip() for part in SEPARATOR.split(command))


def _scripts(package_json: bytes) -> Mapping[str, str]:
    try:
        return msgspec.json.decode(package_json.removeprefix(b"\xef\xbb\xbf"), type=_Package).scripts
    except (msgspec.MsgspecError, ValueError, RecursionError):
        return {}


def _with_scripts_expanded(command: str, scripts: Mapping[str, str], depth: int) -> str:
    parts = SEPARATOR.split(command)
    for at, part in enumerate(parts):
        manager, *rest = words_of(part) or [""]
        name, *arguments = [word for word in rest if word not in ("run", "--", "--silent", "-s")] or [""]
        # The package manager alone knows how to run a script that has one before it, or uses its variables.
        is_plain = name in scripts and f"pre{name}" not in scripts and "npm_" not in scripts[name]
        if manager in _PACKAGE_MANAGERS and is_plain and depth and len(command) < 2000:
            script = f"{scripts[name]} {shlex.join(arguments)}"
            parts[at] = f" {_with_scripts_expanded(script, scripts, depth - 1).strip()} "
    return "".join(parts)
