"""Finds the table in a CSV file: its encoding, its separator, its heading row and its columns."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from threescore.base.errors import ThreescoreError

MAX_BYTES = 50_000_000
_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "windows-1252")
_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 50

# Each column, and its other headings. Case, spaces and punctuation do not matter.
COLUMNS = {
    "agent": ("agentid", "agentname"),
    "suite": ("suitename",),
    "task": ("taskid", "taskname"),
    "passed": ("pass", "passfail", "result", "outcome", "success"),
    "notes": ("note", "evidence", "evidencenotes", "comment", "comments"),
    "cost": ("costusd", "costinusd", "usd", "dollars"),
    "seconds": (
        "secs",
        "times",
        "timesec",
        "timeseconds",
        "durations",
        "durationseconds",
        "time",
        "duration",
    ),
    "minutes": ("mins", "timemin", "timeminutes", "durationmin", "durationminutes"),
    "date": ("testedat", "testedon", "tested", "testdate", "datetested", "timestamp"),
    "version": ("agentversion",),
    "model": (),
    "tags": ("tag", "failuretag", "failuretags"),
    "interventions": ("intervention",),
    "violations": ("violation",),
    "checks_passed": (),
    "checks_total": ("totalchecks",),
    "checks_broken": ("brokenchecks",),
}


class SheetRow(NamedTuple):
    """`overflows` is true of a row with values beyond the last heading, where the cells cannot be trusted."""

    line: int
    cells: dict[str, str]
    overflows: bool = False


class Table(NamedTuple):
    rows: list[SheetRow]
    separator: str
    warnings: list[str]


def read_table(content: bytes, source: str) -> Table:
    warnings: list[str] = []
    text = _decode(content, source, warnings)
    for separator in _SEPARATORS:
        lines = _lines(text, separator, source)
        try:
            heading = next(filter(_is_heading, itertools.islice(lines, _MOST_TITLE_ROWS)), None)
        except ThreescoreError:
            # With the wrong separator, sound quoting looks broken.
            continue
        if heading:
            columns = _columns(heading[1], source, warnings)
            return Table(list(_rows(lines, columns)), separator, warnings)
    raise ThreescoreError(
        f"{source} has no heading row with the columns task and passed.",
        fix="Start it with headings such as: agent,suite,task,passed,notes,cost,seconds,date",
    )


def _decode(content: bytes, source: str, warnings: list[str]) -> str:
    if len(content) > MAX_BYTES:
        raise ThreescoreError(f"{source} is larger than {MAX_BYTES:,} bytes.", fix="Split it.")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise ThreescoreError(f"{source} is a workbook or an archive, not CSV.", fix="Save it as CSV UTF-8.")
    from bs4 import UnicodeDammit

    # Not a statistical detector: on a short sheet those take sound UTF-8 for something else.
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text or decoded.contains_replacement_characters or decoded.original_encoding not in _ENCODINGS:
        raise ThreescoreError(
            f"{source} is not text in an encoding that we know.", fix="Save it as CSV UTF-8."
        )
    if decoded.original_encoding == "windows-1252":
        warnings.append(f"{source} is not UTF-8, so it was read as Windows-1252. Check any accented letters.")
    return text.rstrip("\x1a")


def _lines(text: str, separator: str, source: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, [_plain(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        fix = "Look for a quotation mark that is not closed, or save the file again."
        raise ThreescoreError(f"{source}, line {line}, is not valid CSV: {error}.", fix=fix) from error


def _plain(cell: str) -> str:
    """A cell without padding, or the ="..." that keeps a spreadsheet from converting it."""
    cell = cell.replace("\r\n", "\n").replace("\r", "\n").strip().strip("\ufeff\u200b")
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _column_named(heading: str) -> str:
    key = re.sub(r"[^a-z0-9€£¥]", "", heading[:100].lower())
    return next((name for name, others in COLUMNS.items() if key in (name.replace("_", ""), *others)), "")


def _is_heading(line: tuple[int, list[str]]) -> bool:
    return {"task", "passed"} <= set(map(_column_named, line[1]))


def _columns(headings: list[str], source: str, warnings: list[str]) -> list[str]:
    while not headings[-1]:
        headings.pop()
    columns = [_column_named(heading) for heading in headings]
    for name in COLUMNS:
        if len(same := [each for each, column in zip(headings, columns, strict=True) if column == name]) > 1:
            raise ThreescoreError(
                f"{source} has {len(same)} columns for {name}: {', '.join(same)}.", fix="Rename all but one."
            )
    if ignored := [each for each, column in zip(headings, columns, strict=True) if each and not column]:
        warnings.append(f"Ignored the columns {', '.join(ignored)}. These are read: {', '.join(COLUMNS)}.")
    return columns


def _rows(lines: Iterator[tuple[int, list[str]]], columns: list[str]) -> Iterator[SheetRow]:
    for line, values in lines:
        cells = {column: value for column, value in zip(columns, values, strict=False) if column and value}
        is_comment = bool(values) and values[0].startswith("#") and not any(values[1:])
        repeats_heading = _column_named(cells.get("passed", "")) == "passed" and _is_heading((line, values))
        if cells and not is_comment and not repeats_heading:
            yield SheetRow(line, cells, overflows=any(values[len(columns) :]))
