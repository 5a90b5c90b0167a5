"""Counts and money, written the same way in the terminal and on pages. None is unknown."""

_UNITS = ((10**9, "B"), (10**6, "M"), (10**3, "k"))


def compact(count: int | None) -> str:
    if count is None:
        return "unknown"
    for size, unit in _UNITS:
        if count >= max(size * 0.99995, 10_000):
            return f"{count / size:,.1f}{unit}"
    return f"{count:,}"


def dollars(whole: float | None, known_part: float = 0) -> str:
    """`known_part` is what can be priced when the `whole` cannot."""
    if whole is None:
        return f"≥ {dollars(known_part)}" if known_part >= 0.01 else "unknown"
    return "< $0.01" if 0 < whole < 0.005 else f"${whole:,.2f}"


def percent(value: int | None) -> str:
    return "–" if value is None else f"{value}%"
