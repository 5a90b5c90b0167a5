"""Claude Code's queue of prompts typed while it works.

An entry is logged again when it is delivered, or never. So it counts at once, and is withdrawn if it
comes back.
"""

import msgspec

from threescore.agents.reading.transcript import text_key

_MOST_ENTRIES = 100


class QueuedPrompt(msgspec.Struct):
    """`id` is None for what is no prompt, such as a notification."""

    id: str | None
    length: int
    key: str
    waiting: bool = True


class Queue(msgspec.Struct):
    entries: list[QueuedPrompt] = []

    def add(self, id: str | None, text: str) -> None:
        self.entries = [*self.entries[-_MOST_ENTRIES:], QueuedPrompt(id, len(text), text_key(text))]

    def hand_over(self, text: str) -> None:
        """An entry left the queue for the agent: the one with this text, or else the oldest."""
        waiting = [entry for entry in self.entries if entry.waiting]
        named = [entry for entry in waiting if entry.key == text_key(text)]
        for entry in (named or waiting)[:1]:
            entry.waiting = False

    def take_back(self) -> list[str]:
        """The ids of the entries that the person pulled out again to edit."""
        return self._drop([entry for entry in self.entries if entry.waiting])

    def delivered_as(self, text: str) -> list[str]:
        """The ids of the entries that `text` repeats. Several can arrive as one prompt, a line apart."""
        repeated, position = [], 0
        for entry in self.entries:
            end = position + entry.length
            if entry.id and text[end : end + 1] in ("", "\n") and text_key(text[position:end]) == entry.key:
                repeated.append(entry)
                position = end + 1 + text.startswith("\n\n", end)
        if not repeated:
            # The conversation has moved on: the same words later would be a new prompt.
            self.entries = [entry for entry in self.entries if entry.waiting]
        return self._drop(repeated)

    def _drop(self, dropped: list[QueuedPrompt]) -> list[str]:
        self.entries = [entry for entry in self.entries if entry not in dropped]
        return [entry.id for entry in dropped if entry.id]
