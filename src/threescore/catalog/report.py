"""A Markdown report of verified scores, for a decision or a pull request."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from threescore.base.text import counted, printable
from threescore.catalog import explaining
from threescore.catalog.boards import gaps_between
from threescore.catalog.records import About
from threescore.catalog.runs import SuiteRun
from threescore.catalog.scorecards import Scorecard
from threescore.scoring import notation
from threescore.scoring.verdict.intervals import CONFIDENCE_PERCENT
from threescore.scoring.verdict.rules import RULES_VERSION


def markdown_report(about: About, cards: Sequence[Scorecard], as_of: date) -> str:
    """`cards` are citable, and on one suite revision."""
    best_first = sorted(cards, key=lambda card: (card.agent.reference, -card.contender.total))
    real = [card for card in best_first if not card.agent.reference]
    runs = [card.run for card in best_first if card.run]
    suite = runs[0].suite
    blocks = [
        f"# {_text(about.title)}: {_text(suite.title)}",
        "**Every agent and result here is fictional.**" if about.fictional else "",
        f"As of {notation.day(as_of)}, on revision {_text(suite.revision)} of the suite, "
        f"published {notation.day(suite.published_on)}, by version {RULES_VERSION} of the rules. "
        f"The scores speak for its {counted(len(suite.tasks), 'task')} alone.",
        _summary("Agent", real),
        "\n".join(
            f"- {_text(explaining.gap_text(gap))}" for pair in pairwise(real) for gap in gaps_between(pair)
        ),
        _summary("Reference agent, not ranked", best_first[len(real) :]),
        *(block for card, run in zip(best_first, runs, strict=True) for block in _section(card, run)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _summary(heading: str, cards: Sequence[Scorecard]) -> str:
    if not cards:
        return ""
    return _table(
        [
            heading,
            "Model",
            "Score",
            f"{CONFIDENCE_PERCENT}% interval",
            "Tier",
            "Cost an attempt",
            "Time an attempt",
        ],
        [
            [
                explaining.full_name(card),
                card.model or "not stated",
                explaining.total_text(card),
                explaining.interval_text(card.interval),
                explaining.tier_name(card) + (", with a critical violation" if card.critical else ""),
                notation.dollars(run.mean_cost),
                notation.duration(run.mean_seconds),
            ]
            for card in cards
            if (run := card.run)
        ],
    )


def _section(card: Scorecard, run: SuiteRun) -> Iterator[str]:
    yield f"## {_text(explaining.full_name(card))}"
    yield _text(f"Scored {explaining.total_text(card)} of 100: {explaining.tested_text(card)}.")
    if card.agent.sponsored_by:
        yield _text(f"Sponsored test: paid for by {card.agent.sponsored_by}.")
    yield from map(
        _text,
        [explaining.critical_note(card), *map(explaining.critical_source, card.critical_runs), *run.caveats],
    )
    yield _table(
        ["Axis", "Points", "Source", "Basis"],
        [
            [
                score.axis.label,
                f"{explaining.points_text(card, score)} / {score.axis.cap}",
                score.source,
                explaining.axis_basis(card, score),
            ]
            for score in card.verdict.axes.values()
        ],
    )
    if run.failure_tags:
        yield _text(f"Failure tags: {explaining.tags_text(run)}.")


def _table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *([_text(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _text(text: str) -> str:
    """Text that Markdown will not take for markup, a link or the end of a cell."""
    escaped = re.sub(r"[\\`*_\[\]|#~]", r"\\\g<0>", " ".join(printable(text).split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
