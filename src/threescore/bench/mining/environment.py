"""Finds what a test command needs from this machine, for each task to mount read-only."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from threescore.base.command_line import read_line
from threescore.base.command_line.steps import is_launcher, programs_in
from threescore.base.errors import ThreescoreError
from threescore.bench.access import Access, Grants
from threescore.bench.sandbox import Mount
from threescore.bench.sandbox.mounts import is_system_path
from threescore.bench.sandbox.programs import Program, find_program

WORKSPACE = "/app"
# Node looks for packages in each folder above the workspace, so it finds these unaided.
NODE_PACKAGES = "/node_modules"

_VIRTUAL_ENVIRONMENTS = (".venv", "venv", "env", ".env")
# These only find or fetch the environment, which tasks have on their PATH already.
_LAUNCHERS = re.compile(
    r"(?:^|(?<=[;&|] ))(?:(?:uv|poetry|pipenv|pdm) run (?!-)|npx (?!-)|pnpm exec "
    r"|(?:source|\.) \S{1,500}/activate ?(?:&&|;) ?)"
)
_SITE_PACKAGES = "lib/python*/site-packages"
_SHELL_WORDS = ("cd", "export", "set", "exec", "source", ".", "[", "command")


@dataclass(frozen=True)
class TaskEnvironment:
    """`command` is the test command as it runs inside a task."""

    command: str
    mounts: Sequence[Mount]
    folders: Sequence[str]
    variables: Mapping[str, str]
    warnings: Sequence[str]

    @property
    def has_node_packages(self) -> bool:
        return any(mount.target == NODE_PACKAGES for mount in self.mounts)


def set_up(command: str, checkout: Path) -> None:
    """Run the user's set-up command, as the user and with the network, in a copy of the project."""
    # An active environment would otherwise be the one that gets the packages.
    env = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    done = subprocess.run(
        ["bash", "-c", command], cwd=checkout, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr
    )
    if done.returncode:
        cause = f"The set-up command ended with status {done.returncode}."
        raise ThreescoreError(cause, fix="Check that it works in a fresh clone.")


def find_environment(
    command: str, project: Path, tracked: Collection[str], grants: Grants
) -> TaskEnvironment:
    """`project` is the folder in which the command works today, and `tracked` its committed files."""
    command, programs = _programs_in(_LAUNCHERS.sub("", command.strip()), project, tracked)
    is_python = any(path.endswith(".py") for path in tracked)
    # make or a script may run these without the command naming them.
    python = _find("python3", project) if is_python else None
    go = _find("go", project) if "go.mod" in tracked else None
    found = Access.to_programs([*programs, *filter(None, [python, go])])
    sites = [site for mount in dict.fromkeys(found.mounts) for site in mount.source.glob(_SITE_PACKAGES)]
    roots = _import_roots(project, sites, tracked)
    if is_python:
        found += Access(variables={"PYTHONPATH": ":".join(str(Path(WORKSPACE, root)) for root in roots)})
    if go := next((program for program in programs if program.path.name == "go"), go):
        found += _go_modules(go)
    if (project / "node_modules").is_dir():
        packages = Mount((project / "node_modules").resolve(), NODE_PACKAGES)
        found = Access([packages], [f"{NODE_PACKAGES}/.bin"]) + found
    # A task names the variables that it needs, and never holds their values.
    found += grants.access + Access(variables={name: f"${{{name}}}" for name in grants.variables})
    mounts, folders = list(dict.fromkeys(found.mounts)), list(dict.fromkeys(found.folders))
    return TaskEnvironment(
        command, mounts, folders, found.variables, [*_installed_copies(project, sites, roots)]
    )


def _programs_in(command: str, project: Path, tracked: Collection[str]) -> tuple[str, list[Program]]:
    """The programs that are not the project's own, and the command with each called by its name alone."""
    programs = []
    for position, word in enumerate(_program_words(command)):
        name = os.path.basename(word)
        if os.path.normpath(word) in tracked or word in _SHELL_WORDS:
            continue
        is_package = word == name or word.endswith(f"node_modules/.bin/{name}")
        if is_package and os.path.isfile(project / "node_modules" / ".bin" / name):
            command = _by_name(command, word)
        elif program := _find(word, project):
            programs.append(program)
            command = command if is_system_path(program.path) else _by_name(command, word)
        elif position == 0:
            fix = "Activate the project's environment, give the program's path, or pass --setup-command."
            raise ThreescoreError(f"The test command runs {word}, which was not found.", fix)
    return command, programs


def _by_name(command: str, path: str) -> str:
    for written in (f"'{path}'", f'"{path}"', path.replace(" ", "\\ ")):
        command = command.replace(written, shlex.quote(os.path.basename(path)))
    return command


def _program_words(command: str) -> Iterator[str]:
    for words in read_line(command).commands:
        for name, at in programs_in([word.text for word in words]):
            yield from [words[at].text] if name else []
            if is_launcher(name):
                break


def _find(word: str, project: Path) -> Program | None:
    """A virtual environment in the project comes before PATH, whether or not it is active."""
    if os.sep in word:
        return find_program(str(project / os.path.expanduser(word)))
    own = (find_program(str(project / name / "bin" / word)) for name in _VIRTUAL_ENVIRONMENTS)
    return next(filter(None, own), None) or find_program(word)


def _import_roots(project: Path, sites: Sequence[Path], tracked: Collection[str]) -> list[str]:
    """The project's folders that Python imports from. Tasks must import their own copy, not today's."""
    lines = (line for site in sites for file in site.glob("*.pth") for line in file.read_bytes().splitlines())
    paths = (Path(os.fsdecode(line)) for line in lines)
    editable = [str(path.relative_to(project)) for path in paths if path.is_relative_to(project)]
    has_src = any(path.startswith("src/") and path.endswith(".py") for path in tracked)
    return [*dict.fromkeys([*editable, *["src"] * (has_src and "src/__init__.py" not in tracked), "."])]


def _installed_copies(project: Path, sites: Sequence[Path], roots: Sequence[str]) -> Iterator[str]:
    names = {file.parent.name for root in roots for file in (project / root).glob("*/__init__.py")}
    for copy in (site / name for site in sites for name in sorted(names - {"test", "tests"})):
        if (copy / "__init__.py").is_file():
            yield f"{copy} is a copy of the project, where an agent could read the answers. Uninstall it."


def _go_modules(go: Program) -> Access:
    done = subprocess.run([go.path, "env", "GOMODCACHE"], cwd="/", capture_output=True)
    folder = Path(os.fsdecode(done.stdout).strip())
    offline = {"GOPROXY": "off", "GOTOOLCHAIN": "local"}
    if not (folder.is_absolute() and (folder / "cache" / "download").is_dir()):
        return Access(variables=offline)
    return Access([Mount.in_place(folder)], variables={**offline, "GOMODCACHE": str(folder)})
