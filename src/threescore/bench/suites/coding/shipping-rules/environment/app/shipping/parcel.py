from dataclasses import dataclass

ZONES = ("local", "national", "islands", "abroad")


class Unavailable(Exception):
    """The carrier does not take this parcel to this zone."""


@dataclass(frozen=True)
class Parcel:
    grams: int
    longest_cm: int = 30
    value: int = 0
    fragile: bool = False
