"""Rewrites the tables in the manuals of the two scores, from the constants that the scorers use.

    python -m scripts.write_score_tables

A table is found by its first two headings. A test fails while any is stale.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from threescore.scoring import session
from threescore.scoring.prompt.rules import DIMENSIONS
from threescore.web.score_examples import EXAMPLES, points_of, signals_of, worked_example

DOCS = Path(__file__).resolve().parents[1] / "docs"


def tables() -> dict[str, list[str]]:
    """By the manual that holds them."""
    return {"prompt-score.md": _prompt_tables(), "session-score.md": _session_tables()}


def refreshed(manual: str, fresh: Iterable[str]) -> str:
    for table in fresh:
        start = "|".join(table.split("|")[:3]) + "|"
        stale = re.search(rf"^{re.escape(start)}.*\n(?:\|.*\n)+", manual, re.MULTILINE)
        if stale is None:
            raise LookupError(f"No table starts with {start}")
        manual = manual.replace(stale[0], table)
    return manual


def _prompt_tables() -> list[str]:
    def rule(signal: str) -> tuple[str, str, str]:
        return f"`{signal}`", points_of(signal), EXAMPLES[signal]

    shares = [
        ("" if index else f"{dimension.title}, {dimension.weight}%", *rule(signal))
        for name, dimension in DIMENSIONS.items()
        if name != "iteration"
        for index, signal in enumerate(signals_of(name))
    ]
    titles = [dimension.title for dimension in DIMENSIONS.values()]
    worked = [(f"`{ask}`", *score.dimensions, score.score) for ask, score in worked_example()]
    return [
        _table(("Dimension", "Signal", "Points", "Example"), shares),
        _table(("Signal", "Points", "When"), map(rule, signals_of("iteration"))),
        _table(("Asks of one task", *titles, "Score"), worked),
    ]


def _session_tables() -> list[str]:
    dimensions = [(f"`{one.key}`", f"{one.weight:.0%}", one.formula) for one in session.DIMENSIONS]
    lowest_scores, grades = zip(*session.GRADES, strict=True)
    return [
        _table(("Dimension", "Weight", "Value"), dimensions),
        _table(("Grade", *grades), [("From", *lowest_scores)]),
    ]


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return "|" + "".join(" |" if cell == "" else f" {cell} |" for cell in cells) + "\n"

    return line(headings) + "|---" * len(headings) + "|\n" + "".join(map(line, rows))


if __name__ == "__main__":
    for name, fresh in tables().items():
        path = DOCS / name
        path.write_text(refreshed(path.read_text("utf-8"), fresh), "utf-8")
