"""Charges each thing for the call that brought it in, and for every later call that carried it."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import TypeVar

from threescore.scoring.spend.calls import OUTPUT, Billed, ModelCall, Origin
from threescore.scoring.spend.context import ALL_KEPT, HEAD, PARTS, ContextStep

Bill = TypeVar("Bill", bound=Hashable)
# What one token was billed as, over some calls: uncached, read, written, and written for an hour.
_Shares = tuple[float, float, float, float]
_NOTHING: _Shares = (0, 0, 0, 0)
_READ: _Shares = (0, 1, 0, 0)
_NOT_YET = (_NOTHING,) * len(PARTS)


def charge(
    calls: Sequence[ModelCall], steps: Sequence[ContextStep | None], bills: Sequence[Bill | None]
) -> dict[Bill, dict[Origin, Billed]]:
    """The tokens of each bill, by origin. `bills` says which one each call is on; None is somebody else's.

    Going backwards, we know what a token will yet be billed by the time that we meet its arrival. So the
    time taken is the number of arrivals times the number of bills that one context runs through.
    """
    charged: defaultdict[Bill, defaultdict[Origin, list[float]]] = defaultdict(
        lambda: defaultdict(lambda: [0.0] * len(Billed._fields))
    )
    contexts: defaultdict[str, dict[Bill, Sequence[_Shares]]] = defaultdict(dict)
    for call, step, bill in zip(reversed(calls), reversed(steps), reversed(bills), strict=True):
        if bill is not None:
            charged[bill][OUTPUT][-1] += call.tokens.output
            if call.outside:
                _add(charged[bill][call.outside], call.tokens[:4], _NOTHING, 1)
        if step is None:
            continue
        later = contexts[call.context]
        head = carried = new_head = new = _NOTHING
        if bill is not None:
            head, carried, new_head, new = _shares(call.tokens, step)
            later.setdefault(bill, _NOT_YET)
        for other, shares in later.items():
            sums, is_own = charged[other], other == bill
            for part, origin, size in step.added:
                _add(
                    sums[origin],
                    shares[part],
                    (new_head if part == HEAD else new) if is_own else _NOTHING,
                    size,
                )
        if bill is not None:
            of_head, thoughts, results, talk = later[bill]
            later[bill] = (
                _plus(of_head, head),
                _plus(thoughts, carried),
                _plus(results, carried),
                _plus(talk, carried),
            )
        if step.kept is not ALL_KEPT:
            contexts[call.context] = _carried_over(later, step.kept)
    return {
        bill: {origin: Billed(*sums) for origin, sums in origins.items() if any(sums)}
        for bill, origins in charged.items()
    }


def _shares(tokens: Billed, step: ContextStep) -> list[_Shares]:
    """For the kept head, the rest of what was kept, a new head and what else is new.

    A cache holds the start of a prompt, so its reads cover these in order.
    """
    uncached, read, written, for_an_hour, _ = tokens
    unread = uncached + written + for_an_hour or 1
    new_head = sum([size for part, _, size in step.added if part == HEAD])
    new = tokens.context - step.head - step.carried - new_head
    shares = []
    for size in (step.head, step.carried, new_head, new):
        if read >= size:
            shares.append(_READ)
            read -= size
        else:
            hit, read = read / size, 0
            miss = (1 - hit) / unread
            shares.append((uncached * miss, hit, written * miss, for_an_hour * miss))
    return shares


def _carried_over(
    later: dict[Bill, Sequence[_Shares]], kept: Sequence[float]
) -> dict[Bill, Sequence[_Shares]]:
    if not any(kept):
        return {}
    return {
        bill: [(a * by, b * by, c * by, d * by) for (a, b, c, d), by in zip(parts, kept, strict=True)]
        for bill, parts in later.items()
    }


def _add(sums: list[float], later: Sequence[float], now: _Shares, size: float) -> None:
    sums[0] += (later[0] + now[0]) * size
    sums[1] += (later[1] + now[1]) * size
    sums[2] += (later[2] + now[2]) * size
    sums[3] += (later[3] + now[3]) * size


def _plus(one: _Shares, other: _Shares) -> _Shares:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2], one[3] + other[3]
