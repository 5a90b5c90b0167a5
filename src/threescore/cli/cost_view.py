"""The bill, drawn for the terminal."""

from collections import Counter
from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from threescore.base.text import counted, one_line
from threescore.cli.drawing import bar, section
from threescore.cli.output import table
from threescore.history.reports.cost import Cost, CostGroup
from threescore.history.reports.cost_groups import PERIODS, distinct_endings
from threescore.history.reports.cost_report import CostReport
from threescore.history.reports.cost_words import caveats, share_of
from threescore.history.reports.spend import NO_FILE, ORIGIN_GROUPINGS
from threescore.scoring.notation import compact, dollars, percent
from threescore.scoring.spend.calls import REBUILD_CAUSES

WIDE = 78
_MOST_ROWS = 40
_SHORTEST_ID = 8
_BAR = 12
_CAUSE = 13


def draw_cost(report: CostReport, title: str, width: int) -> Iterator[RenderableType]:
    yield Text(f"{title}\n", "bold")
    yield cost_table(report, width)
    if report.rebuilds:
        yield from section(
            "Rebuilt caches", "paid on top of a warm cache; part of the above", _rebuilds(report)
        )
    yield from draw_unexplained(report)
    yield Text()
    if report.rework.tokens.total:
        yield Text(f"Corrections took {compact(report.rework.tokens.total)} tokens, {report.rework.price}.")
    if report.by == "session":
        yield Text("`threescore cost --session ID` says why one cost what it did.")
    yield from draw_caveats(report)


def cost_table(report: CostReport, width: int) -> Table:
    by, rows = report.by, report.rows
    as_shares = by in (*ORIGIN_GROUPINGS, "kind")
    if width < WIDE:
        columns, taken = [">Share" if as_shares else ">Tokens"], 24
    elif as_shares:
        columns, taken = ["", ">Share"], 22 + _BAR
    else:
        columns, taken = [">Input", ">Cache read", ">Cache write", ">Output"], 54
    made = table(by.capitalize(), *columns, ">Cost")

    def figures(row: Cost) -> list[str | Text]:
        if not as_shares:
            return [*map(compact, row.tokens.counts if width >= WIDE else [row.tokens.total]), row.price]
        part = share_of(row.known_cost_usd, report.total)
        drawn = [Text() if row is report.total else bar(100 * (part or 0), _BAR)] if width >= WIDE else []
        return [*drawn, "" if row is report.total else percent(part), row.price]

    if by == "cause":
        rows = [row for row in rows if row.tokens.total or row.is_floor]
    shown = rows[-_MOST_ROWS:] if by in PERIODS else rows[:_MOST_ROWS]
    hidden = len(rows) - len(shown)
    if hidden and by in PERIODS:
        made.add_row(f"{counted(hidden, f'earlier {by}')} in --csv", style="dim")
    for row, label in zip(shown, _labels(by, shown, rows), strict=True):
        if by == "cause":
            about = (
                shortened(row.detail or "", width - taken - _CAUSE, keep_end=False) if width >= WIDE else ""
            )
            made.add_row(Text.assemble(f"{label:<{_CAUSE}}", (about, "dim")), *figures(row))
        else:
            made.add_row(shortened(label, width - taken, keep_end=by in ("file", "repo")), *figures(row))
    if hidden and by not in PERIODS:
        made.add_row(f"{counted(hidden, 'more row')} in --csv", style="dim")
    made.add_row("Total", *figures(report.total), style="bold")
    return made


def draw_unexplained(report: CostReport) -> Iterator[RenderableType]:
    if report.unexplained:
        reasons = table("", ">")
        reasons.show_header = False
        for row in report.unexplained:
            reasons.add_row(row.detail, row.price)
        yield from section("Unexplained", "", reasons)


def draw_caveats(report: CostReport) -> Iterator[Text]:
    return (Text(caveat, "dim") for caveat in caveats(report))


def shortened(label: str, width: int, *, keep_end: bool) -> str:
    width = max(width, 12)
    return one_line(f"…{label[1 - width :]}" if keep_end and len(label) > width else label, width)


def _rebuilds(report: CostReport) -> Table:
    made = table("", ">", ">", ">")
    made.show_header = False
    for one in report.rebuilds:
        extra = one.extra_usd if report.total.known_cost_usd else None
        part = percent(share_of(one.extra_usd, report.total))
        made.add_row(REBUILD_CAUSES[one.cause].capitalize(), counted(one.count, "time"), part, dollars(extra))
    return made


def _labels(by: str, shown: list[CostGroup], rows: list[CostGroup]) -> list[str]:
    names = [row.name or "unknown" for row in shown]
    details = [row.detail or "" for row in shown]
    if by == "file":
        endings = distinct_endings(names, fewest=2)
        return ["Everything that is no file" if name == NO_FILE else endings[name] for name in names]
    if by in ("session", "task"):
        ids = _short_ids({(row.name or "").partition("#")[0] for row in rows})
        numbered = (name.partition("#") for name in names)
        names = [f"{ids[id]}{mark}{task}" for id, mark, task in numbered]
        return [f"{name} {detail or '(no task)'}" for name, detail in zip(names, details, strict=True)]
    forms = {
        "kind": "{1}",
        "tool": "{1}",
        "branch": "{1}: {0}",
        "account": "{0} ({1})",
    }
    return [
        forms.get(by, "{0}").format(name, detail) if detail else name
        for name, detail in zip(names, details, strict=True)
    ]


def _short_ids(ids: set[str]) -> dict[str, str]:
    """The start of each id, long enough for `--session`."""
    lengths = {id: range(_SHORTEST_ID, len(id)) for id in ids}
    starts = Counter(id[:length] for id in ids for length in range(_SHORTEST_ID, len(id) + 1))
    return {id: next((id[:n] for n in lengths[id] if starts[id[:n]] == 1), id) for id in ids}
