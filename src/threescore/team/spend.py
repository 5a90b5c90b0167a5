"""A team's spend, pooled until no figure, and no difference between figures, is one person's.

Each figure is a sum over at least three people, so taking away your own leaves at least two. The spans do not
depend on the period that is asked for, so two periods differ only by whole spans.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from operator import attrgetter
from typing import NamedTuple

from threescore.scoring.pulse import add_up
from threescore.team.wire import SpendEntry

FEWEST_PEOPLE = 3


class SpendWeek(NamedTuple):
    """`spenders` has the people who are part of each of the `amounts`."""

    monday: date
    amounts: Mapping[str, int]
    spenders: Mapping[str, Collection[int]]


class SpendSplit(NamedTuple):
    """Microdollars by name. `pooled` is the rest, which belongs to the `pooled_names` together."""

    named: Mapping[str, int]
    pooled: int
    pooled_names: frozenset[str]


class SpendSpan(NamedTuple):
    """The weeks from the Monday `first` to the Monday `last`."""

    first: date
    last: date
    microdollars: int
    floor: bool
    causes: SpendSplit
    models: SpendSplit


def spend_tally(entry: SpendEntry) -> dict[str, int]:
    """Servers store these names, so they must not change."""
    total = sum(entry.microdollars.values())
    tally = {f"cause.{cause}": amount for cause, amount in entry.microdollars.items()}
    tally |= {"total": total, f"model.{entry.model}": total, "floor": int(entry.floor)}
    return {name: count for name, count in tally.items() if count}


def spans_of(weeks: Iterable[SpendWeek], fewest: int, since: date) -> list[SpendSpan]:
    """The spans that reach `since`. Weeks of too few people join the next, or else the last span."""
    groups: list[list[SpendWeek]] = []
    waiting: list[SpendWeek] = []
    people: set[int] = set()
    for week in sorted(weeks, key=attrgetter("monday")):
        waiting.append(week)
        people.update(week.spenders.get("total", ()))
        if len(people) >= fewest:
            groups.append(waiting)
            waiting, people = [], set()
    if groups:
        groups[-1] += waiting
    return [_span(group, fewest) for group in groups if (since - group[-1].monday).days < 7]


def add_splits(splits: Sequence[SpendSplit]) -> SpendSplit:
    return SpendSplit(
        add_up(split.named for split in splits),
        sum(split.pooled for split in splits),
        frozenset().union(*(split.pooled_names for split in splits)),
    )


def _span(weeks: Sequence[SpendWeek], fewest: int) -> SpendSpan:
    first, last = weeks[0].monday, weeks[-1].monday
    total = weeks[0].amounts if first == last else add_up(week.amounts for week in weeks)

    def are_few(keys: Collection[str]) -> bool:
        return len({one for week in weeks for key in keys for one in week.spenders.get(key, ())}) < fewest

    def split(prefix: str) -> SpendSplit:
        keys = {key for key in total if key.startswith(prefix)}
        pooled = {key for key in keys if len(weeks[0].spenders.get(key, ())) < fewest and are_few([key])}
        if pooled and are_few(pooled):
            # The total less the named rows would give the pool away, so the smallest of them joins it.
            pooled.add(min(keys - pooled, key=lambda key: (total[key], key)))
        return SpendSplit(
            {key.removeprefix(prefix): total[key] for key in keys - pooled},
            sum(total[key] for key in pooled),
            frozenset(key.removeprefix(prefix) for key in pooled),
        )

    return SpendSpan(first, last, total["total"], "floor" in total, split("cause."), split("model."))
