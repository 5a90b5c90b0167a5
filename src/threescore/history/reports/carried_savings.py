"""Bills the tokens that summaries took out as the session's calls would have carried them."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from threescore.agents.reading.events import Command, Event
from threescore.history.calls import model_call, price_key, responses_in, subagent_of
from threescore.history.reports.session_report import SessionReport
from threescore.history.store.price_list import Price, PriceKey
from threescore.scoring.spend.calls import Billed, Origin
from threescore.scoring.spend.charges import charge
from threescore.scoring.spend.context import HEAD, RESULTS, follow_contexts

_SAVED = {deliverable: Origin("saved", str(deliverable)) for deliverable in (True, False)}


class CarriedSaving(NamedTuple):
    """Tokens and not dollars, since it is stored and prices can change."""

    priced_as: PriceKey
    deliverable: bool
    tokens: Billed


def carry_savings(events: list[Event], report: SessionReport) -> list[CarriedSaving]:
    """A saving comes in with the first call after its command that was sent a tool's result."""
    if not any(report.savings):
        return []
    responses = responses_in(events)
    calls = list(map(model_call, responses))
    steps = follow_contexts(calls)
    entrances: dict[bool, list[int]] = {False: [], True: []}
    for index, (response, step) in enumerate(zip(responses, steps, strict=True)):
        if step:
            if response.entered is None or any(part == RESULTS for part, _, _ in step.added):
                entrances[bool(subagent_of(response))].append(index)
            step.added = [piece for piece in step.added if piece[0] == HEAD]
    logged = {id: one for one in events if type(one) is Command for id in (one.id, one.call_id) if id}
    for record, saved in zip(report.records, report.savings, strict=True):
        command = logged.get(record.id) or logged.get(record.call_id)
        among = entrances[bool(command and command.subagent)]
        ended = max(command.at + 1, command.ended) if command else record.time * 1000
        place = bisect_left(among, ended, key=lambda index: calls[index].at)
        if saved and place < len(among) and (step := steps[among[place]]):
            step.added.append((RESULTS, _SAVED[record.deliverable], saved))
    return [
        CarriedSaving(key, deliverable, origins[origin])
        for key, origins in charge(calls, steps, list(map(price_key, responses))).items()
        for deliverable, origin in _SAVED.items()
        if origin in origins
    ]


def dollars_of(savings: Iterable[CarriedSaving], prices: Mapping[PriceKey, Price]) -> float:
    """What has no price is left out, as it is of the bill."""
    return sum(one.tokens.dollars(prices[one.priced_as].rates) for one in savings if one.priced_as in prices)
