def litres(length_m, width_m, shallow_m, deep_m):
    """The volume of a pool whose floor slopes evenly."""
    return length_m * width_m * (shallow_m + deep_m / 2) * 1000


def grams(table, product, volume_litres):
    return table[product] * volume_litres / 1000
