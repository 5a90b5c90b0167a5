"""Session scores, drawn for the terminal."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from threescore.agents import title_of
from threescore.base.text import counted, one_line
from threescore.base.times import local_time
from threescore.cli.drawing import bar, section
from threescore.cli.output import table
from threescore.history.reports.cost import Cost
from threescore.history.reports.grade_reading import MEASURES, OUR_CACHE
from threescore.history.reports.savings import Saving, rows_of
from threescore.history.reports.session_report import SessionReport
from threescore.history.reports.session_summary import SessionSummary, family_totals
from threescore.history.reports.sessions import SessionRow
from threescore.scoring.notation import UNKNOWN, compact, duration, number, percent
from threescore.scoring.session import FEWEST_COMMANDS, Family, SessionScore
from threescore.scoring.waste import Waste

PROJECTED = "Projected from the logged output, as if summaries had been on. It is never submitted."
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


def draw_score(
    scored: SessionScore, width: int, reading: Sequence[str] = (MEASURES,), *, projected: bool = False
) -> Iterator[RenderableType]:
    yield Text.assemble(("Session score  ", "bold"), graded(scored, projected=projected))
    yield from map(Text, reading)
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
        f" {percent(scored.dimensions[0].value)} off the raw output, before the agent's own limit;"
        f" {counted(totals.cache_hits, 'hit')} in {counted(totals.cache_lookups, 'cache lookup')};"
        f" {counted(totals.waste_patterns, 'waste pattern')}."
    )
    yield from section("Breakdown", "", rows, BLANK, Text(facts), Text(OUR_CACHE, "dim"))


def draw_raw_families(families: Sequence[Family]) -> Iterator[RenderableType]:
    """For a score from a file, which does not say what the agent would have shown."""
    if families:
        yield from section("Families", "", savings_table("Family", families, "Raw tokens"))


def draw_session(
    session: SessionRow,
    report: SessionReport,
    scored: SessionScore,
    width: int,
    *,
    cost: Cost | None,
    reading: Sequence[str],
    without_copy: Collection[str],
) -> Iterator[RenderableType]:
    place = [title_of(session.agent), session.repo, local_time(session.started), session.id]
    yield Text(one_line(" · ".join(filter(None, place)), 200), "dim")
    why = f"  at list price; `threescore cost --session {_short_id(session)}` says why" if cost else ""
    yield Text.assemble(("Cost  ", "bold"), (_price(cost), "bold cyan"), (why, "dim"))
    yield Text(against_shown(report.saved_against_shown, report.shown_tokens, projected=report.projected))
    yield Text()
    yield from draw_score(scored, width, reading, projected=report.projected)
    if families := rows_of(family_totals(report)):
        yield from section("Families", "", shown_table("Family", families))
    if report.unmeasured or without_copy:
        yield Text()
    if without_copy:
        yield Text(f"No raw copy is left of {counted(len(without_copy), 'command')}.", "dim")
    if report.unmeasured:
        yield Text(
            f"Left out: {counted(report.unmeasured, 'command')} whose output is not in the log.", "dim"
        )
    for title, aside, scored_ones in (("Waste", "", True), ("Files read again", "outside the score", False)):
        if found := _grouped(one for one in report.waste if one.scored == scored_ones):
            lines = [_pattern(alike, without_copy) for alike in found[:_MOST_PATTERNS]]
            if len(found) > _MOST_PATTERNS:
                lines.append(Text(f"And {len(found) - _MOST_PATTERNS} more in `threescore web`.", "dim"))
            yield from section(title, aside, *lines)


def _grouped(waste: Iterable[Waste]) -> list[list[Waste]]:
    """Each pattern with its repeats on the same commands, dearest first."""
    groups: dict[tuple[str, ...], list[Waste]] = {}
    for one in waste:
        groups.setdefault((one.kind, *dict.fromkeys(one.commands)), []).append(one)
    return sorted(groups.values(), key=lambda alike: -sum(one.tokens for one in alike))


def _pattern(alike: Sequence[Waste], without_copy: Collection[str]) -> Text:
    waste, cost = alike[0], f"{compact(sum(one.tokens for one in alike))} tokens"
    seconds = [one.seconds for one in alike if one.seconds is not None]
    if len(seconds) == len(alike):
        cost += f", {duration(sum(seconds))}"
    if len(alike) > 1:
        cost = f"{len(alike)} times: {cost}"
    if not waste.scored:
        return Text.assemble(one_line(waste.commands[0], 160), (f"  {cost}", "dim"))
    if all(id in without_copy for one in alike for id in one.ids):
        cost += ", no raw copy"
    commands = "".join(f"\n  $ {one_line(command, 160)}" for command in dict.fromkeys(waste.commands))
    return Text.assemble((waste.title, "yellow"), (f"  {cost}", "dim"), commands, f"\n  {waste.advice}")


def against_shown(saved: int, shown: int, *, projected: bool) -> str:
    share = f" ({percent(abs(saved) / shown)})" if shown else ""
    did = ("saved " if saved >= 0 else "added ") + f"{abs(saved):,} {'of' if saved >= 0 else 'to'}"
    if projected:
        return f"Summaries would have {did} the {shown:,} tokens that commands showed the model{share}."
    return f"Summaries {did} the {shown:,} tokens that commands would have shown the model{share}."


def shown_table(heading: str, rows: Iterable[Saving]) -> Table:
    figures = (Family(r.name, r.commands, r.summarized, r.shown_tokens, r.saved_against_shown) for r in rows)
    return savings_table(heading, figures, "Shown")


def savings_table(heading: str, rows: Iterable[Family], basis: str) -> Table:
    made = table(heading, ">Runs", ">Summarised", f">{basis}", ">Saved", ">")
    for name, commands, summarized, tokens, saved in rows:
        counts = f"{commands:,}", f"{summarized:,}", compact(tokens), compact(saved)
        made.add_row(one_line(name, 30), *counts, percent(saved / tokens) if tokens else "–")
    return made


def draw_recent(
    sessions: Sequence[SessionRow],
    costs: Mapping[int, Cost],
    summaries: Mapping[int, SessionSummary],
    width: int,
) -> Iterator[RenderableType]:
    """Only the sessions that are in `summaries` get a score."""
    if not sessions:
        return
    wide = width >= _WIDE + (28 if summaries else 0)
    headings = ["Last active", *(["Agent", "Repository"] if wide else []), "Id", ">Cost"]
    rows = table(*headings, *(["Score"] if summaries else []))
    for session in sessions:
        place = [one_line(title_of(session.agent), 12), one_line(session.repo or "", 16)] if wide else []
        summary = summaries.get(session.key)
        score = [graded(summary.scored, projected=summary.projected)] if summary else []
        rows.add_row(
            local_time(session.ended), *place, _short_id(session), _price(costs.get(session.key)), *score
        )
    hint = "`threescore cost --session ID` explains a cost" + (", and `score` a score" if summaries else "")
    yield from section("Latest sessions", hint, rows)


def _short_id(session: SessionRow) -> str:
    return one_line(session.id, 80)[: 19 if session.id.startswith("run-") else 13]


def _price(cost: Cost | None) -> str:
    return cost.price if cost else UNKNOWN
