"""Creates a catalogue, and writes agents, results and faults into it."""

import itertools
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from threescore.base.errors import ThreescoreError
from threescore.base.files import write_atomically
from threescore.catalog.files import SHARED_FILE, encode, require_name, require_record, write_record
from threescore.catalog.problems import suggest
from threescore.catalog.records import About, Agent, Fault, Result, Slot, StoredResult
from threescore.scoring.verdict.versions import is_later

ABOUT_FILE = "catalog.json"
_FOLDERS = ("agents", "suites", "results")
_GIT_ATTRIBUTES = (
    b"# A suite's revision is a hash of its bytes, so git must leave line endings alone.\nsuites/** -text\n"
)


def create_catalog(root: Path, about: About | None = None) -> bool:
    """Make `root` a catalogue. False if it was one already."""
    if has_about(root):
        require_record(root, ABOUT_FILE, About)
        return False
    for folder in _FOLDERS:
        (root / folder).mkdir(parents=True, exist_ok=True)
    if not (root / ".gitattributes").exists():
        (root / ".gitattributes").write_bytes(_GIT_ATTRIBUTES)
    write_record(root / ABOUT_FILE, about or About())
    return True


def is_catalog(root: Path) -> bool:
    """A catalogue that was put together by hand may lack catalog.json, which holds only choices."""
    return has_about(root) or (os.path.isdir(root / "agents") and os.path.isdir(root / "suites"))


def has_about(root: Path) -> bool:
    return os.path.lexists(root / ABOUT_FILE)


def require_catalog(root: Path) -> None:
    if not is_catalog(root):
        raise ThreescoreError(
            f"There is no catalogue at {root}: it has no {ABOUT_FILE}, and no agents/ and suites/.",
            fix="Name one with --catalog DIR, or make one with `threescore verdict init`.",
        )


def read_agent(root: Path, agent_id: str) -> Agent:
    require_catalog(root)
    if agent_id not in _json_stems(root / "agents"):
        raise no_such_agent(root, agent_id)
    return require_record(root, f"agents/{agent_id}.json", Agent)


def no_such_agent(root: Path, agent_id: str) -> ThreescoreError:
    fix = suggest(agent_id, _json_stems(root / "agents"), "agents")
    return ThreescoreError(f"The catalogue has no agent {agent_id!r}.", fix=fix)


def save_agent(root: Path, agent_id: str, agent: Agent) -> None:
    require_catalog(root)
    require_name(agent_id, "an agent")
    write_record(root / "agents" / f"{agent_id}.json", agent)


def ensure_agent(root: Path, agent_id: str, agent: Agent) -> Agent:
    """Add `agent` if it is new. Otherwise keep the operator's file, and only raise its version."""
    require_name(agent_id, "an agent")
    if not (root / "agents" / f"{agent_id}.json").exists():
        save_agent(root, agent_id, agent)
        return agent
    known = read_agent(root, agent_id)
    if known.reference and not agent.reference:
        raise ThreescoreError(f"{agent_id} is a reference agent here.", fix="Choose another name.")
    if agent.reference and not known.reference:
        raise ThreescoreError(
            f"agents/{agent_id}.json is not marked as a reference agent.",
            fix='Set "reference": true there, or rename that agent.',
        )
    if is_later(agent.version, known.version):
        known = msgspec.structs.replace(known, version=agent.version)
        save_agent(root, agent_id, known)
    return known


def store_result(
    root: Path, slot: Slot, result: Result, attachments: Mapping[str, bytes] | None = None
) -> StoredResult | None:
    """Store the next attempt at a task. None, with nothing written, if its `id` is there already.

    `attachments`, such as a transcript, go under evidence/ and are left out of the site.
    """
    if result.id and any(stored.result.id == result.id for stored in stored_results(root, slot)):
        return None
    for name in attachments or {}:
        require_name(name, "an attachment")
    result = msgspec.structs.replace(result, failure_tags=result.tags)
    attempt = _add_numbered(_folder(root, "results", slot), encode(result))
    for name, content in (attachments or {}).items():
        folder = _folder(root, "evidence", slot) / attempt
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, content, SHARED_FILE)
    return StoredResult(slot, attempt, result)


def store_fault(root: Path, slot: Slot, fault: Fault) -> bool:
    """Keep an attempt lost to the provider or the set-up. False if its `id` is there already."""
    folder = _folder(root, "faults", slot)
    known = (require_record(folder, f"{stem}.json", Fault).id for stem in _json_stems(folder))
    if fault.id and fault.id in known:
        return False
    _add_numbered(folder, encode(fault))
    return True


def stored_results(root: Path, slot: Slot) -> Iterator[StoredResult]:
    """Every attempt at a task, of any revision, version and model."""
    folder = _folder(root, "results", slot)
    for attempt in _json_stems(folder):
        yield StoredResult(slot, attempt, require_record(folder, f"{attempt}.json", Result))


def _folder(root: Path, kind: str, slot: Slot) -> Path:
    for name, what in ((slot.agent, "an agent"), (slot.suite, "a suite"), (slot.task, "a task")):
        require_name(name, what)
    return root / kind / slot.agent / slot.suite / slot.task


def _json_stems(folder: Path) -> list[str]:
    return [path.stem for path in sorted(folder.glob("[!.]*.json"))]


def _add_numbered(folder: Path, content: bytes) -> str:
    """Write under the next free number. A hard link makes the file appear whole, and never over another."""
    folder.mkdir(parents=True, exist_ok=True)
    scratch = folder / f".{os.urandom(8).hex()}.tmp"
    numbers = _json_stems(folder)
    free = itertools.count(1 + max((int(number) for number in numbers if number.isdecimal()), default=0))
    try:
        scratch.write_bytes(content)
        while not _claim(scratch, target := folder / f"{next(free):03}.json"):
            pass
    finally:
        scratch.unlink(missing_ok=True)
    return target.stem


def _claim(scratch: Path, target: Path) -> bool:
    try:
        try:
            os.link(scratch, target)
        except OSError:
            # Some file systems have no hard links. Reserving the name first is nearly as good.
            target.touch(exist_ok=False)
            scratch.replace(target)
    except FileExistsError:
        return False
    return True
