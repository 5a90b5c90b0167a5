"""Agents by category."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from threescore.catalog.scorecards import Scorecard


class AgentCategory(NamedTuple):
    """`slug` can name a file, and stays the same from build to build."""

    name: str
    slug: str
    cards: list[Scorecard]


def categories_of(cards: Iterable[Scorecard]) -> list[AgentCategory]:
    """By name. Spellings that differ only in case or spacing are one category."""
    groups = defaultdict(list)
    for card in cards:
        if card.agent.category.strip() and not card.agent.reference:
            groups[" ".join(card.agent.category.casefold().split())].append(card)
    return [
        AgentCategory(own[0].agent.category.strip(), _slug(key), own) for key, own in sorted(groups.items())
    ]


def _slug(name: str) -> str:
    """Where a name is more than plain words, as C++ is, a digest keeps it apart from C#."""
    words = re.findall(r"[a-z0-9]+", name[:60])
    is_plain = " ".join(words) == name
    return "-".join(words if is_plain else [*words, hashlib.sha256(ascii(name).encode()).hexdigest()[:6]])
