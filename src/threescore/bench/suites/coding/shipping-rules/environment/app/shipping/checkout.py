from .parcel import Unavailable
from .quotes import quote


def options(parcel, zone, member=False):
    """(carrier, cents, days) for each carrier that takes the parcel, cheapest first."""
    found = []
    for carrier in ("post", "swift", "freight"):
        try:
            cents = quote(carrier, parcel, zone, member)
        except Unavailable:
            continue
        days = 1 if carrier == "swift" else 3
        if zone == "abroad":
            days += 2 if carrier == "swift" else 7
        if carrier == "freight" and zone != "local":
            days += 2
        found.append((carrier, cents, days))
    return sorted(found, key=lambda option: option[1])
