"""The comparison page's pairs: whether each differs, and the address that shows it. It needs no script."""

import hashlib
from typing import NamedTuple

from threescore.catalog.boards import Board, Gap, gaps_between
from threescore.catalog.files import is_name
from threescore.catalog.scorecards import Scorecard


class ComparedPair(NamedTuple):
    """`columns` are the two agents' places in the table, from 1."""

    anchor: str
    columns: tuple[int, int]
    gap: Gap


def pairs_of(board: Board) -> list[ComparedPair]:
    columns = {place.card: number for number, place in enumerate(board.ranked, 1)}
    return [
        ComparedPair(pair_anchor(gap.leader, gap.other), (columns[gap.leader], columns[gap.other]), gap)
        for gap in gaps_between(list(columns))
    ]


def pair_anchor(one: Scorecard, other: Scorecard) -> str:
    """Made of agents and models, not ranks, so that a link means the same pair after any rebuild."""
    return "~vs~".join(sorted(map(_anchor, (one, other))))


def picker_styles(columns: int) -> str:
    """Hides an agent's column and pairs if it is unticked, or if the address names a pair without it."""
    return "".join(
        f".comparison:has(#pick-{n}:not(:checked)):not(:has(.compared-pair:target)) .pick-{n},\n"
        f".comparison:has(.compared-pair:target:not(.pick-{n})) .pick-{n} {{ display: none; }}\n"
        for n in range(1, columns + 1)
    )


def _anchor(card: Scorecard) -> str:
    if is_name(card.model):
        return f"{card.agent_id}~{card.model}"
    return (
        f"{card.agent_id}~{hashlib.sha256(ascii(card.model).encode()).hexdigest()[:8]}"
        if card.model
        else card.agent_id
    )
