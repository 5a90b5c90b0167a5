"""How reading each agent's logs is going, so that a format change shows instead of giving zeros."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from threescore.base.errors import ThreescoreError
from threescore.history.store.database import FILE_NAME, RESTORE_ADVICE, Store
from threescore.history.store.own_prices import load_own_prices
from threescore.history.sync.update import SyncReport


@dataclass(frozen=True)
class LogHealth:
    agent: str
    folders: list[Path]
    logs: int
    sessions: int
    prompts: int
    broken_records: int
    unknown_types: dict[str, int]


def check_store(store: Store) -> None:
    """Raises what a later report would meet: damaged pages, or a mistake in the user's prices."""
    if (verdict := store.value("PRAGMA quick_check(1)")) != "ok":
        problem = " ".join(verdict.split())
        raise ThreescoreError(f"{store.folder / FILE_NAME} is damaged: {problem}.", fix=RESTORE_ADVICE)
    load_own_prices()


def log_health(store: Store, report: SyncReport) -> list[LogHealth]:
    return [_health(store, agent, folders, report.found[agent]) for agent, folders in report.folders.items()]


def _health(store: Store, agent: str, folders: list[Path], logs: int) -> LogHealth:
    broken, unknown = 0, Counter[str]()
    for count, types in store.rows("SELECT broken, unknown_types FROM sources WHERE agent = ?", (agent,)):
        broken += count
        unknown.update(json.loads(types))
    sessions = store.value("SELECT count(*) FROM overviews WHERE agent = ?", (agent,))
    prompts = store.value(
        "SELECT count(*) FROM prompts JOIN overviews USING (session) WHERE agent = ?", (agent,)
    )
    return LogHealth(agent, folders, logs, sessions, prompts, broken, dict(unknown.most_common()))
