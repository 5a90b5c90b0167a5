"""Searching, sorting and paging the stored tasks."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from threescore.history.reports.filters import Filters
from threescore.history.reports.tasks import RATED, TASK_COLUMNS, TASK_TABLES, TaskRow, task_row
from threescore.history.store.database import Store
from threescore.scoring.prompt.rules import BANDS

MOST_WORDS = 8
_BEYOND_ASCII = "length < length(CAST(text AS BLOB))"
# Looking up a period's prompts is quicker than reading them all, but slower than that for the whole history.
_TASK_BY_TASK = "EXISTS (SELECT 1 FROM prompts WHERE session = tasks.session AND task = number AND {})"
_IN_ONE_SCAN = "(session << 32 | number) IN (SELECT session << 32 | task FROM prompts WHERE {})"


class SearchOption(NamedTuple):
    label: str
    sql: str


ORDERS = {
    "newest": SearchOption("Newest first", "started DESC"),
    "oldest": SearchOption("Oldest first", "started"),
    "lowest": SearchOption("Lowest score", "score NULLS LAST, started DESC"),
    "highest": SearchOption("Highest score", "score DESC, started DESC"),
    "longest": SearchOption("Most asks", "asks DESC, started DESC"),
}
KINDS = {
    "wins": SearchOption("First-try wins", "first_try_win AND NOT open AND NOT undated"),
    "several": SearchOption("More than one ask", "asks > 1"),
    "corrected": SearchOption("With a correction", f"corrections AND {RATED}"),
    "loops": SearchOption("Rework loops", "rework_loop AND NOT open"),
    "corrected-loops": SearchOption("Corrected loops", "rework_loop AND NOT open AND corrections"),
    "conversations": SearchOption(
        "Long conversations", "rework_loop AND NOT (open OR corrections OR unknown_roles)"
    ),
    "open": SearchOption("Still open", "open"),
    "pass": SearchOption("Scored Pass", f"score >= {BANDS['Pass']}"),
    "watch": SearchOption("Scored Watch", f"score >= {BANDS['Watch']} AND score < {BANDS['Pass']}"),
    "risk": SearchOption("Scored Risk", f"score < {BANDS['Watch']}"),
}


@dataclass(frozen=True)
class Search:
    """A task matches if one of its prompts has all the `words`, in any order and any case."""

    words: str = ""
    kind: str | None = None
    order: str = "newest"


class MatchingTurn(NamedTuple):
    turn: int
    text: str


class FoundTask(NamedTuple):
    session: int
    started: int
    row: TaskRow
    match: MatchingTurn | None = None


class FoundTasks(NamedTuple):
    tasks: list[FoundTask]
    total: int


def search_tasks(
    store: Store, filters: Filters, search: Search, *, limit: int, offset: int = 0
) -> FoundTasks:
    condition, values = _where(filters, search)
    # A search can read every prompt, so one pass gives both the count and the page.
    [(total, _), *keys] = store.rows(
        "WITH found AS MATERIALIZED"
        f" (SELECT session, number, started, score, asks FROM tasks WHERE {condition})"
        " SELECT count(*), NULL FROM found UNION ALL SELECT * FROM (SELECT session, number FROM found"
        f" ORDER BY {ORDERS[search.order].sql}, session, number LIMIT ? OFFSET ?)",
        [*values, limit, offset],
    )
    tasks = (task for key in keys if (task := find_task(store, *key)))
    return FoundTasks([task._replace(match=_first_match(store, task, search)) for task in tasks], total)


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
    has_all, patterns = _has_all_words(search)
    if has_all:
        condition += " AND " + (_TASK_BY_TASK if filters.since else _IN_ONE_SCAN).format(has_all)
    return condition, [*values, *patterns]


def _first_match(store: Store, task: FoundTask, search: Search) -> MatchingTurn | None:
    has_all, patterns = _has_all_words(search)
    if not has_all:
        return None
    query = (
        f"SELECT turn, text FROM prompts WHERE session = ? AND task = ? AND {has_all} ORDER BY turn LIMIT 1"
    )
    return next(
        (MatchingTurn(*row) for row in store.rows(query, [task.session, task.row.number, *patterns])), None
    )


def _has_all_words(search: Search) -> tuple[str, list[str]]:
    tests = [_containing(word) for word in search.words.split()[:MOST_WORDS]]
    return " AND ".join(test for test, _ in tests), [pattern for _, patterns in tests for pattern in patterns]


def _containing(word: str) -> tuple[str, list[str]]:
    """LIKE knows the capitals of ASCII alone. GLOB can be told, but is slow to start from a [set]."""
    if word.isascii():
        return r"text LIKE ? ESCAPE '\'", ["%" + re.sub(r"[\\%_]", r"\\\g<0>", word) + "%"]
    rest = "".join(_one_of(_cases_of(character)) for character in word[1:])
    patterns = [f"*{_one_of(first)}{rest}*" for first in _cases_of(word[0])]
    return f"{_BEYOND_ASCII} AND ({' OR '.join(['text GLOB ?'] * len(patterns))})", patterns


def _cases_of(character: str) -> str:
    return "".join(case for case in {character, character.lower(), character.upper()} if len(case) == 1)


def _one_of(characters: str) -> str:
    return f"[{characters}]" if len(characters) > 1 or characters in "*?[" else characters
