"""A finding: what to change, what that is worth, and the sessions that show it."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec

from threescore.improve.edits import Edit
from threescore.scoring.notation import dollars
from threescore.scoring.spend.replay_terms import ReplayHabits


class SavingRange(msgspec.Struct, frozen=True):
    """Dollars at list price, under the cautious and the hopeful assumptions."""

    low: float
    high: float

    def __str__(self) -> str:
        return f"{dollars(self.low)} to {dollars(self.high)}"


class SessionEvidence(msgspec.Struct, frozen=True, rename="camel"):
    """A session to open. `key`, `task` and `turn` lead to its page; `quote` is from a prompt."""

    session: str
    agent: str
    day: str
    repo: str | None
    note: str
    key: int
    task: int | None = None
    turn: int | None = None
    quote: str = ""


class ProposedChange(msgspec.Struct, frozen=True):
    """With no `edits`, the person has to do what the `summary` says. An `obstacle` stops the edits."""

    summary: str
    edits: Sequence[Edit] = ()
    obstacle: str = ""


class HabitRange(NamedTuple):
    cautious: ReplayHabits
    hopeful: ReplayHabits


class ImproveFinding(msgspec.Struct, frozen=True):
    """`habits` is the change as a replay sees it, for each agent that it touches.

    `from_tokens` is how large a context must grow for the change to do anything, and `times_said` in how
    many sessions a rule was said.
    """

    id: str
    kind: str
    title: str
    why: str
    change: ProposedChange
    evidence: Sequence[SessionEvidence]
    agents: Sequence[str]
    saving: SavingRange | None = None
    bill: float = 0
    assumptions: Sequence[str] = ()
    habits: Mapping[str, HabitRange] = {}
    repo: str | None = None
    from_tokens: int = 0
    needs_hooks: bool = False
    times_said: int = 0


def short_hash(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:6]
