"""The last run of a command in a session and folder. A cache entry that cannot be read is a miss."""

from __future__ import annotations

import os

from threescore.base import quick_json
from threescore.shell.storage.places import open_private, replace_file, writable_folder
from threescore.shell.storage.records import JsonRecord, digest_of

VERSION = 1
MAX_BYTES = 8_000_000


class CacheEntry(JsonRecord):
    version: int = VERSION
    cwd: str
    time: float
    seconds: float | None
    exit_code: int | None
    fingerprint: str
    failures: list[list[str]]  # [identity, name] of each.
    raw_id: str = ""
    # The rest is for a replay, and empty where there can be none.
    raw_digest: str = ""
    turns: list[list[int]]  # [stream, offset where its turn ends] for each part of the output.
    proof: str = ""
    references: list[str]  # Paths outside the project that its files point to.
    recent: list[list[str]]  # [path, digest of content] of files too new for their times to be trusted.
    proof_seconds: float = 0.0


def load_entry(session: str, cwd: str, command: str) -> CacheEntry | None:
    """Only from where this process would write, so a sandbox's entries are never believed outside it."""
    try:
        return read_entry(os.path.join(writable_folder("cache"), digest_of(session, cwd, command)))
    except OSError:
        return None


def read_entry(path: str) -> CacheEntry | None:
    try:
        with open(path, encoding="utf-8", opener=open_private) as file:
            entry = CacheEntry.from_json(dict(quick_json.loads(file.read(MAX_BYTES))))
    except (OSError, ValueError, TypeError):
        return None
    is_sound = _are_pairs(entry.failures + entry.recent, str) and _are_pairs(entry.turns, int)
    return entry if entry.version == VERSION and is_sound else None


def save_entry(session: str, cwd: str, command: str, entry: CacheEntry) -> None:
    path = os.path.join(writable_folder("cache"), digest_of(session, cwd, command))
    replace_file(path, [quick_json.dumps(entry.to_json()).encode()])


def _are_pairs(items: list[list[str]] | list[list[int]], kind: type) -> bool:
    return all(isinstance(pair, list) and list(map(type, pair)) == [kind, kind] for pair in items)
