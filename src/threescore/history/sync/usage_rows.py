"""The rows that say what a session used, and why. They hold tokens, so a new price needs no new rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from threescore.agents.reading.events import Event, Response
from threescore.history.calls import billed, model_call, price_key, responses_in, subagent_of
from threescore.history.store.price_list import PriceKey
from threescore.history.store.spend import StoredRebuilds, encode_spend
from threescore.scoring.spend.calls import Billed, Origin, add_billed
from threescore.scoring.spend.charges import charge
from threescore.scoring.spend.context import follow_contexts
from threescore.scoring.spend.rebuilds import find_rebuilds

Row = tuple[object, ...]
_SURELY_MORE, _FEW_TOKENS = 10, 20
_BILL = f"agent, repo, repo_name, branch, scripted, account, subagent, {', '.join(PriceKey._fields)}"
USAGE_COLUMNS = {
    "usage": f"session, task, turn, {_BILL}, responses,"
    " input, cache_read, cache_write, cache_write_hour, output, estimated",
    "spend": f"session, {_BILL}, causes, rebuilds, origins",
}


class Stretch(NamedTuple):
    """The events of one turn, or those outside any task. `place` is the columns from agent to scripted."""

    task: int | None
    turn: int | None
    place: Row
    events: Iterable[Event]


def usage_rows(session: int, stretches: list[Stretch], logged: Iterable[Event]) -> dict[str, list[Row]]:
    """`logged` also has the history that the session inherited, which it carries but did not pay for."""
    bills: dict[Row, int] = {}
    bill_of: dict[str, int] = {}
    alike: defaultdict[tuple[Row, Row, bool, bool], list[Response]] = defaultdict(list)
    responses = responses_in(logged)
    after_uncounted, undercounted = _after_uncounted_compactions(responses), _undercounted(responses)
    for task, turn, place, events in stretches:
        for event in events:
            if type(event) is Response:
                bill = (*place, event.account, subagent_of(event), *price_key(event))
                bill_of[event.id] = bills.setdefault(bill, len(bills))
                alike[(task, turn), bill, event.input is None, event.output is None].append(event)
                # A row of no responses, for tokens that were spent but not counted.
                if event.id in after_uncounted or event.id in undercounted:
                    alike.setdefault(((task, turn), bill, event.id in after_uncounted, True), [])
    spend = _spend(responses, bill_of) if bills else ()
    columns = list(bills)
    return {
        "usage": [
            (session, *turn, *bill, *_sums(group, no_input, no_output))
            for (turn, bill, no_input, no_output), group in alike.items()
        ],
        "spend": [(session, *columns[bill], *blobs) for bill, blobs in spend],
    }


def _after_uncounted_compactions(responses: list[Response]) -> set[str]:
    """The first call after each compaction whose own call is not in the log, which makes the bill a floor.

    An agent can log that call late, and as one sum for several.
    """
    counted_until = max((one.at for one in responses if one.side == "compaction"), default=0)
    last_at: dict[str, int] = {}
    ids = set()
    for one in responses:
        if one.reset == "compaction" and last_at.get(one.context, 0) > counted_until:
            ids.add(one.id)
        if not one.side:
            last_at[one.context] = one.at
    return ids


def _undercounted(responses: list[Response]) -> set[str]:
    """The calls that wrote far more than their count says, since the log kept the count from their start."""
    last: dict[str, Response] = {}
    ids = set()
    for one in responses:
        if one.entered is not None:
            written = sum([piece.tokens for piece in one.entered if piece.cause == "replies"])
            before = last.get(one.context)
            if before and not one.reset and written > _SURELY_MORE * max(before.output or 0, _FEW_TOKENS):
                ids.add(before.id)
            last[one.context] = one
    return ids


def _sums(group: list[Response], no_input: bool, no_output: bool) -> Row:
    uncached, read, written, for_an_hour, output = add_billed(map(billed, group))
    return (
        len(group),
        *((None, None, None) if no_input else (uncached, read, written + for_an_hour)),
        for_an_hour,
        None if no_output else output,
        any(one.estimated for one in group),
    )


def _spend(responses: list[Response], bill_of: dict[str, int]) -> Iterator[tuple[int, Iterable[bytes]]]:
    calls = list(map(model_call, responses))
    bills = [bill_of.get(one.id) for one in responses]
    steps = follow_contexts(calls)
    lost: defaultdict[int | None, defaultdict[str, list[Billed]]] = defaultdict(lambda: defaultdict(list))
    for bill, rebuild in zip(bills, find_rebuilds(calls, steps), strict=True):
        if rebuild:
            lost[bill][rebuild.cause].append(rebuild.lost)
    for bill, origins in charge(calls, steps, bills).items():
        rebuilds = [StoredRebuilds(cause, len(each), add_billed(each)) for cause, each in lost[bill].items()]
        yield bill, map(encode_spend, (_by_cause(origins), rebuilds, list(origins.items())))


def _by_cause(origins: dict[Origin, Billed]) -> list[tuple[Origin, Billed]]:
    """What is unexplained keeps its reason."""
    parts: defaultdict[tuple[str, str], list[Billed]] = defaultdict(list)
    for (cause, tool, _), tokens in origins.items():
        parts[cause, tool if cause == "unexplained" else ""].append(tokens)
    return [(Origin(*cause), add_billed(tokens)) for cause, tokens in parts.items()]
