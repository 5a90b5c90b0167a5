"""Making a program usable in a sandbox that has no home folder.

Interpreters and agents often live under it: in pyenv, nvm, a virtual environment, an npm prefix.
We mount a program's installation and nothing around it.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from threescore.bench.sandbox.jobs import Mount
from threescore.bench.sandbox.mounts import is_system_path

_MAX_LINKS = 20
_MAX_INTERPRETERS = 4
# What marks a folder as one language's installation or set of packages.
_INSTALLATION_SIGNS = (
    *("pyvenv.cfg", "conda-meta", "lib/python3*/os.py", "lib/pypy3*/os.py", "include/node", "pkg/tool"),
    *("lib/node_modules/npm", "lib/ruby", "lib/rustlib", "lib/jvm.cfg", "cache/download/*/*/*"),
)


@dataclass(frozen=True)
class Program:
    path: Path
    mounts: tuple[Mount, ...]
    # For PATH: the program's own folder, and those of interpreters that it finds through `env`.
    folders: tuple[str, ...]


def find_program(name: str) -> Program | None:
    """The program that `name` means to the operator's shell, seen through version managers' shims."""
    path = _located(name)
    return program_at(path) if path else None


def program_at(path: Path) -> Program:
    chain = [Path(os.path.abspath(path))]
    while len(chain) <= _MAX_INTERPRETERS and (interpreter := _interpreter_of(chain[-1])):
        chain.append(interpreter)
    needs = [_installation_of(step) for program in chain for step in _links_from(program)]
    return Program(
        chain[0],
        tuple(Mount.in_place(need) for need in dict.fromkeys(needs) if not is_system_path(need)),
        tuple(str(program.parent) for program in chain),
    )


def is_installation(folder: Path) -> bool:
    """Whether `folder` is a toolchain or a set of packages, and so no place for someone's own files."""
    real, home = folder.resolve(), Path.home().resolve()
    if home.is_relative_to(real) or real == home / ".local":
        return False
    return real.name == "node_modules" or any(any(real.glob(sign)) for sign in _INSTALLATION_SIGNS)


def _located(name: str) -> Path | None:
    if os.sep in name:
        return Path(name) if os.path.isfile(name) else None
    for folder in os.get_exec_path():
        if found := shutil.which(name, path=folder or "."):
            path = Path(os.path.abspath(found))
            if real := _behind_shim(path):
                return real
    return None


def _behind_shim(path: Path) -> Path | None:
    """pyenv, nodenv, rbenv, asdf, mise and Volta put stand-ins on PATH, and can say what each stands for."""
    root = path.parent.parent
    if path.parent.name != "shims" and root.name != ".volta":
        return path
    name = root.name.lstrip(".")
    manager = shutil.which(name, path=os.pathsep.join([str(root / "bin"), *os.get_exec_path()]))
    if not manager:
        return None
    try:
        answer = subprocess.run(
            [manager, "which", path.name], stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    real = Path(os.fsdecode(answer.stdout).strip())
    return real if real.is_absolute() and real.is_file() else None


def _interpreter_of(script: Path) -> Path | None:
    try:
        with script.open("rb") as file:
            opening = os.fsdecode(file.read(512).partition(b"\0")[0])
    except OSError:
        return None
    # pip and uv start a script through sh when the path of its Python is long or has spaces.
    if indirect := re.match(r"""#!/bin/sh\n'''exec' ['"]?(/[^'"\n]+?)['"]? "\$0\"""", opening):
        return _located(indirect[1])
    words = opening[2:].partition("\n")[0].split() if opening.startswith("#!") else []
    named = [word for word in words if not (word.endswith("/env") or word.startswith("-") or "=" in word)]
    return _located(named[0]) if named else None


def _links_from(path: Path) -> Iterator[Path]:
    """`path`, each link on the way to the real file, and that file."""
    for _ in range(_MAX_LINKS):
        yield path
        if not path.is_symlink():
            break
        path = Path(os.path.normpath(path.parent.resolve() / os.readlink(path)))
    yield path.resolve()


def _installation_of(file: Path) -> Path:
    if "node_modules" in file.parts:
        return Path(*file.parts[: file.parts.index("node_modules") + 1])
    prefix = file.parent.parent
    return prefix if file.parent.name == "bin" and is_installation(prefix) else file
