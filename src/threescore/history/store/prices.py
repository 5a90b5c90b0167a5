"""The prices of the stored calls, kept in a table because the price list is slow to load."""

from threescore.history.store.database import Store
from threescore.history.store.own_prices import OwnPrices, load_own_prices, price_of
from threescore.history.store.price_list import Price, PriceKey, price_list_edition
from threescore.scoring.spend.calls import TokenRates

# Raise it when a change to how prices are found should apply to those that are stored.
_PRICING_VERSION = 2
PRICE_KEY = ", ".join(PriceKey._fields)
RATES = ", ".join(f"{kind}_rate" for kind in TokenRates._fields)
WITH_PRICES = f"LEFT JOIN prices USING ({PRICE_KEY})"
_KEY_OF_USAGE = ", ".join(f"usage.{column}" for column in PriceKey._fields)
_UNKNOWN = (*(None for _ in TokenRates._fields), False)


def prices_are_current(store: Store) -> bool:
    return store.meta("priced_with") == priced_with(store)


def fill_prices(store: Store, usage_rows: str, values: list[object]) -> None:
    """Make sure that `prices` covers the rows of `usage` that the FROM clause `usage_rows` selects."""
    current = prices_are_current(store)
    priced = f" EXCEPT SELECT {PRICE_KEY} FROM prices" if current else ""
    keys = map(
        PriceKey._make, store.rows(f"SELECT DISTINCT {_KEY_OF_USAGE} FROM {usage_rows}{priced}", values)
    )
    own = _own_prices(store)
    found = {key: price_of(key, own) for key in keys if key.model}
    if current and not found:
        return
    with store.transaction():
        if not current:
            store.db.execute("DELETE FROM prices")
            store.set_meta("priced_with", priced_with(store))
        rows = [(*key, *((*price.rates, price.floor) if price else _UNKNOWN)) for key, price in found.items()]
        store.insert("prices", f"{PRICE_KEY}, {RATES}, floor", rows)


def session_prices(store: Store, session: int) -> dict[PriceKey, Price]:
    """The prices of the session's calls, as far as they are known."""
    return prices_where(store, "session = ?", [session])


def prices_where(store: Store, condition: str, values: list[object]) -> dict[PriceKey, Price]:
    fill_prices(store, f"usage WHERE {condition}", values)
    rows = store.rows(
        f"SELECT DISTINCT floor, {PRICE_KEY}, {RATES} FROM usage {WITH_PRICES}"
        f" WHERE {condition} AND input_rate NOT NULL",
        values,
    )
    split = len(PriceKey._fields)
    return {PriceKey(*row[:split]): Price(TokenRates(*row[split:]), bool(floor)) for floor, *row in rows}


def priced_with(store: Store) -> str:
    """Changes whenever a price may have."""
    return f"{_PRICING_VERSION} {price_list_edition()} {_own_prices(store)}"


def _own_prices(store: Store) -> OwnPrices:
    return {} if store.ignores_settings else load_own_prices()
