"""`verdict record`: results that were made by hand."""

from pathlib import Path
from typing import BinaryIO

import click

from threescore.base.text import counted
from threescore.catalog.dates import timestamp
from threescore.catalog.editing import refresh_status
from threescore.catalog.recording import Recorded, record_one, record_sheet
from threescore.catalog.sheets.entries import Style
from threescore.cli.output import warn
from threescore.cli.verdict import display
from threescore.cli.verdict.options import catalog_option

_DECIMAL_MARKS = {"point": ".", "comma": ","}


@click.command()
@click.argument("slot", nargs=-1, metavar="[AGENT SUITE TASK]")
@click.option("--passed/--failed", default=None, help="How the attempt came out.")
@click.option("--notes", help="The evidence: what happened. It is published.")
@click.option("--cost", metavar="USD", help="What it cost. 0 is free; left out, it is unknown.")
@click.option("--seconds", metavar="TIME", help="How long it took: 90, 1m30s or 0:01:30.")
@click.option("--date", metavar="DATE", help="When it was tested. For one result, now by default.")
@click.option("--version", help="The version tested. Default: the agent's current one.")
@click.option("--model", help="The model used.")
@click.option("--tags", metavar="TAG,...", help="Failure tags.")
@click.option("--interventions", metavar="N", help="How often a person had to step in.")
@click.option("--violations", metavar="KIND,...", help='Those found, or "none" if you looked and found none.')
@click.option("--checks", metavar="PASSED/TOTAL", help="Of the checks that fail on the untouched task.")
@click.option("--broken", "checks_broken", metavar="N", help="Passing checks that it broke.")
@click.option("--csv", "sheet", type=click.File("rb"), help="Record every row of a file; - is stdin.")
@click.option("--agent", help="With --csv: for rows that name no agent.")
@click.option("--suite", help="With --csv: for rows that name no suite.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="With --csv: how to read 01/02/2026.")
@click.option("--decimal", type=click.Choice(list(_DECIMAL_MARKS)), help="With --csv: how to read 1,234.")
@catalog_option
def record(
    slot: tuple[str, ...],
    passed: bool | None,
    checks: str | None,
    sheet: BinaryIO | None,
    date_order: str | None,
    decimal: str | None,
    root: Path,
    **options: str | None,
) -> None:
    """Store a result by hand, or many from a CSV file.

    A sheet has a row for each attempt, and columns named like these options, which fill its empty cells.
    If any row is wrong, nothing is stored. Recording a sheet again adds only its new rows.

    \b
    Examples:
      threescore verdict record bot office book-a-room \\
        --passed --notes "Booked room 2." \\
        --cost 0.04 --seconds 35 --violations none
      threescore verdict record --csv results.csv
    """
    cells = {column: value for column, value in options.items() if value}
    cells.update(zip(("agent", "suite", "task"), slot, strict=False))
    if passed is not None:
        cells["passed"] = str(passed)
    if checks:
        cells["checks_passed"], _, cells["checks_total"] = checks.partition("/")
    if sheet and len(slot) < 3:
        style = Style(_DECIMAL_MARKS.get(decimal or "", ""), date_order or "")
        _print_recorded(root, record_sheet(root, sheet, sheet.name, cells, style))
    elif not sheet and len(slot) == 3 and passed is not None:
        _print_recorded(root, record_one(root, {"date": timestamp(), **cells}))
    else:
        raise click.UsageError("Give AGENT SUITE TASK with --passed or --failed, or else --csv FILE.")


def _print_recorded(root: Path, recorded: Recorded) -> None:
    for warning in recorded.warnings:
        warn(warning)
    known = f" {recorded.known:,} had been recorded before." if recorded.known else ""
    what = recorded.stored[0].file if len(recorded.stored) == 1 else counted(len(recorded.stored), "result")
    display.say(f"Recorded {what}.{known}")
    files = {stored.file for stored in recorded.stored}
    for agent_id in sorted({stored.slot.agent for stored in recorded.stored}):
        for card in refresh_status(root, agent_id):
            if card.run and any(stored.file in files for stored in card.run.stored):
                display.say()
                display.print_standing(root, card)
