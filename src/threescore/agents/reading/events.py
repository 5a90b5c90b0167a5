"""What happened in a session, in the same terms for every agent.

The store keeps these as they are, so a field may be added with a default but never renamed or removed.
"""

from typing import Literal, Self

import msgspec

from threescore.agents.reading.context import ContextPiece, LoadedItem, ResetKind, SideCall, UsedTool
from threescore.scoring.task_boundary import is_break

_SAID_ONCE = ("provider", "tier", "region", "cache_seconds", "window", "subagent_type", "account")


class Event(msgspec.Struct, tag=True, omit_defaults=True, gc=False):
    """Times are Unix milliseconds.

    `id` is the same whenever the event is read again, from whatever file, which makes reading twice
    harmless. An agent that gives a fork's inherited history new ids names the original in `copy_of`.
    """

    id: str
    at: int
    ended: int = 0
    subagent: bool = False
    copy_of: str | None = None

    def updated_by(self, later: Self) -> Self:
        """What is known after seeing this event a second time. It may change `self`."""
        later.at, later.ended = self._times_with(later)
        return later

    def _times_with(self, other: "Event") -> tuple[int, int]:
        """A copy that is written long afterwards must not make the time between look like work."""
        first, second = (self, other) if self.at <= other.at else (other, self)
        is_replay = first.ended and is_break(second.at - first.ended)
        return first.at, first.ended if is_replay else max(first.ended, second.ended)


class Prompt(Event):
    """`handoff` marks a plan that the agent wrote; `undated`, a log whose times are only a guess."""

    text: str = ""
    repo: str | None = None
    branch: str | None = None
    handoff: bool = False
    scripted: bool = False
    undated: bool = False

    def updated_by(self, later: Self) -> Self:
        repo = self.repo or later.repo
        # Of two records of one prompt, the one with a real time is the better.
        kept = (
            (later if self.undated else self) if self.undated != later.undated else super().updated_by(later)
        )
        kept.repo = repo
        return kept


class Response(Event):
    """One call of the model. `input` is uncached, `output` includes reasoning, and None is unknown.

    `cache_write_hour` is the part of `cache_write` that is kept for an hour, at a higher price.
    `acted` is false while the response has said and done nothing. `estimated` counts were rounded by the
    agent, and `summed` ones cover many calls.

    `context` is empty for the main conversation, and otherwise names a subagent's. `entered` is what came
    into it since its previous call, that call's own words included, and is None where that was not recorded.
    `reset` is what happened to the context in that time. A `side` call is outside the conversation,
    and has `entered` only if it was sent that context, as a compaction's is.
    `asked` means that the response ended by asking the person something. `account` is the log folder.
    """

    model: str | None = None
    input: int | None = None
    cache_read: int | None = None
    cache_write: int | None = None
    output: int | None = None
    cache_write_hour: int = 0
    acted: bool = True
    estimated: bool = False
    summed: bool = False
    provider: str | None = None
    tier: str | None = None
    region: str | None = None
    cache_seconds: int | None = None
    window: int | None = None
    side: SideCall | None = None
    context: str = ""
    subagent_type: str | None = None
    reset: ResetKind | None = None
    entered: tuple[ContextPiece, ...] | None = None
    loaded: tuple[LoadedItem, ...] = ()
    used: tuple[UsedTool, ...] = ()
    asked: bool = False
    account: str | None = None

    def updated_by(self, later: Self) -> Self:
        # A response is logged again as it streams, and its counts only grow.
        kept, other = (later, self) if later._size() > self._size() else (self, later)
        kept.at, kept.ended = self._times_with(later)
        kept.acted, kept.model = self.acted or later.acted, self.model or later.model
        kept.asked = self.asked or later.asked
        if other.used:
            kept.used = tuple(dict.fromkeys(self.used + later.used))
        for name in _SAID_ONCE:
            if getattr(kept, name) is None:
                setattr(kept, name, getattr(other, name))
        if other.side and other.subagent == kept.subagent and kept.context in ("", other.context):
            kept.side, kept.context = other.side, other.context
        if other.entered is not None and (kept.entered is None or other._detail() > kept._detail()):
            kept.side = kept.side if kept.context == other.context else None
            kept.subagent, kept.context = other.subagent, other.context
            kept.reset, kept.entered, kept.loaded = other.reset, other.entered, other.loaded
        return kept

    def _detail(self) -> tuple[bool, int]:
        """A subagent's log can replay its parent's calls, and a parent's log holds a part of a subagent's."""
        tokens = sum(piece.tokens for piece in self.entered or ())
        return not self.subagent, tokens

    def _size(self) -> int:
        return (self.input or 0) + (self.cache_read or 0) + (self.cache_write or 0) + (self.output or 0)


class Command(Event):
    """A shell command. `failed` can be known where `exit_code` is not."""

    line: str = ""
    folder: str | None = None
    call_id: str | None = None
    exit_code: int | None = None
    failed: bool = False

    def updated_by(self, later: Self) -> Self:
        return self if self.ended and not later.ended else super().updated_by(later)


class FileUse(Event):
    """The agent edited or read a file. `part` tells apart reads of different ranges."""

    action: Literal["edit", "read"] = "read"
    path: str = ""
    part: str = ""


class Mark(Event):
    """`interrupt`: the person stopped the agent. `aside`: they used a slash command, which is no turn.

    `activity`: the agent was at work, in a way that no other event shows. `refusal`: a tool call was
    not allowed. An aside has the `command`, such as `/review`, and the `arguments` typed after it.
    """

    kind: Literal["interrupt", "aside", "activity", "refusal"] = "activity"
    command: str = ""
    arguments: str = ""


class ContextReset(Event):
    """A context was summarised, emptied, or trimmed of old tool results. None is unknown."""

    kind: ResetKind = "compaction"
    context: str = ""
    automatic: bool | None = None
    tokens_before: int | None = None


class Place(Event):
    """Where a session began, for activity that belongs to no task."""

    repo: str | None = None
    branch: str | None = None

    def updated_by(self, later: Self) -> Self:
        return later if (later.subagent, later.at) < (self.subagent, self.at) else self


class Withdrawn(Event):
    """The event with this id did not happen after all: a refused call, a prompt taken out of the queue."""


LogEvent = Prompt | Response | Command | FileUse | Mark | ContextReset | Place | Withdrawn


def merged(earlier: Event, later: Event) -> Event:
    """What is known from two events with one id. A withdrawal is final."""
    if type(later) is Withdrawn:
        return later
    return earlier.updated_by(later) if type(earlier) is type(later) else earlier
