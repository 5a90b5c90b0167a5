"""Stores results that were made by hand: all of them, or none if any is wrong."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from msgspec.structs import replace

from threescore.base.errors import ThreescoreError
from threescore.catalog.files import encode
from threescore.catalog.loading import Catalog, load_catalog
from threescore.catalog.problems import Problem, refusal
from threescore.catalog.publishing import published_suite
from threescore.catalog.records import Result, Slot, StoredResult
from threescore.catalog.sheets.entries import SheetEntry, Style, entries_of, entry_of
from threescore.catalog.sheets.table import MAX_BYTES, SheetRow, read_table
from threescore.catalog.store import ensure_agent, store_result
from threescore.catalog.validation import result_problems


class Recorded(NamedTuple):
    """`known` counts rows that were stored before."""

    stored: list[StoredResult]
    known: int
    warnings: list[str]


def record_one(root: Path, cells: Mapping[str, str]) -> Recorded:
    problems: list[Problem] = []
    entry = entry_of(SheetRow(1, dict(cells)), "This result", Style(decimal_mark="."), problems)
    return _record(root, [entry] if entry else [], problems, [])


def record_sheet(
    root: Path, file: BinaryIO, source: str, defaults: Mapping[str, str], style: Style
) -> Recorded:
    table = read_table(file.read(MAX_BYTES + 1), source)
    if not table.rows:
        raise ThreescoreError(
            f"{source} has headings but no results.", fix="Check that it is the right sheet."
        )
    problems: list[Problem] = []
    return _record(root, entries_of(table, source, defaults, style, problems), problems, table.warnings)


def _record(
    root: Path, entries: Sequence[SheetEntry], problems: list[Problem], warnings: list[str]
) -> Recorded:
    catalog = load_catalog(root)
    ready = [placed for entry in entries if (placed := _place(catalog, entry, problems))]
    if problems:
        raise refusal(problems, "\n".join([*warnings, "Nothing was recorded."]))
    known = {(each.slot, each.result.id): each for own in catalog.results.values() for each in own}
    for agent_id, version in sorted({(entry.slot.agent, entry.result.agent_version) for entry in ready}):
        ensure_agent(root, agent_id, replace(catalog.agents[agent_id], version=version))
    stored = []
    for place, slot, result in ready:
        if result.id and (earlier := known.get((slot, result.id))):
            if _differs(result, earlier.result):
                warnings.append(
                    f"{place} differs from {earlier.file}, which was kept. Edit that file to correct it."
                )
        elif new := store_result(root, slot, result):
            stored.append(new)
    return Recorded(stored, len(ready) - len(stored), warnings)


def _differs(result: Result, stored: Result) -> bool:
    def comparable(each: Result) -> tuple[object, ...]:
        return each.notes, each.cost_usd, each.checks, each.interventions, each.violations, set(each.tags)

    return comparable(result) != comparable(stored)


def _place(catalog: Catalog, entry: SheetEntry, problems: list[Problem]) -> SheetEntry | None:
    """The entry on its suite's current revision, if it is sound."""
    try:
        agent_id = _as_spelled(entry.slot.agent, {key: agent.name for key, agent in catalog.agents.items()})
        agent = catalog.agent(agent_id)
        name = _as_spelled(entry.slot.suite, {key: each.latest.title for key, each in catalog.suites.items()})
        suite = catalog.suite(name).current or published_suite(catalog.root, name)
        result = replace(
            entry.result, revision=suite.revision, agent_version=entry.result.agent_version or agent.version
        )
        encode(result)
    except ThreescoreError as error:
        problems.append(Problem(entry.place, "", error.cause, error.fix))
        return None
    task_id = _as_spelled(entry.slot.task, dict.fromkeys(suite.tasks_by_id, ""))
    problems += result_problems(entry.place, task_id, result, {suite.revision: suite})
    return SheetEntry(entry.place, Slot(agent_id, name, task_id), result)


def _as_spelled(typed: str, titles: Mapping[str, str]) -> str:
    """The id that `typed` can only mean: spreadsheets capitalise, and people use display names."""
    if typed in titles:
        return typed
    fitting = [key for key, title in titles.items() if typed.lower() in (key.lower(), title.lower())]
    return fitting[0] if len(fitting) == 1 else typed
