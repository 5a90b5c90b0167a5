"""The filters that every report shares. A period is made of whole days in the user's time zone."""

import os
import re
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cache

from threescore.agents.reading.repositories import repository_name, repository_of
from threescore.base.errors import UsageError
from threescore.base.text import well_formed

_RECENT = re.compile(r"([1-9]\d{0,3})([dw])")
_YEARS = range(1970, 3000)


@dataclass(frozen=True)
class Filters:
    """Both `since` and `until` are included. `scripted` lets in prompts that a script sent."""

    since: date | None = None
    until: date | None = None
    repo: str | None = None
    branch: str | None = None
    agent: str | None = None
    scripted: bool = False

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise UsageError(
                f"The period starts on {self.since}, after it ends on {self.until}.",
                fix="Give an earlier --since.",
            )

    def where(self, table: str) -> tuple[str, list[object]]:
        """An SQL condition on `table`, and its values."""
        conditions: list[tuple[str, tuple[object, ...]]] = [
            ("TRUE" if self.scripted else "NOT {0}.scripted", ())
        ]
        if self.since:
            conditions.append(("{0}.day >= ?", (self.since.isoformat(),)))
        if self.until:
            conditions.append(("{0}.day <= ?", (self.until.isoformat(),)))
        if self.branch:
            conditions.append(("{0}.branch = ?", (well_formed(self.branch),)))
        if self.agent:
            conditions.append(("{0}.agent = ?", (self.agent,)))
        # Last, since it is the slowest to test.
        if repo := well_formed(self.repo or ""):
            # `cost --by repo` tells repositories of one name apart by the end of their paths.
            ends_so = "replace(substr({0}.repo, ?), '\\', '/') = ?"
            is_named = f"({{0}}.repo_name = ? OR {{0}}.repo IN (?, ?) OR {ends_so})"
            conditions.append((is_named, (*_spellings(repo), -len(repo) - 1, f"/{repo}")))
        condition = " AND ".join(text for text, _ in conditions).format(table)
        return condition, [value for _, values in conditions for value in values]

    def period_before(self) -> "Filters | None":
        """As many days, ending just before this period."""
        if self.since is None:
            return None
        days = max(((self.until or date.today()) - self.since).days + 1, 1)
        return replace(self, since=self.since - timedelta(days), until=self.since - timedelta(1))

    @property
    def repo_name(self) -> str | None:
        """Without the path that may have been given, which is nobody else's business."""
        return self.repo and repository_name(_spellings(self.repo)[-1])

    def describe_period(self) -> str:
        if self.since and self.until:
            return f"{self.since} to {self.until}"
        if self.since:
            days = (date.today() - self.since).days + 1
            return "today" if days == 1 else f"last {days} days" if 1 < days <= 90 else f"since {self.since}"
        return f"until {self.until}" if self.until else "all time"


def is_repo(given: str, repo: str | None) -> bool:
    """Whether `--repo given` means the stored `repo`."""
    return repo is not None and (repository_name(repo) == given or repo in _spellings(given))


@cache
def _spellings(repo: str) -> tuple[str, str, str]:
    """A repository is given by name, by its stored path, or by a path into it."""
    is_path = repo.startswith((".", "~")) or "/" in repo or os.sep in repo
    return repo, repo, repository_of(os.path.abspath(os.path.expanduser(repo))) if is_path else repo


def parse_day(text: str | None, option: str = "--since") -> date | None:
    """A date; `7d` or `4w` for the first of that many days or weeks up to today; or `all` for no limit."""
    text = (text or "all").strip()
    if text.lower() == "all":
        return None
    if recent := _RECENT.fullmatch(text.lower()):
        return date.today() - timedelta(int(recent[1]) * (7 if recent[2] == "w" else 1) - 1)
    try:
        day = datetime.fromisoformat(text).date()
    except ValueError:
        day = None
    if day is None or day.year not in _YEARS:
        raise UsageError(
            f"{option} {text!r} is not a date.", fix="Use a date such as 2026-03-01, or 7d, 4w or all."
        )
    return day
