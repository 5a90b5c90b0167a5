"""The best finding, for Pulse. It is kept for the day, so that a repeat Pulse replays nothing."""

import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import accumulate
from typing import TYPE_CHECKING

import msgspec

from threescore.history.reports.filters import Filters
from threescore.history.store.database import Store
from threescore.scoring.view import PageLink, Section

if TYPE_CHECKING:
    from threescore.improve.finding import ImproveFinding

_KEPT = "kept top finding"
# It is worked out again once history has grown by this share.
_GROWTH = 0.2
# A replay takes about a second for 10,000 calls, so Pulse's covers only the latest days that have this many.
_MOST_CALLS = 30_000
_NAMES_THINGS = ("standing-rule", "fixed-context")
_FIRST_ADVICE = "Habit"


class _Top(msgspec.Struct):
    """`files` has when each file that the change would edit was last changed. No `kind` is no finding.

    `since` is there if the period's earlier days were not replayed.
    """

    day: str
    calls: float
    files: dict[str, int] = {}
    kind: str = ""
    title: str = ""
    saving: str = ""
    why: str = ""
    since: date | None = None


def with_top_finding(
    sections: Sequence[Section],
    store: Store,
    filters: Filters,
    *,
    with_prompts: bool = True,
    may_wait: bool = True,
) -> list[Section]:
    """Pulse's sections, with the finding before any other advice. Unless we `may_wait`, only a kept one."""
    top = sections and (_kept(store, filters) or (may_wait and _find_top(store, filters)))
    if not (top and top.kind) or (top.kind in _NAMES_THINGS and not with_prompts):
        return list(sections)
    calls = f"the calls since {top.since}" if top.since else "these calls"
    unpriced_note = f"In the prompts since {top.since}." if top.since else ""
    section = Section(
        "Worth changing first",
        f"What a replay of {calls} saves." if top.saving else unpriced_note,
        top.saving,
        text=f"{top.title}{'.' if top.saving else ''} {top.why}",
        command="threescore improve",
        links=[PageLink("See all findings", "/improve")],
        wide=True,
    )
    at = next((at for at, one in enumerate(sections) if one.title.startswith(_FIRST_ADVICE)), len(sections))
    return [*sections[:at], section, *sections[at:]]


def keep_top(
    store: Store, filters: Filters, findings: Sequence["ImproveFinding"], since: date | None = None
) -> _Top:
    top = _Top(date.today().isoformat(), _calls(store, filters))
    for best in findings[:1]:
        files = {edit.file: _changed_at(edit.file) for edit in best.change.edits}
        top = _Top(top.day, top.calls, files, best.kind, best.title, str(best.saving or ""), best.why, since)
    store.db.execute(
        "DELETE FROM meta WHERE name GLOB ? AND NOT instr(value, ?)", (f"{_KEPT} *", f'"{top.day}"')
    )
    store.set_meta(f"{_KEPT} {filters}", msgspec.json.encode(top).decode())
    return top


def drop_top(store: Store) -> None:
    store.db.execute("DELETE FROM meta WHERE name GLOB ?", (f"{_KEPT} *",))


def _find_top(store: Store, filters: Filters) -> _Top:
    from threescore.improve.report import best_findings

    since = _start_of_replay(store, filters)
    return keep_top(
        store, filters, best_findings(store, replace(filters, since=since or filters.since)), since
    )


def _start_of_replay(store: Store, filters: Filters) -> date | None:
    """None if the whole period can be replayed."""
    condition, values = filters.where("usage")
    query = f"SELECT day, total(responses) FROM usage WHERE {condition} GROUP BY day ORDER BY day DESC"
    days = store.rows(query, values)
    for (day, _), calls in zip(days[:-1], accumulate(calls for _, calls in days), strict=False):
        if calls >= _MOST_CALLS:
            return date.fromisoformat(day)
    return None


def _kept(store: Store, filters: Filters) -> _Top | None:
    try:
        top = msgspec.json.decode(store.meta(f"{_KEPT} {filters}") or "", type=_Top)
    except msgspec.DecodeError:
        return None
    is_current = top.day == date.today().isoformat() and _calls(store, filters) <= top.calls * (1 + _GROWTH)
    return top if is_current and all(_changed_at(file) == at for file, at in top.files.items()) else None


def _calls(store: Store, filters: Filters) -> float:
    condition, values = filters.where("usage")
    calls: float = store.value(f"SELECT total(responses) FROM usage WHERE {condition}", values)
    return calls


def _changed_at(file: str) -> int:
    return os.stat(file).st_mtime_ns if os.path.exists(file) else 0
