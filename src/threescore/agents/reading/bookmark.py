"""All that is needed to go on where the last read of a source stopped."""

import msgspec

from threescore.agents.reading.context_tracker import ContextTracker
from threescore.agents.reading.events import Command, FileUse

_MOST_CONTEXTS = 50


class Bookmark(msgspec.Struct, omit_defaults=True):
    offset: int = 0
    check: int = 0
    session: str = ""
    subagent: bool = False
    now: int = 0
    folder: str | None = None
    repo: str | None = None
    branch: str | None = None
    open_calls: dict[str, Command | FileUse] = {}
    contexts: dict[str, ContextTracker] = {}
    reader_state: bytes = b""

    def context(self, name: str = "") -> ContextTracker:
        """The main conversation's, or a subagent's."""
        if name not in self.contexts:
            if len(self.contexts) >= _MOST_CONTEXTS:
                del self.contexts[next(filter(None, self.contexts))]
            self.contexts[name] = ContextTracker(name)
        return self.contexts[name]
