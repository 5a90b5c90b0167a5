"""Prices that the user gave in the settings, which come before the list's."""

from typing import Annotated

import msgspec

from threescore.base.errors import ThreescoreError
from threescore.base.folders import settings_file
from threescore.base.settings import load_settings
from threescore.history.store.price_list import Price, PriceKey, listed_price, spellings
from threescore.scoring.spend.calls import TokenRates

_MILLION = 1_000_000
_PerMillion = Annotated[float, msgspec.Meta(ge=0, le=_MILLION)] | None
_FIX = (
    'Under [prices.models."NAME"], give input and output in dollars per million tokens, and if you like'
    ' cache_read, cache_write and cache_write_hour. Or give like = "a model that has a list price".'
)


class OwnPrice(msgspec.Struct, forbid_unknown_fields=True):
    """Dollars per million tokens for a standard call. `like` names a model whose list price stands in."""

    input: _PerMillion = None
    cache_read: _PerMillion = None
    cache_write: _PerMillion = None
    cache_write_hour: _PerMillion = None
    output: _PerMillion = None
    like: str | None = None


OwnPrices = dict[str, OwnPrice]


def load_own_prices() -> OwnPrices:
    return {model.lower(): _checked(model, given) for model, given in load_settings().prices_models.items()}


def _checked(model: str, given: object) -> OwnPrice:
    try:
        own = msgspec.convert(given, OwnPrice)
    except msgspec.ValidationError as error:
        raise _mistake(model, f"is wrong: {error}") from error
    if not own.like and None in (own.input, own.output):
        raise _mistake(model, "needs both input and output")
    return own


def _mistake(model: str, what: str) -> ThreescoreError:
    return ThreescoreError(f"{settings_file()}: the price of {model!r} {what}.", fix=_FIX)


def price_of(key: PriceKey, own_prices: OwnPrices) -> Price | None:
    """What the user left out follows the list's proportions: the caches, long contexts and faster tiers."""
    for name, fast in spellings((key.model or "").lower()):
        if own := own_prices.get(f"{key.provider}/{name}") or own_prices.get(name):
            return _own_price(own, key._replace(model=name, tier=key.tier or ("fast" if fast else "")))
    return listed_price(key)


def _own_price(own: OwnPrice, key: PriceKey) -> Price:
    listed_as = key._replace(model=own.like or key.model)
    listed = listed_price(listed_as)
    standard = listed_price(PriceKey(listed_as.model, key.day, provider=key.provider))
    given = [None if rate is None else rate / _MILLION for rate in msgspec.structs.astuple(own)[:-1]]
    if listed and standard and all(standard.rates):
        like_input = 1 if given[0] is None else given[0] / standard.rates.input
        factors = [
            (1 if kind == "output" else like_input) if rate is None else rate / usual
            for kind, rate, usual in zip(TokenRates._fields, given, standard.rates, strict=True)
        ]
        rates = TokenRates(*(rate * factor for rate, factor in zip(listed.rates, factors, strict=True)))
        return Price(rates, listed.floor)
    if given[0] is None or given[-1] is None:
        raise _mistake(key.model or "", f"is like that of {own.like!r}, which has no list price")
    rates = TokenRates(*(given[0] if rate is None else rate for rate in given))
    return Price(rates, floor=key.tier in ("fast", "priority") and any(rates))
