"""A task's starting files, from its environment/ folder.

We build no image. WORKDIR, and COPY into it, are followed; lines that need a build are only listed.
"""

import json
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from threescore.base.files import read_text
from threescore.bench.globs import matches
from threescore.bench.trees import File, Tree, read_tree

_MAX_BYTES = 1_000_000
_DEFAULT_WORKDIR = "/app"
_FOR_DOCKER = ("Dockerfile", ".dockerignore", "docker-compose.yaml", "docker-compose.yml")


@dataclass(frozen=True)
class Start:
    workdir: str
    files: Tree
    not_built: Sequence[str]


def read_environment(folder: Path, workdir: str | None) -> Start:
    dockerfile = folder / "Dockerfile"
    present = read_tree(folder) if folder.is_dir() else {}
    context = {name: file for name, file in present.items() if name not in _FOR_DOCKER}
    current, not_built = _DEFAULT_WORKDIR, []
    copies: list[tuple[str, dict[str, File]]] = []
    for line in _instructions(read_text(dockerfile, _MAX_BYTES) if dockerfile.is_file() else ""):
        verb, *words = line.split()
        if verb.upper() == "WORKDIR" and words:
            current = posixpath.normpath(posixpath.join(current, words[0].strip('"')))
        elif verb.upper() in ("COPY", "ADD"):
            copies.append((line, dict(_copied(_paths(words), current, context))))
        elif verb.upper() in ("RUN", "ENV"):
            not_built.append(line)
    workdir = posixpath.normpath(workdir or current)
    files: Tree = {} if copies else _without_wrapper(context)
    for line, copied in copies:
        inside = _under(workdir, copied)
        files.update(inside)
        if not copied or len(inside) < len(copied):
            not_built.append(line)
    return Start(workdir, files, not_built)


def _instructions(text: str) -> Iterator[str]:
    lines = (line.strip() for line in text.splitlines())
    code = "\n".join(line for line in lines if line and not line.startswith("#"))
    return (line for line in code.replace("\\\n", " ").splitlines() if line.strip())


def _paths(words: Sequence[str]) -> list[str]:
    paths = [word for word in words if not word.startswith("--")]
    try:
        return [str(path) for path in json.loads(" ".join(paths))] if paths[0].startswith("[") else paths
    except (ValueError, IndexError, RecursionError):
        return []


def _copied(paths: Sequence[str], current: str, context: Tree) -> Iterator[tuple[str, File]]:
    """Where COPY puts each file: a folder's contents, and not the folder, go into the destination."""
    for source in paths[:-1]:
        destination = posixpath.normpath(posixpath.join(current, paths[-1]))
        is_folder = (
            len(paths) > 2 or paths[-1].endswith(("/", ".")) or destination in (current, _DEFAULT_WORKDIR)
        )
        pattern = posixpath.normpath(source).lstrip("/")
        files = dict(context) if pattern == "." else {}
        for name in (name for name in context if matches(name, [pattern])):
            if context[name].kind == "folder":
                files |= _under(name, context)
            elif is_folder:
                files[posixpath.basename(name)] = context[name]
            else:
                yield destination, context[name]
        yield from ((posixpath.join(destination, name), file) for name, file in files.items())


def _without_wrapper(context: Tree) -> Tree:
    """With no COPY to go by, the files are the whole folder, or app/ if that is all there is."""
    is_wrapped = all(name.partition("/")[0] == "app" for name in context)
    return (is_wrapped and _under("app", context)) or context


def _under(folder: str, files: Tree) -> Tree:
    return {
        name.removeprefix(f"{folder}/"): file for name, file in files.items() if name.startswith(f"{folder}/")
    }
