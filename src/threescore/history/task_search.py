"""Searching, sorting and paging the stored tasks."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from threescore.history.filters import Filters
from threescore.history.store import Store
from threescore.history.tasks import TASK_COLUMNS, TASK_TABLES, TaskRow, task_row
from threescore.scoring.prompt.rules import BANDS

MOST_WORDS = 8


class Choice(NamedTuple):
    label: str
    sql: str


ORDERS = {
    "newest": Choice("Newest first", "started DESC"),
    "oldest": Choice("Oldest first", "started"),
    "lowest": Choice("Lowest score", "score NULLS LAST, started DESC"),
    "highest": Choice("Highest score", "score DESC, started DESC"),
    "longest": Choice("Most asks", "asks DESC, started DESC"),
}
KINDS = {
    "wins": Choice("First-try wins", "first_try_win AND NOT open AND NOT undated"),
    "several": Choice("More than one ask", "asks > 1"),
    "loops": Choice("Rework loops", "rework_loop"),
    "open": Choice("Still open", "open"),
    "pass": Choice("Scored Pass", f"score >= {BANDS['Pass']}"),
    "watch": Choice("Scored Watch", f"score >= {BANDS['Watch']} AND score < {BANDS['Pass']}"),
    "risk": Choice("Scored Risk", f"score < {BANDS['Watch']}"),
}


@dataclass(frozen=True)
class Search:
    """A task matches if one of its prompts has all the `words`, in any order and any case."""

    words: str = ""
    kind: str | None = None
    order: str = "newest"


class FoundTask(NamedTuple):
    session: int
    started: int
    row: TaskRow


class FoundTasks(NamedTuple):
    tasks: list[FoundTask]
    total: int


def search_tasks(
    store: Store, filters: Filters, search: Search, *, limit: int, offset: int = 0
) -> FoundTasks:
    condition, values = _where(filters, search)
    keys = store.rows(
        f"SELECT session, number FROM tasks WHERE {condition}"
        f" ORDER BY {ORDERS[search.order].sql}, session, number LIMIT ? OFFSET ?",
        [*values, limit, offset],
    )
    is_last_page = len(keys) < limit and (keys or not offset)
    total = (
        offset + len(keys)
        if is_last_page
        else store.value(f"SELECT count(*) FROM tasks WHERE {condition}", values)
    )
    return FoundTasks([task for key in keys if (task := find_task(store, *key))], total)


def find_task(store: Store, session: int, number: int) -> FoundTask | None:
    query = f"SELECT {TASK_COLUMNS} FROM {TASK_TABLES} WHERE session = ? AND number = ?"
    return next(
        (FoundTask(session, row[-2], task_row(row)) for row in store.rows(query, (session, number))), None
    )


def tasks_in_session(store: Store, session: int, *, limit: int) -> list[FoundTask]:
    query = f"SELECT {TASK_COLUMNS} FROM {TASK_TABLES} WHERE session = ? ORDER BY number LIMIT ?"
    return [FoundTask(session, row[-2], task_row(row)) for row in store.rows(query, (session, limit))]


def _where(filters: Filters, search: Search) -> tuple[str, list[object]]:
    condition, values = filters.where("tasks")
    if search.kind:
        condition += f" AND {KINDS[search.kind].sql}"
    if tests := [_containing(word) for word in search.words.split()[:MOST_WORDS]]:
        has_all = " AND ".join(test for test, _ in tests)
        condition += (
            " AND EXISTS (SELECT 1 FROM prompts"
            f" WHERE prompts.session = tasks.session AND task = number AND {has_all})"
        )
        values += [pattern for _, pattern in tests]
    return condition, values


def _containing(word: str) -> tuple[str, str]:
    """LIKE is the faster, but knows the capitals of ASCII alone."""
    if word.isascii():
        return r"text LIKE ? ESCAPE '\'", "%" + re.sub(r"[\\%_]", r"\\\g<0>", word) + "%"
    return "text GLOB ?", f"*{''.join(map(_in_any_case, word))}*"


def _in_any_case(character: str) -> str:
    cases = sorted(case for case in {character, character.lower(), character.upper()} if len(case) == 1)
    return f"[{''.join(cases)}]" if len(cases) > 1 or character in "*?[" else character
