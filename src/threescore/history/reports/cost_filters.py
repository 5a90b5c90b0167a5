"""The filters that only cost has: they choose calls, where the others choose tasks."""

import json
import os
from dataclasses import dataclass

from threescore.base.errors import UsageError
from threescore.base.text import listed, one_line, well_formed
from threescore.history.reports.filters import Filters
from threescore.history.store.database import Store

_MOST_NAMED = 12


@dataclass(frozen=True)
class CostFilters(Filters):
    """`session` is a session's key. With no `models` or no `accounts`, any will do."""

    models: tuple[str, ...] = ()
    accounts: tuple[str, ...] = ()
    session: int | None = None

    def where(self, table: str) -> tuple[str, list[object]]:
        condition, values = super().where(table)
        if table not in ("usage", "spend"):
            return condition, values
        of_calls, more = call_condition(self, table)
        return f"{condition} AND {of_calls}", values + more


def call_condition(filters: Filters, table: str) -> tuple[str, list[object]]:
    conditions, values = ["TRUE"], list[object]()
    if isinstance(filters, CostFilters):
        for column, names in (("model", filters.models), ("account", filters.accounts)):
            if names:
                conditions.append(f"{table}.{column} IN (SELECT value FROM json_each(?))")
                values.append(json.dumps(names))
        if filters.session is not None:
            conditions.append(f"{table}.session = ?")
            values.append(filters.session)
    return " AND ".join(conditions), values


def models_named(store: Store, given: str | None) -> tuple[str, ...]:
    """The model of that name, or else all with `given` in their names."""
    if not given:
        return ()
    stored = _stored(store, "model")
    return _among(stored, [name for name in stored if name.lower() == given.lower()], given, "model")


def accounts_named(store: Store, given: str | None) -> tuple[str, ...]:
    """The log folder at that path, or else all with `given` in their paths."""
    if not given:
        return ()
    stored = _stored(store, "account")
    same = [name for name in stored if _full(name) == _full(given) or os.path.basename(name) == given]
    return _among(stored, same, given, "account")


def _stored(store: Store, column: str) -> list[str]:
    return store.column(f"SELECT DISTINCT {column} FROM usage WHERE {column} != '' ORDER BY 1")


def _full(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))


def _among(stored: list[str], same: list[str], given: str, what: str) -> tuple[str, ...]:
    found = same or [name for name in stored if given.lower() in name.lower()]
    if not found:
        choices = one_line(listed(stored, _MOST_NAMED), 600)
        raise UsageError(
            f"No stored call has the {what} {well_formed(given)[:80]!r}.",
            fix=f"Choose from: {choices}." if stored else f"Leave out --{what}.",
        )
    return tuple(found)
