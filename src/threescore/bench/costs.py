"""What an attempt cost: the agent's own figure, or the operator's. We never guess one."""

import math
from dataclasses import dataclass

from threescore.base.errors import UsageError
from threescore.bench.conversation import AgentDialogue
from threescore.scoring.usage import MAX_NUMBER, Tokens

_MILLION = 1_000_000
_REPORTED = "Reported by the agent."


@dataclass(frozen=True)
class Prices:
    """Dollars for a million tokens."""

    input: float
    output: float
    cache_read: float
    cache_write: float

    @classmethod
    def parse(cls, text: str) -> "Prices":
        """From INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]]. A cache price that is left out is the input's."""
        try:
            figures = [float(part) for part in text.split(",")]
        except ValueError:
            figures = []
        if not 2 <= len(figures) <= 4 or not all(0 <= figure < _MILLION for figure in figures):
            fix = "Give dollars a million tokens as INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]]: 3,15,0.3."
            raise UsageError(f"{text!r} is not a list of prices.", fix=fix)
        return cls(*[*figures, figures[0], figures[0]][:4])

    def __str__(self) -> str:
        return f"{self.input:g} in, {self.output:g} out, {self.cache_read:g} read, {self.cache_write:g} write"


@dataclass(frozen=True)
class Pricing:
    """What the operator supplied, for attempts whose agent reports no cost."""

    prices: Prices | None = None
    each: float | None = None

    @classmethod
    def parse(cls, prices: str | None, each: float | None = None) -> "Pricing":
        return cls(Prices.parse(prices) if prices else None, each)

    def cost_of(self, dialogue: AgentDialogue) -> tuple[float | None, str]:
        """Dollars, and where the figure came from."""
        reported = dialogue.cost_usd
        if reported is not None and math.isfinite(reported) and 0 <= reported <= MAX_NUMBER:
            return reported, "A reference agent is free." if dialogue.by_reference else _REPORTED
        return self.supplied(dialogue.tokens)

    def supplied(self, tokens: Tokens | None) -> tuple[float | None, str]:
        if (prices := self.prices) and tokens and None not in (tokens.input, tokens.output):
            rates = (prices.input, prices.cache_read, prices.cache_write, prices.output)
            dollars = sum((count or 0) * rate for count, rate in zip(tokens.counts, rates, strict=True))
            return dollars / _MILLION, f"Its tokens at the operator's prices, in dollars a million: {prices}."
        return (None, "") if self.each is None else (self.each, "Supplied by the operator.")
