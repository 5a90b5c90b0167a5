"""Reads one cell. Each reader raises CellError with the fix, and gives None for an unknown value."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta

from threescore.catalog.dates import moment_of, timestamp
from threescore.scoring.usage import MAX_NUMBER

_MAX_LENGTH = 60
_UNKNOWN = ("", "-", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null", "unknown")
_YES = (
    "yes",
    "y",
    "true",
    "t",
    "1",
    "1.0",
    "pass",
    "passed",
    "ok",
    "✓",
    "✔",
    "✅",
    "wahr",
    "vrai",
    "verdadero",
)
_NO = ("no", "n", "false", "f", "0", "0.0", "fail", "failed", "✗", "✘", "❌", "falsch", "faux", "falso")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_SERIAL_EPOCH = datetime(1899, 12, 30)

_EITHER_MARK = r"[1-9]\d{0,2}[.,]\d{3}"
_UNIT = r"([\d.,]+) ?(h(?:rs?|ours?)?|m(?:ins?|inutes?)?|s(?:ecs?|econds?)?) ?"
_CLOCK = r"[ ,]+(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)?(?: utc)?$"
_SMALL_FIRST = r"(\d{1,2})([/.-]) ?(\d{1,2})[/.-] ?(\d{4}|\d\d)"


class CellError(ValueError):
    """Its message says how to write the value."""


def is_unknown(cell: str) -> bool:
    return cell.lower() in _UNKNOWN


def read_passed(cell: str) -> bool:
    word = cell.lower().removesuffix("\ufe0f")
    if word not in _YES + _NO:
        raise CellError("Write yes or no.")
    return word in _YES


def decimal_mark_of(cells: Iterable[str]) -> str:
    """The mark that the unambiguous numbers of a file agree on; empty if they show none, or both."""
    marks = {_evident_mark(re.sub(r"[^\d.,]", "", cell[:_MAX_LENGTH])) for cell in cells} - {""}
    return marks.pop() if len(marks) == 1 else ""


def read_number(cell: str, decimal_mark: str) -> float | None:
    if is_unknown(cell):
        return None
    text = re.sub(r"(?<=\d)[\s'’](?=\d{3}(?!\d))", "", _short(cell)).removeprefix("+")
    mark = _evident_mark(text) or decimal_mark
    if not mark and re.fullmatch(_EITHER_MARK, text):
        raise CellError("That could be a fraction or thousands: give --decimal point or --decimal comma.")
    point, group = (",", r"\.") if mark == "," else (r"\.", ",")
    if not re.fullmatch(rf"(?=.?\d)(\d*|[1-9]\d{{0,2}}({group}\d{{3}})+)({point}\d*)?(e[+-]?\d\d?)?", text):
        raise CellError("Write a number of 0 or more.")
    number = float(re.sub(group, "", text).replace(",", "."))
    if number > MAX_NUMBER:
        raise CellError(f"Write a number up to {MAX_NUMBER:,}.")
    return number


def read_count(cell: str, decimal_mark: str) -> int | None:
    number = 0 if cell.lower() == "none" else read_number(cell, decimal_mark)
    if number is not None and number != int(number):
        raise CellError("Write a whole number.")
    return None if number is None else int(number)


def read_dollars(cell: str, decimal_mark: str) -> float | None:
    if re.search(r"[€£¥₹]|eur|gbp|chf", cell.lower()):
        raise CellError("Give costs in US dollars.")
    amount = re.sub(r"us ?\$|\$|usd", "", _short(cell)).strip()
    # Accounting formats write nothing spent as "$ -".
    if amount == "free" or (amount == "-" and "$" in cell):
        return 0.0
    return read_number(amount, decimal_mark)


def read_seconds(cell: str, decimal_mark: str, unit: int = 1) -> float | None:
    """A bare number, in units of `unit` seconds, or 0:01:30, or 1m 30s."""
    text = _short(cell)
    if clock := re.fullmatch(r"(\d+):([0-5]\d):([0-5]\d(?:[.,]\d+)?)", text):
        return int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
    if ":" in text:
        raise CellError("That could be hours or minutes: write seconds, or h:mm:ss.")
    if re.fullmatch(f"(?:{_UNIT})+", text):
        parts = re.findall(_UNIT, text)
        return sum((read_number(amount, decimal_mark) or 0) * _SECONDS_IN[name[0]] for amount, name in parts)
    number = read_number(cell, decimal_mark)
    return None if number is None else number * unit


def date_order_of(cells: Iterable[str]) -> str:
    """dmy or mdy, if some date of the file can only be read so and none the other way."""
    orders = set()
    for cell in cells:
        if found := re.match(_SMALL_FIRST, cell):
            orders |= {order for order, day in (("dmy", found[1]), ("mdy", found[3])) if int(day) > 12}
    return orders.pop() if len(orders) == 1 else ""


def read_date(cell: str, order: str) -> str | None:
    """The cell as a `testedAt`. A time with no zone is taken as UTC."""
    if is_unknown(cell):
        return None
    text = _short(cell)
    if moment := moment_of(text.upper()):
        return timestamp(moment) if ":" in text else moment.date().isoformat()
    if re.fullmatch(r"[45]\d{4}([.,]\d+)?", text):
        return (_SERIAL_EPOCH + timedelta(days=float(text.replace(",", ".")))).date().isoformat()
    clock = re.search(_CLOCK, text)
    try:
        day = _read_day(text[: clock.start()] if clock else text, order)
        return f"{day}T{_read_clock(clock)}Z" if clock else day.isoformat()
    except CellError:
        raise
    except ValueError as error:
        raise CellError("Write a real date, as 2026-03-01.") from error


def _short(cell: str) -> str:
    if len(cell) > _MAX_LENGTH:
        raise CellError("That is too long to be a number or a date.")
    return " ".join(cell.lower().removeprefix("'").split())


def _evident_mark(digits: str) -> str:
    marks = re.findall(r"[.,]", digits)
    if not marks or re.fullmatch(_EITHER_MARK, digits):
        return ""
    last: str = marks[-1]
    return last if marks.count(last) == 1 else {".": ",", ",": "."}[last]


def _read_day(text: str, order: str) -> date:
    if found := re.fullmatch(r"(\d{4})[/.-](\d{1,2})[/.-](\d{1,2})", text):
        return date(*map(int, found.groups()))
    if found := re.fullmatch(_SMALL_FIRST, text):
        first, second = int(found[1]), int(found[3])
        # Nobody who writes dates with dots puts the month first.
        order = order or date_order_of([text]) or ("dmy" if first == second or found[2] == "." else "")
        if not order:
            raise CellError("That could be day or month first: give --date-order dmy or --date-order mdy.")
        return date(_year(found[4]), *((second, first) if order == "dmy" else (first, second)))
    (month,) = (_MONTHS.index(word[:3]) + 1 for word in re.findall(r"[a-z]+", text) if word[:3] in _MONTHS)
    day, year = sorted(re.findall(r"\b\d{1,4}(?!\d)", text), key=lambda digits: len(digits) == 4)
    return date(_year(year), month, int(day))


def _year(digits: str) -> int:
    return int(digits) + (2000 if len(digits) == 2 else 0)


def _read_clock(clock: re.Match[str]) -> time:
    hour = int(clock[1])
    if clock[4]:
        hour = hour % 12 + (12 if clock[4] == "pm" else 0)
    return time(hour, int(clock[2]), int(clock[3] or 0))
