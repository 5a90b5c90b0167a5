"""A fork is not billed for the calls that it copied, but it goes on carrying what they were sent."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from threescore.agents.reading.context import ContextPiece
from threescore.agents.reading.events import Event, Response


def with_inherited_context(own: list[Event], logged: Iterable[Event]) -> list[Event]:
    """`own`, with all that the copies in `logged` held as news to its first call of the main conversation."""
    first = next(_conversation(own), None)
    if first is None:
        return own
    held: list[ContextPiece] = []
    for call in _conversation(logged):
        held = [] if call.reset in ("compaction", "clearing") else held
        held += call.entered or ()
        if call is first:
            return [replace(first, entered=tuple(held)) if event is first else event for event in own]
    return own


def _conversation(events: Iterable[Event]) -> Iterator[Response]:
    calls = (event for event in events if type(event) is Response and event.entered is not None)
    return (call for call in calls if not (call.subagent or call.side))
