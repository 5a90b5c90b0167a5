"""Syncs the test's home and looks at the store, without the cost of a process."""

import msgspec

from threescore.history.reports.export import export_sessions
from threescore.history.reports.filters import Filters
from threescore.history.reports.tasks import list_tasks
from threescore.history.store.database import open_store
from threescore.history.sync.update import sync

EVERYTHING = Filters(scripted=True)


def synced(folder=None):
    with open_store(folder) as store:
        return sync(store)


def exported(folder=None):
    with open_store(folder) as store:
        sync(store)
        return msgspec.to_builtins(list(export_sessions(store, EVERYTHING)))


def only_session():
    [session] = exported()
    return session


def stored_tasks():
    with open_store() as store:
        sync(store)
        return list_tasks(store, EVERYTHING)


def texts(session):
    return [prompt["text"] for prompt in session["prompts"]]


def commands(session):
    return [(command["command"], command["exitCode"]) for command in session["commands"]]


def tokens(*sessions):
    """Uncached input, cache reads, cache writes and output."""
    kinds = ("input", "cacheRead", "cacheWrite", "output")
    return tuple(sum(session["tokens"][kind] or 0 for session in sessions) for kind in kinds)
