"""What summaries saved over many sessions, or would have saved."""

from collections.abc import Iterable

import msgspec

from threescore.history.reports.session_summary import CommandTotals, SessionSummary, WasteTotal
from threescore.scoring.waste import PATTERNS

_HEAVIEST_PROGRAMS = 10


class Saving(msgspec.Struct, rename="camel"):
    name: str
    commands: int
    summarized: int
    raw_tokens: int
    saved_tokens: int


class WasteRow(msgspec.Struct, rename="camel"):
    kind: str
    title: str
    advice: str
    count: int
    tokens: int


class Savings(msgspec.Struct, rename="camel"):
    """`least_summarized` are the programs with the most tokens left after summarising."""

    sessions: int
    total: Saving
    shown_tokens: int
    saved_against_shown: int
    deliverable_tokens: int
    unmeasured_commands: int
    families: list[Saving]
    least_summarized: list[Saving]
    waste: list[WasteRow]


def add_up_savings(summaries: Iterable[SessionSummary]) -> Savings:
    every = list(summaries)
    total, families, programs = CommandTotals(), dict[str, CommandTotals](), dict[str, CommandTotals]()
    waste: dict[str, WasteTotal] = {}
    for summary in every:
        for name, *figures in summary.families:
            families.setdefault(name, CommandTotals()).add(*figures)
            total.add(*figures)
        for name, usage in summary.programs.items():
            programs.setdefault(name, CommandTotals()).add(*msgspec.structs.astuple(usage))
        for kind, found in summary.waste.items():
            so_far = waste.get(kind, WasteTotal())
            waste[kind] = WasteTotal(so_far.count + found.count, so_far.tokens + found.tokens)
    by_tokens_left = sorted(_rows(programs), key=lambda row: row.saved_tokens - row.raw_tokens)
    return Savings(
        sessions=sum(summary.known for summary in every),
        total=Saving("all", *msgspec.structs.astuple(total)),
        shown_tokens=sum(summary.shown_tokens for summary in every),
        saved_against_shown=sum(summary.saved_against_shown for summary in every),
        deliverable_tokens=sum(summary.deliverable_tokens for summary in every),
        unmeasured_commands=sum(summary.unmeasured for summary in every),
        families=sorted(_rows(families), key=lambda row: -row.raw_tokens),
        least_summarized=by_tokens_left[:_HEAVIEST_PROGRAMS],
        waste=[
            WasteRow(kind, *PATTERNS[kind], waste[kind].count, waste[kind].tokens)
            for kind in PATTERNS
            if kind in waste
        ],
    )


def _rows(usages: dict[str, CommandTotals]) -> list[Saving]:
    return [Saving(name, *msgspec.structs.astuple(usage)) for name, usage in sorted(usages.items())]
