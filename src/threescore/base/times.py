"""Unix milliseconds, as stored, to the forms that people and scripts read."""

import time
from bisect import bisect_left

_DAY_BY_QUARTER_HOUR: dict[tuple[int, int], str] = {}
_QUARTER_HOUR_MS = 900_000
_WEEK_SECONDS = 7 * 86_400
# From 2022, before any agent wrote a log, to 2037.
_WEEKS = range(1_640_995_200, 2_140_000_000, _WEEK_SECONDS)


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
    """Changes when the user's time zone does, if only in when its clocks change."""
    offsets = [_offset_at(week) for week in _WEEKS]
    changes = [
        (_next_change(week, before), after)
        for week, before, after in zip(_WEEKS, offsets, offsets[1:], strict=False)
        if before != after
    ]
    return f"{offsets[0]} {changes}"


def _offset_at(second: int) -> int:
    return time.localtime(second).tm_gmtoff


def _next_change(start: int, offset: int) -> int:
    moments = range(start, start + _WEEK_SECONDS + 1, _QUARTER_HOUR_MS // 1000)
    return moments[bisect_left(moments, True, key=lambda moment: _offset_at(moment) != offset)]
