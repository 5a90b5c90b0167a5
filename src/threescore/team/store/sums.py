"""The running sums, which change in the same transaction as the sessions behind them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from sqlalchemy import Connection, Executable, Row, Table, bindparam, delete, select

from threescore.scoring.pulse import Tally, add_up
from threescore.team.store.database import upsert
from threescore.team.store.tables import TEAM, tallies, weekly_spend

_KEYS_PER_QUERY = 500

# Days that come back from JSON are strings.
_Days = Mapping[Any, Mapping[str, int]]
_Key = tuple[int, int]
_Changes = defaultdict[_Key, Tally]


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
        _save(connection, tallies, _added_to_stored(connection, tallies, self._tallies))
        own = _added_to_stored(connection, weekly_spend, self._spend)
        _save(connection, weekly_spend, {**own, **self._weeks_of_team(connection, own)})

    def _weeks_of_team(self, connection: Connection, own: Mapping[_Key, Tally]) -> dict[_Key, object]:
        stored = fetch(connection, _rows_of(weekly_spend), {(TEAM, monday) for _, monday in own})
        amounts: _Changes = defaultdict(
            Tally, {key: Tally(row.counts["amounts"]) for key, row in stored.items()}
        )
        spenders = {key: row.counts["spenders"] for key, row in stored.items()}
        for (person_id, monday), change in self._spend.items():
            amounts[TEAM, monday].update(change)
            of_week = spenders.setdefault((TEAM, monday), {})
            for name in change:
                others = set(of_week.pop(name, ())) - {person_id}
                if people := others | {person_id} if name in own[person_id, monday] else others:
                    of_week[name] = sorted(people)
        return {
            key: spenders[key] and {"amounts": +sums, "spenders": spenders[key]}
            for key, sums in amounts.items()
        }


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


def _added_to_stored(connection: Connection, table: Table, changes: _Changes) -> dict[_Key, Tally]:
    stored = fetch(connection, _rows_of(table), changes)
    return {
        key: +add_up([change, stored[key].counts] if key in stored else [change])
        for key, change in changes.items()
    }


def _save(connection: Connection, table: Table, sums: Mapping[_Key, object]) -> None:
    rows = [{"owner": owner, "day": day, "counts": counts} for (owner, day), counts in sums.items()]
    if filled := [row for row in rows if row["counts"]]:
        connection.execute(upsert(connection.dialect.name, table), filled)
    if emptied := [row for row in rows if not row["counts"]]:
        same_key = (table.c.owner == bindparam("owner"), table.c.day == bindparam("day"))
        connection.execute(delete(table).where(*same_key), emptied)


@cache
def _rows_of(table: Table) -> Executable:
    return select(table).where(table.c.owner.in_(bindparam("a")), table.c.day.in_(bindparam("b")))
