"""How figures are written for people: rounded half up, and "unknown" rather than 0."""

from datetime import date

from threescore.scoring.rounding import round_half_up

UNKNOWN = "unknown"
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def number(value: float | None, places: int = 0) -> str:
    """12,345 or 16.7"""
    if value is None:
        return UNKNOWN
    return f"{round_half_up(value * 10**places) / 10**places:,.{places}f}"


def compact(value: float | None) -> str:
    """950, 12.3k or 4.1M"""
    for size, letter in ((10**9, "B"), (10**6, "M"), (10**3, "k")):
        if value is not None and abs(value) >= size * 0.99995:
            return number(value / size, 1).removesuffix(".0") + letter
    return number(value)


def percent(share: float | None) -> str:
    """0.845 is 85%."""
    return UNKNOWN if share is None else f"{number(share * 100)}%"


def dollars(amount: float | None) -> str:
    """$1.20, or $0.004 where cents would hide the amount."""
    if amount is None:
        return UNKNOWN
    if 0 < abs(amount) < 0.0005:
        return "<$0.001"
    sign = "-" if amount < 0 else ""
    return f"{sign}${number(abs(amount), 3 if 0 < abs(amount) < 0.01 else 2)}"


def duration(seconds: float | None) -> str:
    """4.2 s, 3 min 5 s or 2 h 10 min"""
    if seconds is None:
        return UNKNOWN
    whole = round_half_up(seconds)
    if whole < 60:
        return f"{number(seconds, 1 if whole < 10 else 0)} s"
    if whole < 3600:
        return f"{whole // 60} min {whole % 60} s".removesuffix(" 0 s")
    minutes = round_half_up(seconds / 60)
    return f"{minutes // 60:,} h {minutes % 60} min".removesuffix(" 0 min")


def day(value: date | None) -> str:
    """3 Mar 2026, whatever the locale."""
    return UNKNOWN if value is None else f"{value.day} {_MONTHS[value.month - 1]} {value.year}"
