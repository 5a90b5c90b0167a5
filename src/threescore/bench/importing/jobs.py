"""What a reader makes of another harness's files. None is unknown, and nothing here is masked yet."""

import hashlib
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from threescore.agents.driving import Step
from threescore.bench.grading import Reported
from threescore.catalog.dates import moment_of, today
from threescore.catalog.files import is_name
from threescore.catalog.publishing import REVISIONS_FILE
from threescore.scoring.usage import MAX_NUMBER, Tokens


@dataclass(frozen=True)
class TrialError:
    """Why an attempt stopped early. If the agent is to blame the attempt still counts, with `tag`."""

    blame: Literal["agent", "provider", "setup"]
    message: str
    tag: str = "crashed"


@dataclass(frozen=True)
class ImportedAgent:
    """`altered` lists settings that make its attempts incomparable with ordinary ones."""

    name: str
    version: str = ""
    model: str = ""
    altered: tuple[str, ...] = ()


@dataclass(frozen=True)
class ImportedTrial:
    """One attempt. `scores` are by reward key or scorer, and `private` is text to be masked."""

    id: str
    label: str
    task: str
    agent: ImportedAgent
    scores: Mapping[str, float | None]
    trouble: TrialError | None = None
    started_at: datetime | None = None
    seconds: float | None = None
    cost_usd: float | None = None
    tokens: Tokens | None = None
    checksum: str = ""
    checks: Mapping[str, Reported] = field(default_factory=dict)
    steps: Sequence[Step] = ()
    verifier_output: str = ""
    private: Sequence[str] = ()


@dataclass(frozen=True)
class ImportedJob:
    """Attempts at one set of tasks, described by id. `missing` ones were planned and are not there."""

    origin: Literal["harbor", "inspect"]
    id: str
    dataset: str
    tasks: Mapping[str, str]
    trials: Sequence[ImportedTrial]
    missing: int = 0
    warnings: Sequence[str] = ()

    @property
    def tool(self) -> str:
        return self.origin.capitalize()


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:6]


def as_name(text: str) -> str:
    """`text` as a catalogue's id. Where that loses anything, a digest keeps different texts apart."""
    if is_name(text) and text not in ("suite.toml", REVISIONS_FILE):
        return text
    kept = re.sub(r"[^A-Za-z0-9._]+", "-", text[:100]).strip("-._")
    return f"{kept}-{digest(text)}".lstrip("-")


def amount(value: float | None) -> float | None:
    """A time or a cost, if it can be true."""
    return value if value is not None and 0 <= value <= MAX_NUMBER else None


def sum_of(values: Iterable[float | None]) -> float | None:
    """Unknown if any part is, or if there are none."""
    parts = [amount(value) for value in values]
    return amount(math.fsum(filter(None, parts))) if parts and None not in parts else None


def count_of(values: Iterable[float | None]) -> int | None:
    total = sum_of(values)
    return None if total is None else int(total)


def past_moment(text: str | None) -> datetime | None:
    moment = moment_of(text)
    return moment if moment and moment.date() <= today() + timedelta(days=1) else None
