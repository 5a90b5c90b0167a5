"""A model call, its tokens and their prices, and the causes that they are charged to."""

from collections.abc import Iterable, Sequence
from operator import mul
from typing import Literal, NamedTuple

import msgspec

CAUSES = {
    "fixed": "System prompt, tool definitions, instructions",
    "files": "Files read",
    "commands": "Output of commands",
    "search": "Search results",
    "tools": "MCP, web and subagents' answers",
    "replies": "The agent's own text and edits, carried",
    "prompts": "Your prompts",
    "output": "Writing text, edits and reasoning",
    "unexplained": "What the logs cannot explain",
}
CAUSE_TITLES = {
    "fixed": "Fixed context",
    "files": "Files read",
    "commands": "Command output",
    "search": "Search results",
    "tools": "Other tools",
    "replies": "Earlier replies",
    "prompts": "Your prompts",
    "output": "Writing replies",
    "unexplained": "Unexplained",
}
LIST_PRICES = "Dollars are list prices. On a subscription, read them as shares of your allowance."
UNEXPLAINED_REASONS = {
    "not-in-log": "The context grew by more than the log shows",
    "earlier-history": "The session went on from history that is not in its log",
    "side-call": "Calls outside the conversation, such as those that compact it",
    "uncounted": "Calls that the log has no count for",
    "totals-only": "The agent logs totals, not each call",
    "not-recorded": "The agent's log does not say what entered the context",
    "log-gone": "The log was deleted before threescore kept what entered the context",
}
REBUILD_CAUSES = {
    "idle": "after a pause",
    "model-switch": "after a change of model or speed",
    "compaction": "after a compaction",
    "other": "for no reason that the log shows",
}


class Origin(NamedTuple):
    """Where tokens came from. For the cause `unexplained`, `tool` is a key of `UNEXPLAINED_REASONS`."""

    cause: str
    tool: str = ""
    file: str = ""


OUTPUT = Origin("output")
SYSTEM = Origin("fixed", "system")
THINKING = Origin("replies", "thinking")
NOT_IN_LOG = Origin("unexplained", "not-in-log")
EARLIER_HISTORY = Origin("unexplained", "earlier-history")

Sized = tuple[Origin, float]


class TokenRates(NamedTuple):
    """Dollars for one token of each kind."""

    input: float
    cache_read: float
    cache_write: float
    cache_write_hour: float
    output: float


class Billed(NamedTuple):
    """Tokens by the rate that they pay. No token is in two counts, so `cache_write` is the short-lived."""

    input: float = 0
    cache_read: float = 0
    cache_write: float = 0
    cache_write_hour: float = 0
    output: float = 0

    @property
    def context(self) -> float:
        return self.input + self.cache_read + self.cache_write + self.cache_write_hour

    def dollars(self, rates: TokenRates) -> float:
        total: float = sum(map(mul, self, rates))
        return total


def add_billed(parts: Iterable[Sequence[float]]) -> Billed:
    return Billed(*map(sum, zip(*parts, strict=True)))


class ModelCall(msgspec.Struct, gc=False):
    """`entered` is what came into `context` since its last call, with estimated sizes.

    What those do not cover goes to `unknown`, if given. A call with `outside` is part of no context, and
    all its input is charged to that. `model` is whatever a cache is kept for: the model and its speed.
    """

    at: int
    tokens: Billed
    entered: Sequence[Sized] = ()
    context: str = ""
    model: str = ""
    reset: Literal["compaction", "clearing", "trimming"] | None = None
    cache_seconds: int | None = None
    unknown: Origin | None = None
    outside: Origin | None = None
