"""Pulse's three lines on where the money goes."""

from contextlib import suppress

import msgspec

from threescore import __version__
from threescore.base.text import counted
from threescore.history.reports.cost import Cost, total_cost
from threescore.history.reports.filters import Filters
from threescore.history.reports.spend import cause_rows, rebuild_totals
from threescore.history.store.database import Store
from threescore.scoring.notation import dollars, percent
from threescore.scoring.spend.calls import CAUSE_TITLES, LIST_PRICES
from threescore.scoring.view import Figure, PageLink, Section, Tone
from threescore.shell.storage.records import digest_of

_LINES = 3
_KEPT = "kept spend lines"
_GLOSSES: dict[str | None, str] = {"fixed": " on the system prompt and tools"}


def spend_section(store: Store, filters: Filters) -> Section | None:
    """None when nothing has a price."""
    total = total_cost(store, filters)
    if not total.known_cost_usd:
        return None
    lines, links = _kept_lines(store, filters, total), [PageLink("Cost by cause and session →", "/cost")]
    return Section(
        "Where the money goes", value=total.price, text=LIST_PRICES, bars=lines, links=links, wide=True
    )


def _kept_lines(store: Store, filters: Filters, total: Cost) -> list[Figure]:
    """Working them out decodes every row of the period, so the last are kept while those stay the same."""
    size = store.rows("SELECT count(*), total(length(causes) + length(rebuilds)) FROM spend")
    stamp = digest_of(repr((filters, total, size, store.meta("derived_with"), __version__)))
    with suppress(msgspec.DecodeError):
        kept_for, lines = msgspec.json.decode(store.meta(_KEPT) or "", type=tuple[str, list[Figure]])
        if kept_for == stamp:
            return lines
    lines = _lines(store, filters, total)
    store.set_meta(_KEPT, msgspec.json.encode((stamp, lines)).decode())
    return lines


def _lines(store: Store, filters: Filters, total: Cost) -> list[Figure]:
    """The largest causes, and rebuilt caches if there were any."""

    def line(label: str, amount: float, aside: str, tone: Tone = "accent") -> Figure:
        share = amount / total.known_cost_usd
        return Figure(label, percent(share), aside, round(100 * share), tone=tone)

    causes = sorted(cause_rows(store, filters).get(None, []), key=lambda row: -row.known_cost_usd)
    lines = [
        line(CAUSE_TITLES[row.name or ""], row.known_cost_usd, row.price + _GLOSSES.get(row.name, ""))
        for row in causes[:_LINES]
        if row.known_cost_usd
    ]
    rebuilds = rebuild_totals(store, filters)
    if extra := sum(one.extra_usd for one in rebuilds):
        times = counted(sum(one.count for one in rebuilds), "time")
        aside = f"{dollars(extra)} across causes, {times}"
        lines[_LINES - 1 :] = [line("Rebuilding the cache", extra, aside, "watch")]
    return lines
