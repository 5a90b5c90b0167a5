"""Turns rows of cells into results. A result typed on the command line is a sheet of one row."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar, cast

import msgspec

from threescore.base.text import one_line
from threescore.catalog.problems import Problem, suggest
from threescore.catalog.records import Checks, Result, Slot, Violation
from threescore.catalog.sheets import cells
from threescore.catalog.sheets.table import SheetRow, Table
from threescore.scoring.verdict.tags import VIOLATIONS, ViolationKind

_REQUIRED = ("agent", "suite", "task", "passed")
_NUMERIC = ("cost", "seconds", "minutes")
_NONE = ("none", "no", "0", "clean")

T = TypeVar("T")


class SheetEntry(NamedTuple):
    """A result that is not tied to a revision yet. `place` is where it was typed."""

    place: str
    slot: Slot
    result: Result


class Style(NamedTuple):
    """How the file writes numbers and dates; empty where that is not known."""

    decimal_mark: str = ""
    date_order: str = ""


def entries_of(
    table: Table, source: str, defaults: Mapping[str, str], chosen: Style, problems: list[Problem]
) -> list[SheetEntry]:
    """`defaults` fill empty cells. Each row gets an id, so that importing it twice stores it once."""
    numbers = [row.cells.get(column, "") for row in table.rows for column in _NUMERIC]
    uses_points = table.separator == "," and not any("," in number for number in numbers)
    style = Style(
        chosen.decimal_mark or cells.decimal_mark_of(numbers) or ("." if uses_points else ""),
        chosen.date_order or cells.date_order_of(row.cells.get("date", "") for row in table.rows),
    )
    entries, seen = [], Counter[str]()
    for row in table.rows:
        filled = row._replace(cells={**defaults, **row.cells})
        if entry := entry_of(filled, f"{source}, line {row.line}", style, problems):
            fingerprint = _fingerprint(entry)
            seen[fingerprint] += 1
            identity = f"sheet-{fingerprint}-{seen[fingerprint]}"
            entries.append(entry._replace(result=msgspec.structs.replace(entry.result, id=identity)))
    return entries


def entry_of(row: SheetRow, place: str, style: Style, problems: list[Problem]) -> SheetEntry | None:
    if row.overflows:
        fix = "Put quotation marks around any value that holds the separator."
        problems.append(Problem(place, "", "This row has more cells than there are headings.", fix))
        return None
    if missing := [column for column in _REQUIRED if column not in row.cells]:
        fix = "Fill it in, or remove the row. --agent and --suite fill those two for every row."
        problems.append(Problem(place, ", ".join(missing), "This is missing.", fix))
        return None
    before = len(problems)
    result = _RowReader(row.cells, place, style, problems).result()
    slot = Slot(row.cells["agent"], row.cells["suite"], row.cells["task"])
    return SheetEntry(place, slot, result) if len(problems) == before else None


class _RowReader:
    """Reads every cell of a row, so that all its faults are reported together."""

    def __init__(self, values: Mapping[str, str], place: str, style: Style, problems: list[Problem]) -> None:
        self.values, self.place, self.style, self.problems = values, place, style, problems

    def result(self) -> Result:
        mark = self.style.decimal_mark
        seconds = self._read("seconds", lambda cell: cells.read_seconds(cell, mark))
        if seconds is None:
            seconds = self._read("minutes", lambda cell: cells.read_seconds(cell, mark, unit=60))
        return Result(
            passed=bool(self._read("passed", cells.read_passed)),
            notes=self.values.get("notes", ""),
            cost_usd=self._read("cost", lambda cell: cells.read_dollars(cell, mark)),
            seconds=seconds,
            tested_at=self._read("date", lambda cell: cells.read_date(cell, self.style.date_order)),
            failure_tags=self._read("tags", _tags) or [],
            revision="",
            agent_version=self.values.get("version", ""),
            model=self.values.get("model", ""),
            checks=self._checks(),
            interventions=self._count("interventions"),
            violations=self._read("violations", _violations),
        )

    def _read(self, column: str, reader: Callable[[str], T]) -> T | None:
        if column not in self.values:
            return None
        try:
            return reader(self.values[column])
        except cells.CellError as error:
            message = f'Cannot read "{one_line(self.values[column], 40)}".'
            self.problems.append(Problem(self.place, column, message, str(error)))
            return None

    def _count(self, column: str) -> int | None:
        return self._read(column, lambda cell: cells.read_count(cell, self.style.decimal_mark))

    def _checks(self) -> Checks | None:
        passed, total, broken = (self._count(f"checks_{part}") for part in ("passed", "total", "broken"))
        if passed is not None and total is not None:
            return Checks(passed=passed, total=total, broken=broken or 0)
        if passed is not None or total is not None or broken:
            fix = "Give both checks_passed and checks_total, or neither."
            self.problems.append(Problem(self.place, "checks", "The count of checks is incomplete.", fix))
        return None


def _tags(cell: str) -> list[str]:
    if cell.lower() in _NONE or cells.is_unknown(cell):
        return []
    return list(dict.fromkeys(re.findall(r"[^\s,;|]+", cell)))


def _violations(cell: str) -> list[Violation] | None:
    if cells.is_unknown(cell):
        return None
    kinds = _tags(cell.lower())
    for kind in kinds:
        if kind not in VIOLATIONS:
            raise cells.CellError(f"Write none, or name them. {suggest(kind, VIOLATIONS, 'violations')}")
    return [Violation(kind=cast("ViolationKind", kind), evidence="See the notes.") for kind in kinds]


def _fingerprint(entry: SheetEntry) -> str:
    """What identifies an attempt. Its notes and tags may be reworded without making it another."""
    result = entry.result
    facts = [result.agent_version, result.model, result.tested_at, result.passed, result.seconds]
    return hashlib.sha256(repr([*msgspec.structs.astuple(entry.slot), *facts]).encode()).hexdigest()[:16]
