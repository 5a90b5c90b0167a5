"""What the writers of test logs share. Each agent's writer speaks the same small language."""

import json
from datetime import UTC, datetime, timedelta
from itertools import count

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
_ids = count(1)


def new_id(prefix="id"):
    return f"{prefix}-{next(_ids):06}"


class LogWriter:
    """Subclasses add `prompt`, `reply`, `command`, `edit`, `interrupt` and `injected`, each returning self.

    `logs` names what the agent's format can hold, and the contract suite tests only that.
    """

    agent = ""
    logs = frozenset({"times", "tokens", "exit codes", "commands", "interrupts", "branch", "lines"})

    def __init__(self, home, *, folder="/home/dev/shop", branch="main", start=START):
        self.home, self.folder, self.branch, self.now = home, folder, branch, start
        self.session = new_id("session")
        self.records = []

    def wait(self, **delay):
        self.now += timedelta(**delay)
        return self

    def stamp(self):
        return self.now.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def ask(self, text):
        """A prompt and its answer."""
        return self.prompt(text).wait(seconds=5).reply().wait(seconds=5)

    def add(self, record):
        self.records.append(record)
        return self

    def content(self):
        return b"".join(json.dumps(record).encode() + b"\n" for record in self.records)

    def save(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(self.content())
        return self
