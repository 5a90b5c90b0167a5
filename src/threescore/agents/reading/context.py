"""What a call of the model carries, as sizes and names and never as content.

The store keeps these as lists, so a field may be added at the end with a default, and none may move.
"""

from typing import Literal

import msgspec

ContextCause = Literal["fixed", "files", "commands", "search", "tools", "replies", "prompts"]
ResetKind = Literal["compaction", "clearing", "trimming"]
SideCall = Literal["compaction", "advisor", "other"]


class ContextPiece(msgspec.Struct, array_like=True, omit_defaults=True, frozen=True, gc=False):
    """Something that entered a context. `tokens` is an estimate from its length.

    `tool` is the agent's name for the tool, or `mcp:SERVER`, `subagent:TYPE` or `skill:NAME`. What came
    from no tool is `prompt`, `text`, `thinking`, `summary`, `system`, `instructions` or `reminders`.
    """

    cause: ContextCause
    tokens: int
    tool: str = ""
    path: str = ""


class LoadedItem(msgspec.Struct, array_like=True, omit_defaults=True, frozen=True, gc=False):
    """What the log says was put before the model unasked. An instruction file's name is its path."""

    kind: Literal["instructions", "mcp", "skill"]
    name: str
    tokens: int | None = None


class UsedTool(msgspec.Struct, array_like=True, omit_defaults=True, frozen=True, gc=False):
    """`name` is that of the web tool, the MCP server, the type of subagent or the skill."""

    kind: Literal["web", "mcp", "subagent", "skill"]
    name: str


class BillingTerms(msgspec.Struct, frozen=True, gc=False):
    """What a log says of a call beside its model and tokens. None is standard, or not said."""

    provider: str | None = None
    tier: str | None = None
    region: str | None = None
    cache_seconds: int | None = None
    window: int | None = None
