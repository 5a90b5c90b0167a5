"""Publishes a suite into a catalogue, as a dated revision."""

import shutil
import tempfile
from datetime import date
from pathlib import Path

import msgspec
import tomlkit

from threescore.base.errors import ThreescoreError
from threescore.catalog.dates import today
from threescore.catalog.files import require_name, require_record, write_record
from threescore.catalog.problems import suggest
from threescore.catalog.records import About, Publications, Suite, SuiteTask
from threescore.catalog.store import ABOUT_FILE, has_about, require_catalog
from threescore.catalog.suites import JUNK_NAMES, content_hash, read_suite, task_folders

REVISIONS_FILE = "revisions.json"


class Published(msgspec.Struct, frozen=True):
    """`superseded` is where the files that this replaced were moved to."""

    suite: Suite
    is_new: bool
    superseded: Path | None


def publish_suite(root: Path, folder: Path, *, name: str = "", published_on: date | None = None) -> Published:
    """Make the suite in `folder` the catalogue's current revision. Doing so again changes nothing."""
    require_catalog(root)
    if folder.resolve().parent == (root / "suites").resolve():
        name = name or folder.resolve().name
    suite = read_suite(folder, name)
    if published_on and published_on > today():
        raise ThreescoreError(f"{published_on} is in the future.", fix="Give the day that it was published.")
    about = require_record(root, ABOUT_FILE, About) if has_about(root) else About()
    revisions = _revisions(root, suite.name)
    known = next((each for each in revisions if each.revision == suite.revision), None)
    suite = msgspec.structs.replace(
        suite, published_on=known.published_on if known else published_on or today()
    )
    superseded = _copy_in(root, folder, suite)
    if known is None:
        log = Publications(revisions=[*revisions, suite])
        write_record(root / "suites" / suite.name / REVISIONS_FILE, log)
    if not about.main_suite and not suite.is_safety:
        write_record(root / ABOUT_FILE, msgspec.structs.replace(about, main_suite=suite.name))
    return Published(suite, known is None, superseded)


def published_suite(root: Path, name: str) -> Suite:
    """The current revision of a suite, which must be published as it now stands."""
    names = [path.name for path in (root / "suites").glob("[!.]*/")]
    if name not in names:
        raise ThreescoreError(f"The catalogue has no suite {name!r}.", fix=suggest(name, names, "suites"))
    suite = read_suite(root / "suites" / name, name)
    for known in _revisions(root, name):
        if known.revision == suite.revision:
            return msgspec.structs.replace(suite, published_on=known.published_on)
    raise ThreescoreError(
        f"The suite {name} is not published as it now stands.", fix=f"Run: threescore verdict publish {name}"
    )


def has_unpublished_edits(root: Path, name: str) -> bool:
    folder = root / "suites" / name
    return folder.is_dir() and content_hash(folder) not in {each.revision for each in _revisions(root, name)}


def write_suite(
    folder: Path, tasks: list[SuiteTask], *, title: str, description: str = "", kind: str = ""
) -> None:
    """Write a suite that has no verifiers, for tasks that are tested by hand or elsewhere."""
    folder.mkdir(parents=True)
    heading = {"format": 1, "title": title, "description": description, "kind": kind}
    (folder / "suite.toml").write_bytes(tomlkit.dumps(heading).encode())
    for task in tasks:
        require_name(task.id, "a task")
        metadata = {
            key: value for key, value in msgspec.structs.asdict(task).items() if value and key != "id"
        }
        (folder / task.id).mkdir()
        (folder / task.id / "task.toml").write_bytes(tomlkit.dumps({"metadata": metadata}).encode())
        (folder / task.id / "instruction.md").write_bytes(f"{task.description}\n".encode())


def _revisions(root: Path, name: str) -> list[Suite]:
    file = f"suites/{name}/{REVISIONS_FILE}"
    return require_record(root, file, Publications).revisions if (root / file).exists() else []


def _copy_in(root: Path, source: Path, suite: Suite) -> Path | None:
    """Put the suite's files in place. Those that they replace may be somebody's only copy, so are kept."""
    target = root / "suites" / suite.name
    replaced = content_hash(target) if target.is_dir() else ""
    if replaced == suite.revision:
        return None
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".publishing-", dir=target.parent) as scratch:
        fresh = Path(scratch, "suite")
        copy_suite(source, fresh)
        if (target / REVISIONS_FILE).exists():
            shutil.copyfile(target / REVISIONS_FILE, fresh / REVISIONS_FILE)
        kept = _move_aside(target, root / "superseded" / suite.name / replaced) if replaced else None
        fresh.rename(target)
    return kept


def copy_suite(source: Path, target: Path) -> None:
    target.mkdir(parents=True)
    for task in task_folders(source):
        shutil.copytree(task, target / task.name, symlinks=True, ignore=shutil.ignore_patterns(*JUNK_NAMES))
    if (source / "suite.toml").exists():
        shutil.copyfile(source / "suite.toml", target / "suite.toml")
    # A read-only source must not make a catalogue that its owner cannot edit.
    for path in target.rglob("*"):
        if not path.is_symlink():
            path.chmod(path.stat().st_mode | 0o200)


def _move_aside(folder: Path, place: Path) -> Path:
    place.parent.mkdir(parents=True, exist_ok=True)
    while place.exists():
        place = place.with_name(f"{place.name}-again")
    return folder.rename(place)
