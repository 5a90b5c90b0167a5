"""Session scores and savings, drawn for the terminal."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from threescore.agents import title_of
from threescore.base.text import counted, one_line
from threescore.base.times import local_time
from threescore.cli.drawing import bar, section
from threescore.cli.output import table
from threescore.history.reports.savings import Saving, Savings
from threescore.history.reports.session_report import SessionReport
from threescore.history.reports.session_summary import SessionSummary
from threescore.history.reports.sessions import SessionRow
from threescore.scoring.notation import compact, duration, number, percent
from threescore.scoring.session import FEWEST_COMMANDS, Family, SessionScore
from threescore.scoring.waste import Waste

PROJECTED = "Projected: what summaries would have saved on the logged output. It is never submitted."
_MOST_PATTERNS = 8
_WIDE = 72
BLANK = Text(" ")


def graded(scored: SessionScore | None, *, projected: bool = False) -> Text:
    if scored is None:
        return Text("unknown: its output is gone", "dim")
    flags = [
        name for name, holds in (("projected", projected), ("limited data", scored.limited_data)) if holds
    ]
    return Text.assemble(
        (f"{scored.grade:<2}", "bold"), f" {scored.score:>3}", (f"  {', '.join(flags)}".rstrip(), "yellow")
    )


def draw_score(scored: SessionScore, width: int, *, projected: bool = False) -> Iterator[RenderableType]:
    yield Text.assemble(("Session score  ", "bold"), graded(scored, projected=projected))
    if projected:
        yield Text(PROJECTED, "dim")
    if scored.limited_data:
        yield Text(f"Limited data: fewer than {FEWEST_COMMANDS} commands, or no output.", "dim")
    wide = width >= _WIDE
    rows = table("", ">Value", *([""] if wide else []), ">Score", ">Weight", ">Points")
    for part in scored.dimensions:
        figures = (number(part.score, 1), number(part.dimension.weight, 2), number(part.points, 1))
        rows.add_row(
            part.dimension.label, number(part.value, 2), *([bar(part.score, 16)] if wide else []), *figures
        )
    totals = scored.totals
    facts = (
        f"{counted(totals.commands, 'command')};"
        f" {totals.saved_tokens:,} of {totals.raw_tokens:,} tokens saved;"
        f" {counted(totals.cache_hits, 'hit')} in {counted(totals.cache_lookups, 'cache lookup')};"
        f" {counted(totals.waste_patterns, 'waste pattern')}."
    )
    ceiling = [Text("With no repeats a session tops out at 75. Never repeat a command for points.", "dim")]
    yield from section("Breakdown", "", rows, BLANK, Text(facts), *([] if totals.cache_hits else ceiling))
    if scored.families:
        yield from section("Families", "", _savings_table("Family", scored.families))


def draw_session(
    session: SessionRow, report: SessionReport, scored: SessionScore, width: int
) -> Iterator[RenderableType]:
    place = [title_of(session.agent), session.repo, local_time(session.started), session.id]
    yield Text(one_line(" · ".join(filter(None, place)), 200), "dim")
    yield from draw_score(scored, width, projected=report.projected)
    yield Text()
    yield _against_shown(report.saved_against_shown, report.shown_tokens)
    if report.unmeasured:
        yield Text(
            f"Left out: {counted(report.unmeasured, 'command')} whose output is not in the log.", "dim"
        )
    for title, aside, scored_ones in (("Waste", "", True), ("Files read again", "outside the score", False)):
        if found := _grouped(one for one in report.waste if one.scored == scored_ones):
            lines = [_pattern(alike) for alike in found[:_MOST_PATTERNS]]
            if len(found) > _MOST_PATTERNS:
                lines.append(Text(f"And {len(found) - _MOST_PATTERNS} more in `threescore web`.", "dim"))
            yield from section(title, aside, *lines)


def _grouped(waste: Iterable[Waste]) -> list[list[Waste]]:
    """Each pattern with its repeats on the same commands, dearest first."""
    groups: dict[tuple[str, ...], list[Waste]] = {}
    for one in waste:
        groups.setdefault((one.kind, *dict.fromkeys(one.commands)), []).append(one)
    return sorted(groups.values(), key=lambda alike: -sum(one.tokens for one in alike))


def _pattern(alike: Sequence[Waste]) -> Text:
    waste, cost = alike[0], f"{compact(sum(one.tokens for one in alike))} tokens"
    seconds = [one.seconds for one in alike if one.seconds is not None]
    if len(seconds) == len(alike):
        cost += f", {duration(sum(seconds))}"
    if len(alike) > 1:
        cost = f"{len(alike)} times: {cost}"
    if not waste.scored:
        return Text.assemble(one_line(waste.commands[0], 160), (f"  {cost}", "dim"))
    commands = "".join(f"\n  $ {one_line(command, 160)}" for command in dict.fromkeys(waste.commands))
    return Text.assemble((waste.title, "yellow"), (f"  {cost}", "dim"), commands, f"\n  {waste.advice}")


def _against_shown(saved: int, shown: int) -> Text:
    change = f"{saved:,} fewer" if saved >= 0 else f"{-saved:,} more"
    return Text(f"By itself the agent would have shown {shown:,} tokens. With summaries: {change}.")


def _savings_table(heading: str, rows: Sequence[Family | Saving]) -> Table:
    made = table(heading, ">Runs", ">Summarised", ">Tokens", ">Saved", ">")
    for row in rows:
        share = percent(row.saved_tokens / row.raw_tokens) if row.raw_tokens else "–"
        counts = (
            f"{row.commands:,}",
            f"{row.summarized:,}",
            compact(row.raw_tokens),
            compact(row.saved_tokens),
        )
        made.add_row(one_line(row.name, 30), *counts, share)
    return made


def draw_savings(savings: Savings, *, projected: bool) -> Iterator[RenderableType]:
    total = savings.total
    title = "Summaries would have saved" if projected else "Summaries saved"
    aside = (
        f"{counted(savings.sessions, 'session')}, {'projected from logs' if projected else 'measured live'}"
    )
    headline = f"{total.saved_tokens:,} of {total.raw_tokens:,} tokens of command output."
    parts = [
        Text(headline),
        Text(f"The hooks can deliver about {savings.deliverable_tokens:,} of them today.")
        if projected
        else _against_shown(savings.saved_against_shown, savings.shown_tokens),
    ]
    if savings.unmeasured_commands:
        parts.append(
            Text(f"Left out: {counted(savings.unmeasured_commands, 'command')} with no logged output.", "dim")
        )
    yield from section(title, aside, *parts, BLANK, _savings_table("Family", [*savings.families, total]))
    yield from section("Most left unsummarised", "", _savings_table("Command", savings.least_summarized))
    if savings.waste:
        lines = [
            Text.assemble(
                f"{row.title}: {row.count:,}, {compact(row.tokens)} tokens", (f"\n  {row.advice}", "dim")
            )
            for row in savings.waste
        ]
        yield from section("Waste", "", *lines)


def draw_recent(
    sessions: Sequence[SessionRow], summaries: Sequence[SessionSummary], width: int
) -> Iterator[RenderableType]:
    if not sessions:
        return
    wide = width >= _WIDE + 20
    rows = table("Last active", *(["Agent", "Repository"] if wide else []), "Id", "Score")
    for session, summary in zip(sessions, summaries, strict=True):
        place = [one_line(title_of(session.agent), 12), one_line(session.repo or "", 16)] if wide else []
        score = graded(summary.scored, projected=summary.projected)
        rows.add_row(
            local_time(session.ended),
            *place,
            one_line(session.id, 80)[: 19 if session.id.startswith("run-") else 13],
            score,
        )
    yield from section("Latest sessions", "`threescore score --session ID` explains one", rows)
