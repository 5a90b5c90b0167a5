"""List prices per token, from the list that ships with genai-prices. Nothing is fetched."""

import importlib.util
import os
import re
import warnings
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from threescore.scoring.spend.calls import TokenRates

if TYPE_CHECKING:
    from genai_prices.types import ModelPrice, PriceCalculation

# The context sizes above which some models cost more.
PRICE_STEPS = (32_000, 100_000, 128_000, 200_000, 256_000, 272_000, 512_000)
# What the list has no field for. Both Anthropic and OpenAI charge twice the input price for a lasting write.
_LASTING_WRITE = 2
_REGION_SURCHARGE = {"us": 1.1}
# The least that a tier is known to cost, as a multiple of the standard price.
_CHEAPEST = {"flex": 0.5, "batch": 0.5}
# Agents add these to a model's name for how hard or how fast it should work.
_MODE = re.compile(r"[-:@ ]?[-:@(](none|minimal|low|medium|high|xhigh|max|thinking|fast)\)?$")
_PROBE_TOKENS = 100


class PriceKey(NamedTuple):
    """All that a call's prices depend on. An empty `tier` or `region` is the standard one."""

    model: str | None
    day: str
    context_over: int = 0
    provider: str = ""
    tier: str = ""
    region: str = ""


class Price(NamedTuple):
    """A `floor` is the least that the call can have cost: its tier has no price in the list."""

    rates: TokenRates
    floor: bool = False

    def times(self, factor: float) -> "Price":
        return Price(TokenRates(*(rate * factor for rate in self.rates)), self.floor)


def price_list_edition() -> str:
    """Changes when the package is upgraded, and is found without the cost of importing it."""
    found = importlib.util.find_spec("genai_prices")
    return str(os.stat(found.origin).st_mtime_ns) if found and found.origin else ""


def spellings(model: str) -> Iterator[tuple[str, bool]]:
    """The name, then the name less each of its modes in turn, with whether one of those was `fast`."""
    name, fast = model, False
    yield name, fast
    while mode := _MODE.search(name):
        name, fast = name[: mode.start()], fast or mode[1] == "fast"
        yield name, fast


def listed_price(key: PriceKey) -> Price | None:
    for name, fast in spellings(key.model or ""):
        # The list matches many models by how their names start, which would take a fast mode for standard.
        if (found := _find(name, key.provider, key.day)) and (
            "fast" in found.model.id or not name.endswith("-fast")
        ):
            priced_in = "fast" in found.model.id
            tier = "" if priced_in else key.tier or ("fast" if fast or "-fast-" in name else "")
            price = _in_tier(found, key._replace(tier=tier))
            return price and price.times(_REGION_SURCHARGE.get(key.region, 1))
    return None


def _in_tier(found: "PriceCalculation", key: PriceKey) -> Price | None:
    standard = _rates(found.model_price, key.context_over)
    if standard is None or not key.tier:
        return standard and Price(standard)
    asked = dict.fromkeys(("speed", "service_tier", "processing"), key.tier)
    rates = _rates(found.model.get_prices(_noon(key.day), asked), key.context_over)
    if rates and rates != standard:
        return Price(rates)
    return Price(standard, floor=True).times(_CHEAPEST.get(key.tier, 1))


@cache
def _find(model: str, provider: str, day: str) -> "PriceCalculation | None":
    """The price of the provider that served the model, or else that of its maker."""
    from genai_prices import Usage, calc_price

    prefix, _, bare = model.rpartition("/")
    # A provider's plans and regions have names such as `zai-coding-plan`.
    served = [(name, by) for by in (provider, provider.partition("-")[0]) for name in (model, bare) if by]
    for name, provider_id in (*served, (bare, prefix), (bare, ""), (model, "openrouter"), (model, "aws")):
        try:
            with warnings.catch_warnings(action="ignore"):
                return calc_price(
                    Usage(), name, provider_id=provider_id or None, genai_request_timestamp=_noon(day)
                )
        except LookupError:
            continue
    return None


def _noon(day: str) -> datetime:
    return datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC)


_RATES: dict[tuple[str, int], TokenRates | None] = {}


def _rates(price: "ModelPrice", context_over: int) -> TokenRates | None:
    key = repr(price), context_over
    if key not in _RATES:
        _RATES[key] = _probe(price, context_over)
    return _RATES[key]


def _probe(price: "ModelPrice", context_over: int) -> TokenRates | None:
    """What one more token of each kind costs in a call of that size, so the list's own rules apply."""
    from genai_prices import Usage

    def cost(more_input: int = 0, **parts: int) -> float:
        usage = Usage(input_tokens=context_over + 1 + more_input, **parts)
        return float(price.calc_price(usage)["total_price"])

    probe = _PROBE_TOKENS
    try:
        base = cost()
        probes = (
            cost(probe),
            cost(probe, cache_read_tokens=probe),
            cost(probe, cache_write_tokens=probe),
            cost(probe, cache_write_tokens=probe, cache_write_1h_tokens=probe),
            cost(output_tokens=probe),
        )
    except ValueError:
        return None
    rates = TokenRates(*((dearer - base) / probe for dearer in probes))
    if rates.cache_write_hour == rates.cache_write > rates.input:
        return rates._replace(cache_write_hour=rates.input * _LASTING_WRITE)
    return rates
