"""The events that a sync stores, for tests of what no report shows whole."""

from threescore.agents.reading.events import Response
from threescore.history.store.chunks import events_of
from threescore.history.store.database import open_store
from threescore.history.sync.update import sync


def stored_events(kind, folder=None):
    with open_store(folder) as store:
        sync(store)
        keys = store.column("SELECT key FROM sessions ORDER BY id")
        return [event for key in keys for event in events_of(store, key) if type(event) is kind]


def stored_calls(folder=None):
    return stored_events(Response, folder)


def entered(*calls):
    """Each piece as (cause, tool, path)."""
    return [(piece.cause, piece.tool, piece.path) for call in calls for piece in call.entered or ()]


def tokens_of(cause, calls):
    return sum(piece.tokens for call in calls for piece in call.entered or () if piece.cause == cause)
