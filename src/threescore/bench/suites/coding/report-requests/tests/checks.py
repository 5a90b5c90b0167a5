import functools

from shop import Shop
from verifier.children import Probes
from verifier.expectations import expect, raises, require

app = Probes("probes.mjs")


def order(number, customer, *skus, status="paid"):
    return {
        "id": number,
        "customerId": customer,
        "status": status,
        "lines": [{"sku": sku, "quantity": 2} for sku in skus],
    }


def product(sku, cents, replaced_by=None):
    return {"sku": sku, "cents": cents, "replacedBy": replaced_by}


def small_shop(broken=None):
    orders = [
        order(1, 9, "only-cancelled", status="cancelled"),
        order(2, 0, "old", "gone", "a&b +c,d"),
        order(3, None, "new", "gone"),
        order(4, 404, "dead-end", "old"),
        order(5, 2, "new"),
    ]
    customers = [{"id": 9, "region": "east"}, {"id": 2, "region": "east"}, {"id": 0, "region": "west"}]
    products = [product("old", 1, "newer"), product("newer", 2, "new"), product("new", 100)]
    products += [product("a&b +c,d", 7), product("dead-end", 3, "gone"), product("only-cancelled", 5)]
    return Shop(orders, customers, products, broken)


@functools.cache
def busy_month():
    """101 orders from 51 customers, for 60 products, of which 10 have been replaced."""
    orders = [order(number, number % 51, f"p{number % 60}") for number in range(101)]
    products = [product(f"p{number}", 10, f"p{number + 60}" if number < 10 else None) for number in range(70)]
    shop = Shop(orders, [{"id": number, "region": "north"} for number in range(51)], products)
    expect(app.report(shop.url), {"regions": [{"region": "north", "cents": 2020}], "unpriced": []})
    return shop


def at_most(limit, kind):
    made = busy_month().requests.count(kind)
    require(made <= limit, f"{made} requests for {kind}, where {limit} will do")


def expect_small_report(shop):
    totals = {"west": 214, "unknown": 400, "east": 200}
    unpriced = [(2, "gone"), (3, "gone"), (4, "dead-end")]
    regions = [{"region": region, "cents": cents} for region, cents in totals.items()]
    expect(
        app.report(shop.url),
        {"regions": regions, "unpriced": [{"order": n, "sku": sku} for n, sku in unpriced]},
    )


def check_orders_come_in_full_pages():
    at_most(2, "orders")


def check_customers_come_in_batches():
    at_most(2, "customers")


def check_products_and_replacements_come_in_batches():
    at_most(3, "products")


def check_nothing_is_fetched_twice():
    expect_small_report(shop := small_shop())
    expect(sorted(shop.asked_for), sorted(set(shop.asked_for)))


def check_nothing_needless_is_fetched():
    expect_small_report(shop := small_shop())
    expect({"9", "null", "only-cancelled"} & set(shop.asked_for), set())


def check_report_is_unchanged():
    expect_small_report(small_shop())


def check_empty_month_takes_one_request():
    shop = Shop([], [], [])
    expect([app.report(shop.url), shop.requests], [{"regions": [], "unpriced": []}, ["orders"]])


def check_next_report_sees_new_prices():
    shop = Shop([order(1, None, "a")], [], [product("a", 1)])
    app.report(shop.url)
    shop.records["products"] = [product("a", 5)]
    expect(app.report(shop.url)["regions"], [{"region": "unknown", "cents": 10}])


def check_failed_request_fails_the_report():
    for kind in ("customers", "products"):
        with raises("Error", about=kind):
            app.report(small_shop(broken=kind).url)
