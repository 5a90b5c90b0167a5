"""Scores in the terminal."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from shlex import quote

from rich.table import Table
from rich.text import Text

from threescore.base.text import counted, one_line, printable
from threescore.catalog import explaining
from threescore.catalog.boards import Board, gaps_between
from threescore.catalog.editing import refresh_status
from threescore.catalog.problems import Problem
from threescore.catalog.runs import SuiteRun
from threescore.catalog.scorecards import Scorecard
from threescore.cli.output import console, table
from threescore.cli.verdict.options import default_catalog
from threescore.scoring import notation
from threescore.scoring.rounding import round_half_up
from threescore.scoring.verdict.intervals import CONFIDENCE_PERCENT
from threescore.scoring.verdict.rules import AXES, Status

_STATUS_STYLES: dict[Status, str] = {"verified": "green", "needs-retest": "red", "provisional": "yellow"}
_BAR_WIDTH = 12
_NAME_WIDTH = 80
# From here there is room for each axis's basis beside it.
_WIDE = 100


def say(text: str = "", style: str = "") -> None:
    console().print(Text(printable(text), style))


def say_command(root: Path, arguments: str, group: str = "verdict") -> None:
    """Print a command on one line, however narrow the terminal, so that it can be copied."""
    console().print(Text(printable(f"  {command_line(root, arguments, group)}"), "cyan"), soft_wrap=True)


def command_line(root: Path, arguments: str, group: str) -> str:
    catalog = "" if root == default_catalog() else f" --catalog {quote(str(root))}"
    return f"threescore {group} {arguments}{catalog}"


def print_outcome(root: Path, agent_id: str, suite_name: str) -> None:
    """Settle the agent's standing, and print its newest score on a suite."""
    runs = [
        (card.run, card)
        for card in refresh_status(root, agent_id)
        if card.run and card.suite_name == suite_name
    ]
    if runs:
        print_scorecard(root, max(runs, key=lambda pair: (pair[0].last_moment, pair[0].round))[1])


def print_scorecard(root: Path, card: Scorecard) -> None:
    console().print(named(card))
    suite = f"Suite {card.run.suite.name} ({card.run.suite.revision})" if card.run else "No suite"
    say(f"{suite}, {explaining.tested_text(card)}", "dim")
    if card.critical:
        say(f"\n{explaining.critical_note(card)}", "red")
        say("\n".join(map(explaining.critical_source, card.critical_runs)))
    say()
    console().print(_headline(card))
    if card.verdict.tier and explaining.tier_meaning(card) != card.verdict.tier.meaning:
        say(explaining.tier_meaning(card), "dim")
    say()
    _print_axes(card)
    if notes := _notes(card):
        say()
        say("\n".join(notes))
    if steps := explaining.next_steps(card):
        say("\nStill to do", "bold")
        for what, arguments in steps:
            say(f"{what}:")
            say_command(root, arguments)


def print_standing(root: Path, card: Scorecard) -> None:
    """A score in a line or two, after a change."""
    suite = f" on {card.suite_name}" if card.run else ""
    console().print(named(card).append(f" · {explaining.total_text(card)}{suite}"))
    if card.critical:
        say(explaining.critical_note(card), "red")
    for reason in card.standing.reasons:
        say(reason, "dim")
    if card.run and not card.run.untried:
        say("For the breakdown, and anything still to assess:", "dim")
        say_command(root, f"show {card.agent_id} --suite {card.suite_name}")


def print_other_scores(cards: Sequence[Scorecard]) -> None:
    if cards:
        say("\nOther scores", "bold")
        rows = table("Suite", ">Score", "Standing", "Tested")
        for card in cards:
            total, tested = explaining.total_text(card), explaining.tested_text(card)
            standing = card.status_label + (", critical violation" if card.run and card.run.critical else "")
            _add(rows, card.suite_name, total, standing, tested)
        console().print(rows)


def print_board(root: Path, board: Board) -> None:
    if suite := board.suite:
        say(f"{suite.title}: {counted(len(suite.tasks), 'task')}, revision {suite.revision}\n", "bold")
    if board.ranked:
        rows = table(">Rank", ">Score", "Agent")
        for place in board.ranked:
            card = place.card
            rank = Text.assemble(
                (str(place.rank.position), "bold"), (f"\n{place.span}" * bool(place.rank.peers), "dim")
            )
            interval = f"\n{explaining.interval_text(card.interval)}" if card.interval else ""
            score = Text.assemble((explaining.total_text(card), "bold"), (interval, "dim"))
            _add(rows, rank, score, _described(card))
        console().print(rows)
        say(
            f"\nUnder a score is its {CONFIDENCE_PERCENT}% interval. Under a rank is the range that it "
            "could take, where agents cannot be told apart. `verdict show AGENT` has the breakdown.",
            "dim",
        )
    else:
        say(". ".join(explaining.empty_board_text(board)))
    for title, cards in (("Not ranked", board.unranked), ("Reference agents, not ranked", board.references)):
        if cards:
            say(f"\n{title}", "bold")
            rows = table(">Score", "Agent")
            for card in cards:
                why = f"\n{explaining.why_unranked(card)}" if card in board.awaiting else ""
                _add(rows, explaining.total_text(card), _described(card).append(why, "yellow"))
            console().print(rows)
    if board.awaiting:
        say("\nTo give them a total", "bold")
        for arguments in dict.fromkeys(
            step for card in board.awaiting for _, step in explaining.next_steps(card)
        ):
            say_command(root, arguments)


def print_comparison(cards: Sequence[Scorecard]) -> None:
    for number, card in enumerate(cards, 1):
        console().print(Text.assemble(f"{number}  ", named(card)))
        say(f"   {card.suite_name}, {explaining.tested_text(card)}", "dim")
    rows = table("", *(f">{number}" for number in range(1, len(cards) + 1)))
    _add(rows, Text("Score", "bold"), *(Text(explaining.total_text(card), "bold") for card in cards))
    _add(
        rows, f"{CONFIDENCE_PERCENT}% interval", *(explaining.interval_text(card.interval) for card in cards)
    )
    for axis in AXES:
        scores = [(card, card.verdict.axes[axis.key]) for card in cards]
        cells = [
            ("†" if score.source == "assessed" else "") + explaining.points_text(card, score)
            for card, score in scores
        ]
        _add(rows, f"{axis.label} ({axis.cap})", *cells)
    runs = [card.run for card in cards if card.run]
    _add(rows, "Cost an attempt", *(notation.dollars(run.mean_cost) for run in runs))
    _add(rows, "Time an attempt", *(notation.duration(run.mean_seconds) for run in runs))
    say()
    console().print(rows)
    say("† assessed, not measured\n", "dim")
    for gap in gaps_between(cards):
        say(explaining.gap_text(gap))
    for card in cards:
        if note := explaining.critical_note(card):
            say(f"{explaining.short_name(card)}: {note}", "red")


def print_problems(problems: Iterable[Problem]) -> None:
    """Lines are left unwrapped, so that paths and commands can be copied."""
    lines = Text()
    for file, in_file in groupby(problems, key=lambda problem: problem.file):
        lines.append(f"{printable(file)}\n", "bold")
        for problem in in_file:
            lines.append(f"  {problem.severity}", "red" if problem.severity == "error" else "yellow")
            lines.append(printable(f" in {problem.field}: " if problem.field else ": "))
            lines.append(printable(f"{problem.message}\n    {problem.fix}\n"))
    console().print(lines, soft_wrap=True)


def named(card: Scorecard) -> Text:
    """The agent's name, never without its standing and labels."""
    name = Text(one_line(card.agent.name, _NAME_WIDTH) or card.agent_id, "bold")
    status = Text(card.status_label, _STATUS_STYLES[card.status])
    return Text(" · ").join([name, status, *map(Text, explaining.labels(card))])


def _described(card: Scorecard) -> Text:
    lines = named(card).append("\n")
    if card.verdict.tier:
        lines.append(f"{explaining.tier_name(card)} · ")
    if card.critical:
        lines.append("Critical violation", "red").append(" · ")
    return lines.append(printable(explaining.tested_text(card)), "dim")


def _headline(card: Scorecard) -> Text:
    if card.verdict.tier is None:
        why = "the suite is not complete" if card.run and card.run.untried else "it takes all eight axes"
        return Text(f"No total: {why}.", "bold")
    headline = Text.assemble((f"{explaining.total_text(card)} / 100  {explaining.tier_name(card)}", "bold"))
    if card.interval:
        headline.append(
            f"  {CONFIDENCE_PERCENT}% interval {explaining.interval_text(card.interval, card.star)}", "dim"
        )
    return headline


def _print_axes(card: Scorecard) -> None:
    is_wide = console().width >= _WIDE
    rows = table("Axis", ">Points", ">Of", "", "Source", *(["Basis"] if is_wide else []))
    for column in rows.columns[:5]:
        column.no_wrap = True
    for score in card.verdict.axes.values():
        filled = round_half_up(_BAR_WIDTH * (score.points or 0) / score.axis.cap)
        bar = Text.assemble(("█" * filled, "cyan"), ("·" * (_BAR_WIDTH - filled), "dim"))
        source = Text(score.source, "dim" if score.source == "measured" else "yellow")
        basis = [explaining.axis_basis(card, score)] if is_wide else []
        _add(
            rows,
            score.axis.label,
            explaining.points_text(card, score),
            str(score.axis.cap),
            bar,
            source,
            *basis,
        )
    console().print(rows)
    assessed = [score for score in card.verdict.axes.values() if score.source == "assessed"]
    if assessed and not is_wide:
        say()
        for score in assessed:
            say(f"{score.axis.label}: {explaining.axis_basis(card, score)}", "dim")


def _notes(card: Scorecard) -> list[str]:
    notes = []
    if card.standing.reasons:
        notes.append(f"{card.star} {card.status_label}: {' '.join(card.standing.reasons)}".lstrip())
    if card.standing.due_on:
        tense = "was" if card.standing.overdue else "is"
        notes.append(f"A retest {tense} due by {notation.day(card.standing.due_on)}.")
    if card.status == "verified" and not card.certified:
        notes.append(f"Not certified, which would take: {'; '.join(card.uncertified_for)}.")
    if card.agent.sponsored_by:
        notes.append(f"The test was paid for by {card.agent.sponsored_by}.")
    return notes + (_run_notes(card.run) if card.run else [])


def _run_notes(run: SuiteRun) -> list[str]:
    notes = [f"{run.passes:,} of {counted(len(run.results), 'attempt')} passed."]
    if run.failure_tags:
        notes.append(f"Failure tags: {explaining.tags_text(run)}.")
    if run.faults:
        notes.append(f"{counted(len(run.faults), 'provider or set-up fault')}, kept apart and not scored.")
    return notes + run.caveats


def _add(rows: Table, *cells: str | Text) -> None:
    rows.add_row(*(Text(printable(cell)) if isinstance(cell, str) else cell for cell in cells))
