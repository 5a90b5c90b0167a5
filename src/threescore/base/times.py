"""Unix milliseconds, as stored, to the forms that people and scripts read."""

import time

_DAY_BY_QUARTER_HOUR: dict[tuple[int, int], str] = {}
_QUARTER_HOUR_MS = 900_000


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def day_of(at: int) -> str:
    """The ISO date in the user's time zone. Every zone's midnight falls on a quarter hour."""
    key = (at // _QUARTER_HOUR_MS, time.timezone)
    day = _DAY_BY_QUARTER_HOUR.get(key)
    if day is None:
        day = _DAY_BY_QUARTER_HOUR[key] = time.strftime("%Y-%m-%d", time.localtime(at // 1000))
    return day


def start_of(day: str) -> int:
    """The user's midnight at the start of an ISO date."""
    return int(time.mktime(time.strptime(day, "%Y-%m-%d"))) * 1000


def local_time(at: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at // 1000))


def iso_time(at: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at // 1000))


def zone_key() -> str:
    """Changes when the user's time zone does."""
    return f"{time.timezone}/{time.altzone}"
