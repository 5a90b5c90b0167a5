"""Who is running a command: the session, the agent and its tool call."""

import os

NO_AGENT = "terminal"


class OutputLimits:
    """How an agent cuts long output by itself, in characters."""

    def __init__(self, whole: int, *, preview: int | None = None, failure: int | None = None) -> None:
        self.whole = whole  # The most that is shown whole.
        self.preview = preview or whole  # What is shown of anything longer.
        self.failure = failure  # The most that is shown of a failure, if that has a limit of its own.

    def shown_of(self, size: int, *, failed: bool) -> int:
        if failed and self.failure:
            return min(size, self.failure)
        return size if size <= self.whole else self.preview


class Caller:
    def __init__(
        self, session: str, agent: str, call_id: str = "", limits: OutputLimits | None = None
    ) -> None:
        self.session = session  # Empty outside an agent, where runs are grouped by project.
        self.agent = agent
        self.call_id = call_id
        self.limits = limits


def is_off() -> bool:
    return is_set("THREESCORE_OFF")


def is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() not in ("", "0", "false", "no")
