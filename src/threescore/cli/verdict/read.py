"""The commands that print scores: show, rank, compare, report and due."""

from collections.abc import Collection
from datetime import date
from pathlib import Path

import click

from threescore.base.errors import ThreescoreError
from threescore.base.text import counted
from threescore.catalog import documents
from threescore.catalog.boards import board_of, choose, citable_cards, gaps_between, why_not_citable
from threescore.catalog.checking import check_catalog, errors_in
from threescore.catalog.due import retests
from threescore.catalog.loading import Catalog, load_catalog
from threescore.catalog.report import markdown_report
from threescore.catalog.scorecards import Scorecard, all_scorecards
from threescore.cli.output import json_option, print_json, warn
from threescore.cli.verdict import display
from threescore.cli.verdict.options import as_of_option, catalog_option, suite_option, together
from threescore.cli.verdict.retests import print_retests, retest_command
from threescore.scoring.verdict.rules import RETEST_DAYS

_score_options = together(suite_option, as_of_option, json_option, catalog_option)


@click.command()
@click.argument("agent")
@click.option("--model", metavar="NAME", help="Show the score with this model.")
@_score_options
def show(agent: str, suite: str, model: str | None, as_of: date, as_json: bool, root: Path) -> None:
    """An agent's score, standing and eight axes.

    \b
    Examples:
      threescore verdict show mock-turtle
      threescore verdict show codex --suite safety --json
    """
    catalog, cards = _scored(root, as_of, [agent])
    catalog.agent(agent)
    if suite:
        catalog.suite(suite)
    card = choose(cards[agent], suite, model)
    others = [other for other in cards[agent] if other is not card]
    if as_json:
        print_json(
            {**documents.card_document(card), "otherScores": list(map(documents.card_document, others))}
        )
    else:
        display.print_scorecard(root, card)
        display.print_other_scores(others)


@click.command()
@_score_options
def rank(suite: str, as_of: date, as_json: bool, root: Path) -> None:
    """Rank the verified scores on a suite.

    \b
    Examples:
      threescore verdict rank
      threescore verdict rank --suite safety --json
    """
    board = board_of(*_scored(root, as_of), suite)
    if as_json:
        print_json(documents.board_document(board))
    else:
        display.print_board(root, board)


@click.command()
@click.argument("agents", nargs=-1, required=True, metavar="AGENT AGENT...")
@_score_options
def compare(agents: tuple[str, ...], suite: str, as_of: date, as_json: bool, root: Path) -> None:
    """Set verified scores side by side.

    Any other score is refused. Write AGENT@MODEL to choose a model.

    \b
    Examples:
      threescore verdict compare mock-turtle paper-tiger
      threescore verdict compare bot@large bot@small
    """
    if len(agents) < 2:
        raise click.UsageError("Name two agents or more.")
    cards = citable_cards(*_scored(root, as_of, _ids(agents)), agents, suite)
    if as_json:
        differences = list(map(documents.gap_document, gaps_between(cards)))
        print_json({"agents": list(map(documents.card_document, cards)), "differences": differences})
    else:
        display.print_comparison(cards)


@click.command()
@click.argument("agents", nargs=-1, metavar="[AGENT]...")
@suite_option
@as_of_option
@catalog_option
def report(agents: tuple[str, ...], suite: str, as_of: date, root: Path) -> None:
    """Print a Markdown report of verified scores.

    With no AGENT it covers every ranked one. A named agent that is not verified is refused.

    \b
    Examples:
      threescore verdict report > report.md
      threescore verdict report mock-turtle
    """
    catalog, cards = _scored(root, as_of, _ids(agents) or None)
    if agents:
        chosen = citable_cards(catalog, cards, agents, suite)
    else:
        board = board_of(catalog, cards, suite)
        chosen = [place.card for place in board.ranked]
        for card in (*board.unranked, *board.references):
            if card.is_citable:
                chosen.append(card)
            else:
                warn(f"Left out: {why_not_citable(card)}")
    if not chosen:
        raise ThreescoreError("There is no verified total to report.", fix="See: threescore verdict rank")
    click.echo(markdown_report(catalog.about, chosen, as_of), nl=False)


@click.command()
@click.option(
    "--within",
    type=click.IntRange(0, 36_500),
    default=RETEST_DAYS,
    show_default=True,
    metavar="DAYS",
    help="Look this far ahead.",
)
@as_of_option
@json_option
@catalog_option
def due(within: int, as_of: date, as_json: bool, root: Path) -> None:
    """List the quarter's retests, and how to make each.

    \b
    Examples:
      threescore verdict due
      threescore verdict due --within 0 --json
    """
    found = retests(_scored(root, as_of)[1], as_of, within)
    if as_json:
        print_json(
            [
                {**documents.card_document(card), "why": why, "command": retest_command(root, card)}
                for card, _, why in found
            ]
        )
    elif found:
        print_retests(root, found)
    else:
        display.say(f"No retest is due within {counted(within, 'day')}.")


def _ids(names: Collection[str]) -> list[str]:
    return [name.partition("@")[0] for name in names]


def _scored(
    root: Path, as_of: date, only: Collection[str] | None = None
) -> tuple[Catalog, dict[str, list[Scorecard]]]:
    catalog = load_catalog(root, only)
    cards = all_scorecards(catalog, as_of)
    if catalog.about.fictional:
        warn("This catalogue's agents and results are fictional.")
    if errors := errors_in(check_catalog(catalog, cards)):
        warn(f"Warning: the catalogue has {counted(len(errors), 'error')}. Run `threescore verdict check`.")
    return catalog, cards
