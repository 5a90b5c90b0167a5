"""Pulse's three lines on where the money goes."""

from threescore.base.text import counted
from threescore.history.reports.pulse_costs import PulseCosts
from threescore.scoring.notation import dollars, percent
from threescore.scoring.spend.calls import CAUSE_TITLES, LIST_PRICES
from threescore.scoring.view import Figure, PageLink, Section, Tone

_LINES = 3
_GLOSSES = {"fixed": " on the system prompt and tools"}


def spend_section(costs: PulseCosts) -> Section | None:
    """The largest causes, and rebuilt caches if there were any. None when nothing has a price."""
    total = costs.total
    if not total.known_cost_usd:
        return None

    def line(label: str, amount: float, aside: str, tone: Tone = "accent") -> Figure:
        share = amount / total.known_cost_usd
        return Figure(label, percent(share), aside, round(100 * share), tone=tone)

    causes = sorted(costs.causes.items(), key=lambda item: -item[1].known_cost_usd)
    lines = [
        line(CAUSE_TITLES[cause], row.known_cost_usd, row.price + _GLOSSES.get(cause, ""))
        for cause, row in causes[:_LINES]
        if row.known_cost_usd
    ]
    if extra := costs.rebuilds_usd:
        times = counted(costs.rebuilds, "time")
        aside = f"{dollars(extra)} across causes, {times}"
        lines[_LINES - 1 :] = [line("Rebuilding the cache", extra, aside, "watch")]
    links = [PageLink("Cost by cause and session →", "/cost")]
    return Section(
        "Where the money goes", value=total.price, text=LIST_PRICES, bars=lines, links=links, wide=True
    )
