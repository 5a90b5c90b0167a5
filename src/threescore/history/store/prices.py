"""List prices per token, from the list that ships with genai-prices. Nothing is fetched."""

import importlib.util
import os
import warnings
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from threescore.history.store.database import Store

if TYPE_CHECKING:
    from genai_prices.types import ModelPrice

Rates = tuple[float | None, ...]
_UNKNOWN: Rates = (None,) * 5
_PROBE_TOKENS = 100


def prices_are_current(store: Store) -> bool:
    return store.meta("priced_with") == _price_list_edition()


def fill_prices(store: Store, usage_rows: str, values: list[object]) -> None:
    """Make sure that `prices` covers the rows of `usage` that the FROM clause `usage_rows` selects."""
    current = prices_are_current(store)
    unpriced = "SELECT model, day, context_over FROM prices" if current else "SELECT '', '', 0"
    wanted = store.rows(
        f"SELECT DISTINCT model, usage.day, context_over FROM {usage_rows} EXCEPT {unpriced}", values
    )
    wanted = [row for row in wanted if row[0]]
    if not wanted:
        return
    known: dict[tuple[int, int], Rates] = {}
    rows = []
    for model, day, context_over in wanted:
        price = _price_of(model, day)
        if price and (id(price), context_over) not in known:
            known[id(price), context_over] = _rates(price, context_over)
        rows.append((model, day, context_over, *known.get((id(price), context_over), _UNKNOWN)))
    with store.transaction():
        if not current:
            store.db.execute("DELETE FROM prices")
            store.set_meta("priced_with", _price_list_edition())
        rates = "input_rate, cache_read_rate, cache_write_rate, cache_write_hour_rate, output_rate"
        store.insert("prices", f"model, day, context_over, {rates}", rows)


def list_price(
    model: str, *, input: int, cache_read: int = 0, cache_write: int = 0, output: int, day: str | None = None
) -> float | None:
    """Dollars for tokens added up over ordinary-sized calls. `input` is uncached."""
    price = _price_of(model, day or datetime.now(UTC).date().isoformat())
    counts = (input, cache_read, cache_write, 0, output)
    rates = _rates(price, 0) if price else _UNKNOWN
    return (
        None if None in rates else sum(count * (rate or 0) for count, rate in zip(counts, rates, strict=True))
    )


def _price_list_edition() -> str:
    """Changes when the package is upgraded, and is found without the cost of importing it."""
    found = importlib.util.find_spec("genai_prices")
    return str(os.stat(found.origin).st_mtime_ns) if found and found.origin else ""


def _price_of(model: str, day: str) -> "ModelPrice | None":
    from genai_prices import Usage, calc_price

    noon = datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC)
    provider, _, bare = model.rpartition("/")
    for name, provider_id in ((bare, None), (bare, provider), (model, "openrouter"), (model, "aws")):
        try:
            with warnings.catch_warnings(action="ignore"):
                found = calc_price(
                    Usage(), name, provider_id=provider_id or None, genai_request_timestamp=noon
                )
        except LookupError:
            continue
        return found.model_price
    return None


def _rates(price: "ModelPrice", context_over: int) -> Rates:
    """What one more token of each kind costs in a call of that size, so the list's own rules apply."""
    from genai_prices import Usage

    def cost(more_input: int = 0, **parts: int) -> float:
        usage = Usage(input_tokens=context_over + 1 + more_input, **parts)
        return float(price.calc_price(usage)["total_price"])

    probe = _PROBE_TOKENS
    try:
        probes = (
            cost(probe),
            cost(probe, cache_read_tokens=probe),
            cost(probe, cache_write_tokens=probe),
            cost(probe, cache_write_tokens=probe, cache_write_1h_tokens=probe),
            cost(output_tokens=probe),
        )
        return tuple((dearer - cost()) / probe for dearer in probes)
    except ValueError:
        return _UNKNOWN
