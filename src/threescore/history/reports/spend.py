"""The bill by what was carried, from the tokens that a sync stored and today's prices."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

import msgspec

from threescore.history.reports.cost import DOLLAR_DECIMALS, CostGroup, TokenTotals
from threescore.history.reports.filters import Filters
from threescore.history.store.database import Store
from threescore.history.store.prices import RATES, WITH_PRICES, fill_prices
from threescore.history.store.spend import decode_origins, decode_rebuilds
from threescore.scoring.spend.calls import (
    CAUSES,
    REBUILD_CAUSES,
    UNEXPLAINED_REASONS,
    Billed,
    Origin,
    TokenRates,
    add_billed,
)
from threescore.scoring.spend.rebuilds import CacheRebuild

Key = TypeVar("Key", bound=Hashable)
ORIGIN_GROUPINGS = ("cause", "tool", "file")
NO_FILE = "(no file)"
# What came from no tool, by the name that the readers give it.
NO_TOOL = {
    "system": "System prompt and tool definitions",
    "instructions": "Instruction files",
    "reminders": "The agent's reminders to itself",
    "prompt": "Your prompts",
    "text": "The agent's text, carried",
    "thinking": "The agent's reasoning, carried",
    "summary": "Summaries from compactions",
    "output": CAUSES["output"],
    "unexplained": CAUSES["unexplained"],
}


class RebuildTotal(msgspec.Struct, rename="camel", frozen=True):
    """`extra_usd` is what was paid beyond a warm cache's price, for the calls that have a price."""

    cause: str
    count: int
    extra_usd: float
    tokens: int


class SpendSum:
    """Adds up tokens that have different prices."""

    def __init__(self) -> None:
        self.parts: list[Billed] = []
        self.dollars = 0.0
        self.exact = True

    def add(self, tokens: Billed, rates: TokenRates | None, floor: bool) -> None:
        self.parts.append(tokens)
        self.dollars += tokens.dollars(rates) if rates else 0
        self.exact = self.exact and rates is not None and not floor

    def row(self, name: str, detail: str | None, *, complete: bool = True) -> CostGroup:
        uncached, read, written, for_an_hour, output = add_billed(self.parts)
        tokens = TokenTotals(
            round(uncached), round(read), round(written + for_an_hour), round(output), complete
        )
        known = round(self.dollars, DOLLAR_DECIMALS)
        return CostGroup(tokens, known if self.exact and (complete or known) else None, known, name, detail)


def spend_by(store: Store, filters: Filters, grouping: str) -> list[CostGroup]:
    """Rows that add up to the bill."""
    if grouping == "cause":
        return cause_rows(store, filters).get(None, [])
    if grouping == "tool":
        tools = sum_origins(store, filters, lambda origin, subagent: subagent or _tool_of(origin))
        lacking = {cause for _, cause in _uncounted(store, filters, "NULL")}
        tools |= {cause: SpendSum() for cause in lacking - tools.keys()}
        return [
            total.row(name, NO_TOOL.get(name), complete=name not in lacking) for name, total in tools.items()
        ]
    files = sum_origins(store, filters, lambda origin, _: origin.file or NO_FILE)
    if uncounted := _uncounted(store, filters, "NULL"):
        files.setdefault(NO_FILE, SpendSum())
    return [
        total.row(name, None, complete=not (uncounted and name == NO_FILE)) for name, total in files.items()
    ]


def cause_rows(store: Store, filters: Filters, per: str = "NULL") -> dict[Any, list[CostGroup]]:
    """Every cause, in the order of `CAUSES`, for each value of the expression `per`.

    `per` names its table as `{0}`, as in `{0}.day` or `{0}.session`.
    """
    sums = defaultdict[Any, dict[str, SpendSum]](lambda: {cause: SpendSum() for cause in CAUSES})
    for key, blob, rates, floor in _priced(store, filters, per.format("spend"), "causes"):
        causes = sums[key]
        for origin, tokens in decode_origins(blob):
            causes[origin.cause].add(tokens, rates, floor)
    lacking = _uncounted(store, filters, per)
    return {
        key: [
            one.row(cause, CAUSES[cause], complete=(key, cause) not in lacking)
            for cause, one in causes.items()
        ]
        for key, causes in sums.items()
    }


def unexplained_rows(store: Store, filters: Filters) -> list[CostGroup]:
    """Why some of the bill is unexplained, dearest first."""
    sums = defaultdict[str, SpendSum](SpendSum)
    for _, blob, rates, floor in _priced(store, filters, "NULL", "causes"):
        for origin, tokens in decode_origins(blob):
            if origin.cause == "unexplained":
                sums[origin.tool].add(tokens, rates, floor)
    rows = [total.row(reason, UNEXPLAINED_REASONS[reason]) for reason, total in sums.items()]
    if (None, "unexplained") in _uncounted(store, filters, "NULL"):
        unknown = TokenTotals(complete=False)
        rows.append(CostGroup(unknown, None, 0, "uncounted", UNEXPLAINED_REASONS["uncounted"]))
    return sorted(rows, key=lambda row: -row.known_cost_usd)


def rebuild_totals(store: Store, filters: Filters) -> list[RebuildTotal]:
    """Dearest first. These dollars are also in the causes."""
    found = defaultdict[str, list[tuple[int, float, float]]](list)
    for _, blob, rates, _ in _priced(store, filters, "NULL", "rebuilds"):
        for some in decode_rebuilds(blob):
            extra = CacheRebuild(some.cause, some.lost).extra_dollars(rates) if rates else 0
            found[some.cause].append((some.count, extra, some.lost.context))
    totals = []
    for cause in REBUILD_CAUSES:
        if cause in found:
            count, extra, tokens = map(sum, zip(*found[cause], strict=True))
            totals.append(RebuildTotal(cause, count, round(extra, DOLLAR_DECIMALS), round(tokens)))
    return sorted(totals, key=lambda total: -total.extra_usd)


def sum_origins(store: Store, filters: Filters, key_of: Callable[[Origin, str], Key]) -> dict[Key, SpendSum]:
    """`key_of` gets an origin, and the `subagent:TYPE` in whose context it was, if any."""
    sums = defaultdict[Key, SpendSum](SpendSum)
    for subagent, blob, rates, floor in _priced(store, filters, "subagent", "origins"):
        for origin, tokens in decode_origins(blob):
            sums[key_of(origin, subagent)].add(tokens, rates, floor)
    return sums


def _uncounted(store: Store, filters: Filters, per: str) -> set[tuple[Any, str]]:
    """The causes that would have the tokens which the logs did not count, for each value of `per`."""
    condition, values = filters.where("usage")
    rows = store.rows(
        f"SELECT DISTINCT {per.format('usage')}, input IS NULL, output IS NULL FROM usage"
        f" WHERE {condition} AND input + output IS NULL",
        values,
    )
    inputs = {(key, "unexplained") for key, no_input, _ in rows if no_input}
    return inputs | {(key, "output") for key, _, no_output in rows if no_output}


def _tool_of(origin: Origin) -> str:
    return origin.cause if origin.cause == "unexplained" else origin.tool or origin.cause


def _priced(
    store: Store, filters: Filters, key: str, column: str
) -> Iterator[tuple[Any, bytes, TokenRates | None, bool]]:
    condition, values = filters.where("usage")
    fill_prices(store, f"spend AS usage WHERE {condition}", values)
    condition, values = filters.where("spend")
    query = f"SELECT {key}, {column}, floor, {RATES} FROM spend {WITH_PRICES} WHERE {condition}"
    for value, blob, floor, *rates in store.db.execute(query, values):
        yield value, blob, None if rates[0] is None else TokenRates(*rates), bool(floor)
