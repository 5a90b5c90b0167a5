"""Reads a suite folder: an optional suite.toml, and a Harbor task folder for each task."""

import hashlib
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from threescore.base.errors import ThreescoreError
from threescore.base.text import one_line, well_formed
from threescore.catalog.field_errors import convert_fields
from threescore.catalog.files import NAME_RULE, is_name, read_file
from threescore.catalog.problems import Problem, refusal
from threescore.catalog.records import FORMAT_VERSION, Suite, SuiteTask

JUNK_NAMES = (".git", "__pycache__", ".pytest_cache", ".DS_Store", "Thumbs.db")
_REVISION_DIGITS = 12
_DESCRIPTION_WIDTH = 300
# A task's fields, as task.toml spells them under [metadata].
_METADATA_KEYS = {field.encode_name: field.name for field in msgspec.structs.fields(SuiteTask)}


def read_suite(folder: Path, name: str = "") -> Suite:
    """The suite in `folder`, as yet unpublished. `name` overrides suite.toml's, and that the folder's."""
    if not folder.is_dir():
        raise ThreescoreError(f"There is no suite folder at {folder}.", fix="Check the path.")
    problems: list[Problem] = []
    suite = examine_suite(folder, name, str(folder), problems)
    if suite is None:
        raise refusal(problems, "Correct the suite first.")
    return suite


def examine_suite(folder: Path, name: str, shown_as: str, problems: list[Problem]) -> Suite | None:
    """The suite in `folder`, or None with every reason added to `problems`."""
    before = len(problems)
    file = f"{shown_as}/suite.toml"
    heading = _read_toml(folder / "suite.toml", file, problems) if (folder / "suite.toml").exists() else {}
    if heading.get("format", FORMAT_VERSION) != FORMAT_VERSION:
        problems.append(Problem(file, "format", "This format is not one we know.", "Upgrade threescore."))
    name = name or str(heading.get("name") or folder.resolve().name)
    if not is_name(name):
        problems.append(Problem(file, "name", f"{name!r} cannot name a suite.", NAME_RULE))
    tasks = [
        _read_task(path, well_formed(f"{shown_as}/{path.name}"), problems) for path in task_folders(folder)
    ]
    if not tasks:
        fix = "Give each task a sub-folder with a task.toml."
        problems.append(Problem(shown_as, "", "This suite has no tasks.", fix))
    if len(problems) > before:
        return None
    try:
        revision = content_hash(folder)
    except OSError as error:
        problems.append(Problem(str(error.filename), "", f"{error.strerror}.", "Make it readable."))
        return None
    words: dict[str, Any] = {key: heading[key] for key in ("title", "description", "kind") if key in heading}
    fields = {"name": name, "title": name, "revision": revision, "tasks": msgspec.to_builtins(tasks), **words}
    suite = convert_fields(fields, Suite, file, problems)
    return suite if len(problems) == before else None


def task_folders(folder: Path) -> list[Path]:
    found = (path for path in folder.iterdir() if os.path.isfile(path / "task.toml"))
    return sorted((path for path in found if not path.name.startswith(".")), key=lambda path: path.name)


def content_hash(folder: Path) -> str:
    """A hash of the names and bytes of suite.toml and of every task's files."""
    files = [path for task in task_folders(folder) for path in _files_under(task)]
    digest = hashlib.sha256()
    if (folder / "suite.toml").is_file():
        digest.update(_file_digest((folder / "suite.toml").resolve()))
    for name, path in sorted((os.fsencode(path.relative_to(folder).as_posix()), path) for path in files):
        digest.update(name + b"\0" + _file_digest(path))
    return digest.hexdigest()[:_REVISION_DIGITS]


def is_canary_comment(line: str) -> bool:
    """Harbor's tasks open with a comment that marks them as benchmark data, to keep them out of training."""
    return line.lstrip().startswith(("<!--", "#")) and "canary" in line.lower()


def _files_under(folder: Path) -> Iterator[Path]:
    waiting = [folder]
    while waiting:
        with os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if entry.name in JUNK_NAMES:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(Path(entry))
                elif entry.is_symlink() or entry.is_file():
                    yield Path(entry)


def _file_digest(path: Path) -> bytes:
    if path.is_symlink():
        return hashlib.sha256(b"link to " + os.fsencode(os.readlink(path))).digest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _read_toml(path: Path, file: str, problems: list[Problem]) -> dict[str, Any]:
    try:
        return tomllib.loads(read_file(str(path), file, problems) or "")
    except (ValueError, RecursionError) as error:
        problems.append(Problem(file, "", f"This is not valid TOML: {error}.", "Correct that line."))
    return {}


def _read_task(folder: Path, shown_as: str, problems: list[Problem]) -> SuiteTask | None:
    file, before = f"{shown_as}/task.toml", len(problems)
    if not is_name(folder.name):
        problems.append(Problem(shown_as, "", f"{folder.name!r} cannot name a task.", NAME_RULE))
    tables = _read_toml(folder / "task.toml", file, problems)
    if len(problems) > before:
        return None
    metadata = _table(tables, "metadata")
    stated = {field: metadata[key] for field, key in _METADATA_KEYS.items() if key in metadata}
    found: list[Problem] = []
    task = convert_fields(
        {**_harbor_defaults(folder, tables), **stated, "id": folder.name}, SuiteTask, file, found
    )
    if task:
        found += _blank_fields(task, file)
    problems += [msgspec.structs.replace(problem, field=_in_toml(problem.field)) for problem in found]
    if task is None:
        return None
    by_check = [tag for tag in _table(metadata, "check_tags").values() if isinstance(tag, str)]
    return msgspec.structs.replace(task, failure_tags=list(dict.fromkeys(task.failure_tags + by_check)))


def _harbor_defaults(folder: Path, tables: dict[str, Any]) -> dict[str, Any]:
    """What a plain Harbor task says of itself, for the fields that it does not state our way."""
    defaults: dict[str, Any] = {
        "description": _table(tables, "task").get("description") or _instruction_opening(folder),
        "failureTags": ["wrong-result"],
    }
    if (folder / "tests").is_dir() or (folder / "steps").is_dir():
        defaults["expectedOutcome"] = "The task's verifier gives the full reward."
    if timeout := _table(tables, "agent").get("timeout_sec"):
        defaults["timeBudgetSec"] = timeout
    return defaults


def _instruction_opening(folder: Path) -> str:
    path = folder / "instruction.md"
    # This text is published, and a link could lead to any file of the user's.
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = file.read(_DESCRIPTION_WIDTH * 20).splitlines()
    prose = (line for line in lines if not is_canary_comment(line))
    return one_line(" ".join(line.lstrip("# ") for line in prose), _DESCRIPTION_WIDTH)


def _blank_fields(task: SuiteTask, file: str) -> list[Problem]:
    required = {
        "description": task.description.strip(),
        "expectedOutcome": task.expected_outcome.strip(),
        "failureTags": task.failure_tags,
    }
    fix = "A task needs a description, an expected outcome and the failure tags to watch for."
    return [Problem(file, field, "This is empty.", fix) for field, value in required.items() if not value]


def _in_toml(field: str) -> str:
    name, bracket, index = field.partition("[")
    return f"metadata.{_METADATA_KEYS.get(name, name)}{bracket}{index}"


def _table(tables: dict[str, Any], name: str) -> dict[str, Any]:
    table = tables.get(name)
    return table if isinstance(table, dict) else {}
