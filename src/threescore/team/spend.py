"""A team's spend, pooled until no figure, and no difference between figures, is one person's.

Each figure is a sum over at least three people, so taking away your own leaves at least two. The spans do not
depend on the period that is asked for, so two periods differ only by whole spans.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from threescore.scoring.pulse import Tally, add_up, add_up_by
from threescore.team.wire import SpendEntry

FEWEST_PEOPLE = 3


class PersonWeek(NamedTuple):
    monday: date
    person: int
    tally: Mapping[str, int]


class SpendSplit(NamedTuple):
    """Microdollars by name. `pooled` is the rest, which belongs to the `pooled_names` together."""

    named: Tally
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


def spans_of(weeks: Iterable[PersonWeek], fewest: int, since: date) -> list[SpendSpan]:
    """The spans that reach `since`. Weeks of too few people join the next, or else the last span."""
    by_monday: dict[date, list[PersonWeek]] = {}
    for week in weeks:
        by_monday.setdefault(week.monday, []).append(week)
    groups: list[list[PersonWeek]] = []
    waiting: list[PersonWeek] = []
    for monday in sorted(by_monday):
        waiting += by_monday[monday]
        if len({week.person for week in waiting if week.tally.get("total")}) >= fewest:
            groups.append(waiting)
            waiting = []
    if groups:
        groups[-1] += waiting
    return [_span(group, fewest) for group in groups if (since - group[-1].monday).days < 7]


def add_splits(splits: Sequence[SpendSplit]) -> SpendSplit:
    return SpendSplit(
        add_up(split.named for split in splits),
        sum(split.pooled for split in splits),
        frozenset().union(*(split.pooled_names for split in splits)),
    )


def _span(weeks: Sequence[PersonWeek], fewest: int) -> SpendSpan:
    first, last = weeks[0].monday, weeks[-1].monday
    people = [week.tally for week in weeks]
    if first != last:
        people = list(add_up_by((week.person, week.tally) for week in weeks).values())
    total, spenders = add_up(people), Counter(key for tally in people for key in tally)

    def split(prefix: str) -> SpendSplit:
        keys = {key for key in total if key.startswith(prefix)}
        pooled = {key for key in keys if spenders[key] < fewest}
        if pooled and sum(not pooled.isdisjoint(tally) for tally in people) < fewest:
            # The total less the named rows would give the pool away, so the smallest of them joins it.
            pooled.add(min(keys - pooled, key=lambda key: (total[key], key)))
        return SpendSplit(
            Tally({key.removeprefix(prefix): total[key] for key in keys - pooled}),
            sum(total[key] for key in pooled),
            frozenset(key.removeprefix(prefix) for key in pooled),
        )

    return SpendSpan(first, last, total["total"], total["floor"] > 0, split("cause."), split("model."))
