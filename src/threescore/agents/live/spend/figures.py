"""The status line's figures on spend. One that is unknown is left out."""

from __future__ import annotations

from datetime import date

from threescore.agents.live.spend.gauges import budget_gauge, session_gauge, size_of
from threescore.base.errors import ThreescoreError
from threescore.base.settings import load_settings
from threescore.scoring.budget import budget_periods
from threescore.scoring.notation import compact, dollars
from threescore.shell.storage.records import PlainRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.shell.caller import Caller

_PATIENCE_SECONDS = 3  # Agents go on while they wait for the line.
_EVERY_SECONDS = 15


class AgentFigures(PlainRecord):
    """What the agent itself says of the session. The rest comes from its `log`."""

    log: str
    context_tokens: float = 0
    cost_usd: float = 0
    is_warm: bool = False


def session_figures(caller: Caller, told: AgentFigures) -> list[str]:
    size = 0 if told.is_warm else size_of(told.log)
    gauge = (
        session_gauge(caller, told.log, patience=_PATIENCE_SECONDS, every=_EVERY_SECONDS) if size else None
    )
    is_current = gauge and size <= gauge.log_size <= size_of(told.log)
    # The log has what was billed, which the price goes by. An agent's own count can be an estimate.
    logged = gauge and gauge.context_tokens
    tokens = (is_current and logged) or told.context_tokens or logged
    cost = dollars(told.cost_usd) if told.cost_usd else gauge and gauge.cost
    figures = [f"{compact(tokens)} context" if tokens else "", f"{cost} so far" if cost else ""]
    if gauge and is_current and gauge.is_cold:
        price = "" if gauge.cold_usd is None else f", next prompt ≈ {dollars(gauge.cold_usd)}"
        figures.append(f"cache cold{price}")
    return list(filter(None, figures))


def budget_figures() -> list[str]:
    try:
        periods = budget_periods(load_settings(), date.today())
    except ThreescoreError:
        return ["settings unreadable: run threescore doctor"]
    gauge = budget_gauge() if periods else None
    spent = dict(zip(gauge.periods, zip(gauge.usd, gauge.floors, strict=True), strict=True)) if gauge else {}
    figures = []
    for period in periods:
        usd, is_floor = spent.get(f"{period.name} {period.first_day}", (0, True))
        if usd or not is_floor:
            over = ", over" if usd > period.limit_usd else ""
            figures.append(f"{period.name} {period.spent_of_limit(usd, is_floor)}{over}")
    return figures
