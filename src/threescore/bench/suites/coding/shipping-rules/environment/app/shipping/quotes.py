from .parcel import ZONES, Unavailable


def quote(carrier, parcel, zone, member=False):  # noqa: C901
    if zone not in ZONES:
        raise ValueError(f"unknown zone: {zone}")
    if parcel.grams <= 0:
        raise ValueError("a parcel must weigh something")
    if carrier != "freight" and parcel.longest_cm > 150 and carrier in ("post", "swift"):
        raise Unavailable("too long")
    if carrier == "post":
        if parcel.grams > 20000:
            raise Unavailable("too heavy")
        cents = 350 + parcel.grams // 500 * 45
        if zone == "abroad":
            cents *= 3
        elif zone != "local":
            cents += 120
    elif carrier == "swift":
        if zone == "islands":
            raise Unavailable("no service to the islands")
        if parcel.grams >= 30000:
            raise Unavailable("too heavy")
        cents = 700 + -(-parcel.grams // 1000) * 90
        if parcel.longest_cm >= 100:
            cents += 500
    elif carrier == "freight":
        if parcel.fragile and zone != "local":
            raise Unavailable("fragile goods go by local freight only")
        cents = max(2500, parcel.grams // 10)
    else:
        raise ValueError(f"unknown carrier: {carrier}")
    if parcel.fragile and carrier != "post":
        cents += 333
    if zone == "abroad" and carrier != "post":
        cents = round(cents * 1.5)
    if carrier == "freight" and zone == "islands":
        cents += 1500
    if member and cents > 1000:
        cents -= cents // 10
    if parcel.value > 5000:
        cents += (parcel.value - 5000) // 100
    return cents
