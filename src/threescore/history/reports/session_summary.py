"""What lists and totals need of a session's report, small enough to store."""

import re

import msgspec

from threescore.base.command_line import read_line
from threescore.base.command_line.steps import is_launcher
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
    """A kind of command, added up."""

    commands: int = 0
    summarized: int = 0
    raw_tokens: int = 0
    saved_tokens: int = 0

    def add(self, commands: int, summarized: int, raw_tokens: int, saved_tokens: int) -> None:
        self.commands += commands
        self.summarized += summarized
        self.raw_tokens += raw_tokens
        self.saved_tokens += saved_tokens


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

    @property
    def deliverable_tokens(self) -> int:
        """The part of `saved_against_shown` that the hooks can deliver today. For a live session, all."""
        return self.saved_against_shown - self.undeliverable_tokens

    @property
    def scored(self) -> SessionScore | None:
        return score_session(self.totals, self.families) if self.known else None


def summary_of(report: SessionReport) -> SessionSummary:
    programs: dict[str, CommandTotals] = {}
    for record, figures in zip(report.records, report.figures, strict=True):
        usage = programs.setdefault(program_of(record.command), CommandTotals())
        usage.add(1, figures.summarized, figures.raw_tokens, figures.saved_tokens)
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
        programs,
        waste,
        report.undeliverable_tokens,
    )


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
