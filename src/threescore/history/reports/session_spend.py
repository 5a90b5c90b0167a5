"""A session call by call: what each cost, what its context held, and where a cache was rebuilt."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec

from threescore.agents.reading.events import ContextReset, Event, Response
from threescore.history.calls import model_call, price_key, responses_in, subagent_of
from threescore.history.store.chunks import all_events, load_families, share_out
from threescore.history.store.database import Store
from threescore.history.store.price_list import Price, PriceKey
from threescore.history.store.prices import session_prices
from threescore.history.timeline import lay_out
from threescore.scoring.spend.calls import ModelCall, Sized, TokenRates
from threescore.scoring.spend.context import follow_contexts, held_by_cause
from threescore.scoring.spend.rebuilds import CacheRebuild, find_rebuilds


class TurnStart(msgspec.Struct, frozen=True):
    """A prompt. `task` and `turn` count from 1, as in the tables."""

    task: int
    turn: int
    at: int
    text: str
    repo: str | None
    branch: str | None


class PricedCall(msgspec.Struct):
    """`held` is the context's tokens by cause, and `added` what this call was the first to be sent.

    `rates` is None for a model with no price, and `turn` for work outside any task.
    """

    response: Response
    call: ModelCall
    turn: TurnStart | None
    rates: TokenRates | None
    floor: bool
    held: dict[str, float]
    added: Sequence[Sized]
    rebuild: CacheRebuild | None

    @property
    def in_main_context(self) -> bool:
        return not (subagent_of(self.response) or self.call.outside) and self.call.tokens.context > 0

    @property
    def context_tokens(self) -> int | None:
        return None if self.response.input is None else round(self.call.tokens.context)

    @property
    def known_cost_usd(self) -> float:
        return self.call.tokens.dollars(self.rates) if self.rates else 0

    @property
    def cost_usd(self) -> float | None:
        counted = self.response.input is not None and self.response.output is not None
        return self.known_cost_usd if counted and self.rates and not self.floor else None

    @property
    def rebuild_usd(self) -> float | None:
        return self.rebuild.extra_dollars(self.rates) if self.rebuild and self.rates else None


class SessionSpend(msgspec.Struct):
    """All in order of time. The calls are those that the session paid for, its subagents' included."""

    key: int
    calls: list[PricedCall]
    turns: list[TurnStart]
    resets: list[ContextReset]


def session_spend(store: Store, key: int) -> SessionSpend:
    return next(session_spends(store, [key]), SessionSpend(key, [], [], []))


def session_spends(store: Store, keys: Iterable[int]) -> Iterator[SessionSpend]:
    """In no set order, so that sessions which share history are read together."""
    wanted = set(keys)
    for family in load_families(store, wanted):
        logged = {session.key: all_events(session) for session in family}
        for key, events in share_out(family, logged).items():
            if key in wanted:
                yield _spend(key, events, logged[key].values(), session_prices(store, key))


def _spend(
    key: int, own: list[Event], logged: Iterable[Event], prices: dict[PriceKey, Price]
) -> SessionSpend:
    timeline = lay_out(own)
    turns = []
    turn_of: dict[str, TurnStart | None] = dict.fromkeys(event.id for event in timeline.outside_tasks)
    for number, (task, by_turn) in enumerate(zip(timeline.tasks, timeline.turn_events, strict=True), 1):
        for place, (turn, events) in enumerate(zip(task.turns, by_turn, strict=True), 1):
            turns.append(TurnStart(number, place, turn.at, turn.text, turn.repo, turn.branch))
            turn_of |= dict.fromkeys((event.id for event in events), turns[-1])
    responses = responses_in(logged)
    calls = list(map(model_call, responses))
    steps = follow_contexts(calls)
    priced = []
    for response, call, step, held, rebuild in zip(
        responses, calls, steps, held_by_cause(calls, steps), find_rebuilds(calls, steps), strict=True
    ):
        if response.id in turn_of:
            rates, floor = prices.get(price_key(response), (None, False))
            added = [(origin, size) for _, origin, size in step.added] if step else []
            priced.append(
                PricedCall(response, call, turn_of[response.id], rates, floor, held, added, rebuild)
            )
    return SessionSpend(key, priced, turns, [event for event in own if type(event) is ContextReset])
