"""Leaderboards and comparisons. Only verified scores on one suite revision ever meet."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from threescore.base.errors import ThreescoreError, UsageError
from threescore.catalog.loading import Catalog
from threescore.catalog.problems import suggest
from threescore.catalog.records import Suite
from threescore.catalog.scorecards import Scorecard, latest_scores
from threescore.scoring.verdict.intervals import Interval, Rank, difference, is_ahead, rank


@dataclass(frozen=True)
class RankedCard:
    card: Scorecard
    rank: Rank

    @property
    def span(self) -> str:
        """The ranks that the evidence allows: "1", or "2–4"."""
        return "–".join(map(str, sorted({self.rank.best, self.rank.worst})))


@dataclass(frozen=True)
class Board:
    """The latest score of each agent and model on a suite. `unranked` goes by name, never by score.

    `references` only mark the ends of the suite's scale, and take no rank from a real agent.
    """

    suite: Suite | None
    ranked: list[RankedCard]
    unranked: list[Scorecard]
    references: list[Scorecard]

    @property
    def awaiting(self) -> list[Scorecard]:
        """Verified, and kept from the ranking only by an axis that nobody has assessed."""
        return [card for card in self.unranked if card.status == "verified"]


@dataclass(frozen=True)
class Gap:
    """How far `leader` is ahead of `other`, and whether the tasks can tell them apart."""

    leader: Scorecard
    other: Scorecard
    points: int
    interval: Interval | None
    is_clear: bool


def board_of(catalog: Catalog, cards: dict[str, list[Scorecard]], suite_name: str = "") -> Board:
    """The main suite's board, by default, which also lists the agents that were never tested."""
    name = suite_name or catalog.main_suite
    suite = catalog.suite(name).latest if name else None
    names = (name, "") if name == catalog.main_suite else (name,)
    entries = [card for card in latest_scores(cards) if card.suite_name in names]
    entries.sort(key=lambda card: (card.agent_id, card.model))
    by_name = [card for card in entries if not card.agent.reference]
    citable = sorted((card for card in by_name if card.is_citable), key=lambda card: -card.contender.total)
    ranks = rank([card.contender for card in citable])
    ranked = [RankedCard(card, its_rank) for card, its_rank in zip(citable, ranks, strict=True)]
    unranked = [card for card in by_name if not card.is_citable]
    return Board(suite, ranked, unranked, [card for card in entries if card.agent.reference])


def choose(cards: Sequence[Scorecard], suite_name: str = "", model: str | None = None) -> Scorecard:
    """The most prominent of an agent's cards, on a suite and model if these are given."""
    agent_id = cards[0].agent_id
    on_suite = [card for card in cards if suite_name in ("", card.suite_name)]
    if not on_suite:
        raise ThreescoreError(
            f"{agent_id} ({cards[0].status_label}) has no verified score on {suite_name}: no results.",
            fix=f"Test it with `threescore bench run {suite_name}` or `threescore verdict record`.",
        )
    for card in on_suite:
        if model in (None, card.model):
            return card
    models = {card.model for card in on_suite if card.model}
    raise ThreescoreError(
        f"{agent_id} has no score with the model {model}.", suggest(model or "", models, "models")
    )


def citable_cards(
    catalog: Catalog, cards: dict[str, list[Scorecard]], names: Sequence[str], suite_name: str = ""
) -> list[Scorecard]:
    """The verified scores of `names` (AGENT or AGENT@MODEL) on one suite, or a refusal with every reason."""
    wanted = [name.partition("@") for name in names]
    for agent_id, _, _ in wanted:
        catalog.agent(agent_id)
    if suite_name:
        catalog.suite(suite_name)
    suite_name = suite_name or _common_suite(catalog, [cards[agent_id] for agent_id, _, _ in wanted])
    chosen, refusals = [], []
    for agent_id, at, model in wanted:
        own = cards[agent_id]
        card = own[0] if own[0].run is None else choose(own, suite_name, model if at else None)
        if card in chosen:
            raise UsageError(f"{agent_id} is named twice.", fix="To compare models, write AGENT@MODEL.")
        chosen.append(card)
        if not card.is_citable:
            refusals.append(why_not_citable(card))
    if refusals:
        raise ThreescoreError("\n".join(refusals), fix="Only scores that are verified today can be cited.")
    return chosen


def gaps_between(cards: Sequence[Scorecard]) -> list[Gap]:
    best_first = sorted(cards, key=lambda card: -card.contender.total)
    return [
        Gap(
            leader,
            other,
            leader.contender.total - other.contender.total,
            difference(leader.contender, other.contender),
            is_ahead(leader.contender, other.contender),
        )
        for leader, other in combinations(best_first, 2)
    ]


def _common_suite(catalog: Catalog, contenders: list[list[Scorecard]]) -> str:
    """The first suite that all were tested on, in the order of the first one's profile."""
    tested = [[card.suite_name for card in own] for own in contenders if own[0].run]
    shared = [name for name in (tested[0] if tested else []) if all(name in names for names in tested)]
    return shared[0] if shared else catalog.main_suite


def why_not_citable(card: Scorecard) -> str:
    if card.status != "verified":
        return f"{card.agent_id} is not verified ({card.status_label}). {' '.join(card.standing.reasons)}"
    missing = ", ".join(axis.key for axis in card.missing_axes)
    command = f"threescore verdict assess {card.agent_id} {card.missing_axes[0].key} --points N --reason TEXT"
    return f"{card.agent_id} has no total until these axes are assessed: {missing}. Run: {command}"
