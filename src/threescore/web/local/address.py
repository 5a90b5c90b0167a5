"""A page's address: the filters that it holds, and links that keep them."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from math import ceil
from urllib.parse import urlencode

from threescore.base.errors import UsageError
from threescore.base.text import well_formed
from threescore.history.reports.filters import Filters, parse_day
from threescore.web.rendering import Link

DEFAULT_SINCE = "30d"
FILTERS = ("since", "until", "repo", "branch", "agent", "scripted")
LONGEST_VALUE = 500
_PERIODS = {"7d": "7 days", "30d": "30 days", "90d": "90 days", "all": "All time"}
_LIST_OPTIONS = ("q", "kind", "order", "from", "by")
_MOST_DIGITS = 9


@dataclass(frozen=True)
class Paging:
    number: int
    size: int
    total: int

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def end(self) -> int:
        return min(self.offset + self.size, self.total)

    @property
    def last(self) -> int:
        return max(1, ceil(self.total / self.size))


class Address:
    def __init__(self, path: str, query: Iterable[tuple[str, str]]) -> None:
        """Of a name that is given twice, the last value that is not blank counts.

        The filter menu sends its `period`, which holds only if both of its days were left blank.
        """
        self.path = path
        self.query = {name: well_formed(value) for name, value in query if value.strip()}
        if (period := self.query.pop("period", None)) and "until" not in self.query:
            self.query.setdefault("since", period)

    def get(self, name: str, default: str = "") -> str:
        value = self.query.get(name, default)
        if len(value) > LONGEST_VALUE or "\0" in value:
            raise UsageError(
                f"The {name} in the address is not usable.",
                fix=f"Keep it to {LONGEST_VALUE} characters of text.",
            )
        return value

    def choice(self, name: str, choices: Collection[str]) -> str | None:
        value = self.get(name)
        if value and value not in choices:
            raise UsageError(
                f"There is no {name} called {value!r}.", fix=f"Choose from: {', '.join(choices)}."
            )
        return value or None

    def number(self, name: str) -> int:
        value = self.get(name, "1")
        if not (value.isascii() and value.isdigit() and len(value) <= _MOST_DIGITS and int(value)):
            raise UsageError(f"There is no {name} {value!r}.", fix="Count from 1.")
        return int(value)

    def paging(self, size: int, total: int) -> Paging:
        """The page asked for, or else the one that holds `turn`. A page beyond the end is the last."""
        number = self.number("page") if self.get("page") else ceil(self.number("turn") / size)
        return Paging(min(number, Paging(1, size, total).last), size, total)

    @property
    def since(self) -> str:
        """The default period ends today, so it cannot apply beside `until`."""
        return self.get("since", "all" if self.get("until") else DEFAULT_SINCE)

    @property
    def filters(self) -> Filters:
        since, until = parse_day(self.since, "The first day"), parse_day(self.get("until"), "The last day")
        if since and until and since > until:
            raise UsageError(
                f"The period starts on {since}, after it ends on {until}.", fix="Give an earlier first day."
            )
        repo, branch, agent = (self.get(name) or None for name in ("repo", "branch", "agent"))
        return Filters(
            since, until, repo, branch, agent, scripted=self.choice("scripted", ("yes", "no")) == "yes"
        )

    @property
    def periods(self) -> list[Link]:
        chosen = None if self.get("until") else self.since
        return [
            Link(label, self.changed(since=since, until=None), since == chosen)
            for since, label in _PERIODS.items()
        ]

    def to(self, path: str, **values: object) -> str:
        """Another page, with the same filters."""
        kept = {name: self.query.get(name) for name in FILTERS}
        query = {name: value for name, value in (kept | values).items() if name != "token"}
        query["token"] = self.query.get("token")
        return f"{path}?{urlencode({name: value for name, value in query.items() if value is not None})}"

    def changed(self, **values: object) -> str:
        """This page, from its start, with some values changed or, with None, taken out."""
        return self.to(self.path, **{**self._own(), "page": None, **values})

    def from_list(self, path: str, **values: object) -> str:
        """A task's page, which remembers the search and the page of the list that led to it."""
        page = self.query.get("page") if self.path == "/tasks" else None
        return self.to(path, **{**self._own(), "from": page, **values})

    @property
    def back_to_list(self) -> str:
        return self.to("/tasks", **{**self._own(), "from": None, "page": self.query.get("from")})

    def unfiltered(self, path: str) -> str:
        return self.to(path, **dict.fromkeys(FILTERS))

    def hidden_fields(self, *left_out: str) -> list[tuple[str, str]]:
        """What a form that sets `left_out` has to carry along."""
        return [
            (name, self.query[name])
            for name in (*FILTERS, *_LIST_OPTIONS, "token")
            if name in self.query and name not in left_out
        ]

    def _own(self) -> dict[str, str]:
        return {name: self.query[name] for name in _LIST_OPTIONS if name in self.query}


def query_of(filters: Filters) -> dict[str, object]:
    """The values of an address that holds `filters`. The default period goes without saying."""
    is_default = filters.since == parse_day(DEFAULT_SINCE) and not filters.until
    since = None if is_default else filters.since or "all"
    return asdict(filters) | {"since": since, "scripted": "yes" if filters.scripted else None}
