import importlib
import itertools
import sys

GRAMS = (0, 1, 499, 500, 1000, 1001, 3000, 7499, 20000, 20001, 25010, 25030, 29999, 30000)
ZONES = ("local", "national", "islands", "abroad", "moon")


def fresh(*modules):
    for name in [name for name in sys.modules if name.split(".")[0] == "shipping"]:
        del sys.modules[name]
    return [importlib.import_module(f"shipping.{name}") for name in modules]


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def orders(parcel):
    sizes = itertools.product(GRAMS, (99, 100, 150, 151), (5000, 17350), (False, True))
    return itertools.product(itertools.starmap(parcel, sizes), ZONES, (False, True))


def all_quotes(carrier):
    quotes, parcel = fresh("quotes", "parcel")
    return [outcome(quotes.quote, carrier, *order) for order in orders(parcel.Parcel)]


def all_options():
    checkout, parcel = fresh("checkout", "parcel")
    return [outcome(checkout.options, *order) for order in orders(parcel.Parcel)]


def names():
    return fresh("carriers")[0].names()


def with_flat_rate(name, cents, size, zone, member):
    """Register a carrier that takes anything under 50 kg (or with no price, remove one), then ask."""
    quotes, checkout, carriers, parcel = fresh("quotes", "checkout", "carriers", "parcel")

    def price(item, zone):
        if item.grams > 50000:
            raise parcel.Unavailable("no")
        return cents

    if cents:
        carriers.register(name, price, len)
    else:
        carriers.unregister(name)
    order = (parcel.Parcel(*size), zone, member)
    return {"quote": outcome(quotes.quote, name, *order), "options": outcome(checkout.options, *order)}
