"""The four measures, and how their figures are written, in the terminal and on the page alike."""

from collections.abc import Callable
from dataclasses import dataclass

from threescore.catalog.records import Result
from threescore.scoring import notation


@dataclass(frozen=True)
class Measure:
    """`higher` and `lower` finish the sentence "B …"."""

    key: str
    label: str
    of: Callable[[Result], float | None]
    written: Callable[[float | None], str]
    higher: str
    lower: str


def _all_tokens(result: Result) -> float | None:
    return result.tokens.total if result.tokens and None not in result.tokens.counts else None


def _seconds(seconds: float | None) -> str:
    is_brief = seconds is not None and 0 < seconds < 1
    return f"{notation.number(seconds, 2)} s" if is_brief else notation.duration(seconds)


def _dollars(amount: float | None) -> str:
    """An attempt often costs a few cents, where a tenth of one is a real difference."""
    is_small = amount is not None and 0.0005 <= amount < 0.1
    return f"${notation.number(amount, 3)}" if is_small else notation.dollars(amount)


PASSES = Measure(
    "passes",
    "Passes",
    lambda result: result.passed,
    notation.percent,
    "passes more often",
    "passes less often",
)
TOKENS = Measure("tokens", "Tokens", _all_tokens, notation.compact, "uses more tokens", "uses fewer tokens")
COST = Measure("costUsd", "Cost", lambda result: result.cost_usd, _dollars, "costs more", "costs less")
TIME = Measure("seconds", "Time", lambda result: result.seconds, _seconds, "takes longer", "takes less time")
MEASURES = (PASSES, TOKENS, COST, TIME)
