"""Whom a Codex thread works for."""

import glob
from contextlib import suppress
from pathlib import Path

from threescore.agents.codex.log_context import DEFAULT_SUBAGENT
from threescore.agents.codex.log_records import CodexRecord, Payload
from threescore.agents.reading.documents import first_text, object_in
from threescore.agents.reading.json_lines import JsonLines
from threescore.agents.reading.transcript import Transcript

FOLDER_NAMES = ("sessions", "archived_sessions")
_DEEPEST = 16
_LINES = JsonLines(CodexRecord)


def is_subagent(meta: Payload) -> bool:
    spawned = object_in(meta.source).get("subagent") is not None
    return spawned or bool(meta.parent_thread_id and not meta.forked_from_id)


def subagent_type(meta: Payload) -> str:
    named = first_text(object_in(meta.source), "subagent") or first_text(_described(meta), "other")
    return named or first_text(_spawn(meta), "agent_role", "agent_type") or DEFAULT_SUBAGENT


def spawner(meta: Payload) -> str | None:
    return first_text(_spawn(meta), "parent_thread_id") or None


def top_session(meta: Payload, path: str) -> str | None:
    """Older versions name only the parent, whose own log then says whether it is a subagent too."""
    parent = None
    for _ in range(_DEEPEST):
        if meta.session_id and meta.session_id != meta.id:
            return meta.session_id
        parent = meta.parent_thread_id or spawner(meta) or meta.forked_from_id or parent
        depth = _spawn(meta).get("depth")
        above = _meta_of(parent, Path(path), far=bool(depth)) if parent and depth != 1 else None
        if above is None or not is_subagent(above):
            break
        meta = above
    return parent


def _meta_of(thread: str, near: Path, *, far: bool) -> Payload | None:
    name = f"*{glob.escape(Path(thread).name)}.jsonl*"
    homes = [folder.parent for folder in near.parents if folder.name in FOLDER_NAMES][: int(far)]
    searches = [near.parent.glob(name), *(home.glob(f"*sessions/**/{name}") for home in homes)]
    with suppress(OSError, ValueError):
        for path in (path for search in searches for path in search):
            for record in _LINES.open(str(path), Transcript()):
                return record.payload if record.type == "session_meta" else None
    return None


def _described(meta: Payload) -> dict[str, object]:
    return object_in(object_in(meta.source).get("subagent"))


def _spawn(meta: Payload) -> dict[str, object]:
    return object_in(_described(meta).get("thread_spawn"))
