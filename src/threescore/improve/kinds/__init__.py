"""The kinds of finding. To add one, write its file and give it a row here."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from threescore.improve.finding import ImproveFinding
from threescore.improve.kinds import (
    cache_lifetime,
    compact_earlier,
    fixed_context,
    fresh_start,
    standing_rule,
    summaries,
)
from threescore.improve.past import Past


class FindingKind(NamedTuple):
    """`find` may give changes that do not pay, which the report sets aside. Their ids start with the kind."""

    find: Callable[[Past], Iterable[ImproveFinding]]
    is_priced: bool = True


KINDS = {
    "fresh-start": FindingKind(fresh_start.find),
    "compact-earlier": FindingKind(compact_earlier.find),
    "cache-lifetime": FindingKind(cache_lifetime.find),
    "fixed-context": FindingKind(fixed_context.find),
    "summaries": FindingKind(summaries.find),
    "standing-rule": FindingKind(standing_rule.find, is_priced=False),
}
