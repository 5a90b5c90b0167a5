"""What the store holds, at a glance."""

from typing import NamedTuple

from threescore.history.reports.filters import Filters
from threescore.history.store.database import Store

MOST_CHOICES = 200


class FilterChoices(NamedTuple):
    """What there is to filter by, the most recently used first."""

    repos: list[str]
    branches: list[str]
    agents: list[str]


def filter_choices(store: Store, repo: str | None) -> FilterChoices:
    """The branches are those of `repo`, if one is given."""
    return FilterChoices(
        _values_of(store, "repo_name", None),
        _values_of(store, "branch", repo),
        _values_of(store, "agent", None),
    )


def _values_of(store: Store, column: str, repo: str | None) -> list[str]:
    # Sessions without prompts are only in `overviews`, and a session's later places only in `days`.
    tables = [(table, *Filters(repo=repo, scripted=True).where(table)) for table in ("days", "overviews")]
    both = " UNION ALL ".join(
        f"SELECT {column}, day FROM {table} WHERE {where}" for table, where, _ in tables
    )
    return store.column(
        f"SELECT {column} FROM ({both}) WHERE {column} != '' GROUP BY 1 ORDER BY max(day) DESC, 1 LIMIT ?",
        [*(value for _, _, values in tables for value in values), MOST_CHOICES],
    )


def count_sessions(store: Store, filters: Filters) -> int:
    """Of those that `list_sessions` gives."""
    condition, values = filters.where("overviews")
    count: int = store.value(f"SELECT count(*) FROM overviews WHERE commands > 0 AND {condition}", values)
    return count


def is_empty(store: Store) -> bool:
    return not store.value("SELECT 1 FROM overviews")


def edition_of(store: Store) -> str:
    """Changes when there is new activity, when a task closes, and when something is forgotten."""
    [figures] = store.rows(
        "SELECT count(*), total(ended % 1000000007), total(commands + live_commands),"
        " (SELECT count(stale_at) FROM sessions WHERE stale_at IS NOT NULL) FROM overviews"
    )
    return "-".join(f"{int(figure):x}" for figure in figures)
