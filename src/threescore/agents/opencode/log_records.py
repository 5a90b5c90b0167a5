"""The fields of an OpenCode session that we read, in all three of its generations."""

import msgspec


class Times(msgspec.Struct):
    created: float | None = None
    completed: float | None = None
    start: float | None = None
    end: float | None = None
    compacted: float | None = None


class Cache(msgspec.Struct):
    read: int | None = None
    write: int | None = None


class OpenCodeUsage(msgspec.Struct):
    total: int | None = None
    input: int | None = None
    output: int | None = None
    reasoning: int | None = None
    cache: Cache | None = None


class ToolMetadata(msgspec.Struct):
    exit: int | None = None


class ToolState(msgspec.Struct):
    status: str | None = None
    input: object = None
    output: object = None
    content: object = None
    error: object = None
    metadata: ToolMetadata | None = None
    structured: ToolMetadata | None = None
    time: Times | None = None


class OpenCodePart(msgspec.Struct):
    type: str | None = None
    text: str | None = None
    synthetic: bool | None = None
    ignored: bool | None = None
    id: str | None = None
    call_id: str | None = msgspec.field(name="callID", default=None)
    tool: str | None = None
    name: str | None = None
    state: ToolState | None = None
    time: Times | None = None


class OpenCodeMessage(msgspec.Struct):
    """The storage fills in `role` and `content` where a generation keeps them elsewhere."""

    role: str | None = None
    time: Times | None = None
    text: str | None = None
    content: list[OpenCodePart] | None = None
    model_id: str | None = msgspec.field(name="modelID", default=None)
    provider_id: str | None = msgspec.field(name="providerID", default=None)
    model: object = None
    agent: object = None
    # True for the reply that is a compaction's summary. A person's message has other things here.
    summary: object = None
    tokens: OpenCodeUsage | None = None
    error: object = None


class OpenCodeSession(msgspec.Struct):
    id: str = ""
    directory: str | None = None
    parent_id: str | None = msgspec.field(name="parentID", default=None)
    permission: object = None


class Stored(msgspec.Struct):
    """`root` is the session that a subagent works for, or else the session itself."""

    session: OpenCodeSession
    root: str
    messages: list[OpenCodeMessage]
    is_second_database: bool = False
