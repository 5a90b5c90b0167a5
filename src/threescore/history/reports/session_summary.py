"""What lists and totals need of a session's report, small enough to store."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import add

import msgspec

from threescore.base.command_line import read_line
from threescore.base.command_line.steps import is_launcher
from threescore.history.reports.carried_savings import CarriedSaving
from threescore.history.reports.session_report import SessionReport
from threescore.scoring.session import Family, SessionScore, Totals, add_up, score_session

# These prepare or announce the work, so a line is named after one only if it has nothing else.
_SETUP = (
    "cd",
    "pushd",
    "export",
    "unset",
    "set",
    "source",
    ".",
    "sleep",
    "echo",
    "printf",
    "[",
    "test",
    "read",
)
_SUBCOMMAND = re.compile(r"[a-z][a-z:_-]{0,30}")
_RUNNERS = ("run", "exec", "compose", "pr")
_WITH_SUBCOMMANDS = frozenset(
    """bun cargo deno docker dotnet gh git go gradle just kubectl make mise mvn npm pip pnpm poetry uv
    yarn""".split()  # noqa: SIM905
)


class CommandTotals(msgspec.Struct, array_like=True):
    """A kind of command, added up. `saved_tokens` is against the raw output, as the score counts it."""

    commands: int = 0
    summarized: int = 0
    raw_tokens: int = 0
    saved_tokens: int = 0
    shown_tokens: int = 0
    saved_against_shown: int = 0

    def __add__(self, other: "CommandTotals") -> "CommandTotals":
        return CommandTotals(*map(add, msgspec.structs.astuple(self), msgspec.structs.astuple(other)))


class WasteTotal(msgspec.Struct, array_like=True):
    count: int = 0
    tokens: int = 0


class SessionSummary(msgspec.Struct):
    projected: bool
    known: bool
    unmeasured: int
    totals: Totals
    families: list[Family]
    shown_tokens: int
    saved_against_shown: int
    programs: dict[str, CommandTotals]
    waste: dict[str, WasteTotal]
    undeliverable_tokens: int = 0
    by_family: dict[str, CommandTotals] = {}
    fetched_back: list[int] = []  # The tokens, for each command whose raw output was asked for.
    carried: Sequence[CarriedSaving] = ()

    @property
    def deliverable_tokens(self) -> int:
        """The part of `saved_against_shown` that the hooks can deliver today. For a live session, all."""
        return self.saved_against_shown - self.undeliverable_tokens

    @property
    def scored(self) -> SessionScore | None:
        return score_session(self.totals, self.families) if self.known else None


def summary_of(report: SessionReport, carried: Sequence[CarriedSaving] = ()) -> SessionSummary:
    programs = [program_of(record.command) for record in report.records]
    waste: dict[str, WasteTotal] = {}
    for found in report.waste:
        total = waste.setdefault(found.kind, WasteTotal())
        total.count, total.tokens = total.count + 1, total.tokens + found.tokens
    totals, families = add_up(report.figures)
    return SessionSummary(
        report.projected,
        report.scored is not None,
        report.unmeasured,
        totals,
        families,
        report.shown_tokens,
        report.saved_against_shown,
        totals_by_name(zip(programs, _each_command(report), strict=True)),
        waste,
        report.undeliverable_tokens,
        family_totals(report),
        [one.fetched_back_tokens for one in report.figures if one.fetched_back_tokens],
        carried,
    )


def family_totals(report: SessionReport) -> dict[str, CommandTotals]:
    return totals_by_name(zip((one.family for one in report.figures), _each_command(report), strict=True))


def totals_by_name(named: Iterable[tuple[str, CommandTotals]]) -> dict[str, CommandTotals]:
    """Those that showed the model most come first."""
    totals = defaultdict[str, CommandTotals](CommandTotals)
    for name, one in named:
        totals[name] += one
    return dict(sorted(totals.items(), key=lambda item: (-item[1].shown_tokens, item[0])))


def _each_command(report: SessionReport) -> Iterator[CommandTotals]:
    for record, one, saved in zip(report.records, report.figures, report.savings, strict=True):
        yield CommandTotals(1, one.summarized, one.raw_tokens, one.saved_tokens, record.shown_tokens, saved)


def program_of(line: str) -> str:
    """What a command is an instance of: `cd web && npm run test -- cart` is `npm run test`."""
    steps = [step for step in read_line(line).steps if step.program]
    if not steps:
        return ""
    step = min(steps, key=lambda step: (step.captured, step.piped, step.program in _SETUP))
    words = [*filter(is_launcher, step.wrappers[-1:]), step.program[:40]]
    for word in step.arguments[:3] if step.program in _WITH_SUBCOMMANDS else ():
        if not _SUBCOMMAND.fullmatch(word):
            break
        words.append(word)
        if word not in _RUNNERS:
            break
    return " ".join(words)
