"""The running sums, which change in the same transaction as the sessions behind them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from sqlalchemy import Connection, Executable, Row, Table, bindparam, delete, select

from threescore.scoring.pulse import Tally
from threescore.team.store.database import upsert
from threescore.team.store.tables import TEAM, tallies, weekly_spend

_KEYS_PER_QUERY = 500

# Days that come back from JSON are strings.
_Days = Mapping[Any, Mapping[str, int]]
_Changes = defaultdict[tuple[int, int], Tally]


class SumChanges:
    """Gathers what a transaction adds and takes away, so that each row is written once."""

    def __init__(self) -> None:
        self._tallies: _Changes = defaultdict(Tally)
        self._spend: _Changes = defaultdict(Tally)

    def add(self, person_id: int, days: Mapping[int, Tally], weeks: Mapping[int, Tally]) -> None:
        for day, tally in days.items():
            self._tallies[person_id, day].update(tally)
            self._tallies[TEAM, day].update(tally)
        for monday, tally in weeks.items():
            self._spend[person_id, monday].update(tally)

    def remove(self, person_id: int, days: _Days, weeks: _Days | None) -> None:
        for day, tally in days.items():
            self._tallies[person_id, int(day)].subtract(tally)
            self._tallies[TEAM, int(day)].subtract(tally)
        for monday, tally in (weeks or {}).items():
            self._spend[person_id, int(monday)].subtract(tally)

    def write(self, connection: Connection) -> None:
        _write(connection, tallies, self._tallies)
        _write(connection, weekly_spend, self._spend)


def fetch(
    connection: Connection, query: Executable, keys: Iterable[tuple[int, Any]]
) -> dict[tuple[int, Any], Row[Any]]:
    """The stored row of each two-part key, from a query for `a IN … AND b IN …` that selects the key first.

    Both databases answer that from the key's index. SQLite would scan for `(a, b) IN …`.
    """
    wanted = list(keys)
    found = {}
    for start in range(0, len(wanted), _KEYS_PER_QUERY):
        some = set(wanted[start : start + _KEYS_PER_QUERY])
        rows = connection.execute(query, {"a": list({a for a, _ in some}), "b": list({b for _, b in some})})
        found.update({row[:2]: row for row in rows if row[:2] in some})
    return found


def _write(connection: Connection, table: Table, changes: _Changes) -> None:
    for key, stored in fetch(connection, _rows_of(table), changes).items():
        changes[key].update(stored.counts)
    rows = [{"owner": owner, "day": day, "counts": +tally} for (owner, day), tally in changes.items()]
    if filled := [row for row in rows if row["counts"]]:
        connection.execute(upsert(connection.dialect.name, table), filled)
    if emptied := [row for row in rows if not row["counts"]]:
        same_key = (table.c.owner == bindparam("owner"), table.c.day == bindparam("day"))
        connection.execute(delete(table).where(*same_key), emptied)


@cache
def _rows_of(table: Table) -> Executable:
    return select(table).where(table.c.owner.in_(bindparam("a")), table.c.day.in_(bindparam("b")))
