"""The fields of a Gemini CLI chat that we read. Any of them can be absent or null."""

import msgspec


class GeminiPart(msgspec.Struct, rename="camel"):
    text: str | None = None
    function_response: dict[str, object] | None = None


Content = str | GeminiPart | list[GeminiPart | str] | None


class GeminiUsage(msgspec.Struct):
    input: int | None = None
    output: int | None = None
    cached: int | None = None
    thoughts: int | None = None
    tool: int | None = None


class ToolCall(msgspec.Struct):
    id: str | None = None
    name: str | None = None
    args: object = None
    display_name: str | None = msgspec.field(name="displayName", default=None)
    status: str | None = None
    timestamp: str | None = None
    result: Content = None


class Patch(msgspec.Struct, rename="camel"):
    remove_ids: list[str] | None = None


class GeminiRecord(msgspec.Struct, rename="camel"):
    """A header, a message or an edit. An older chat is one header that holds all its messages."""

    session_id: str | None = None
    start_time: str | None = None
    kind: str | None = None
    directories: list[str] | None = None
    messages: "list[GeminiRecord] | None" = None
    update: "GeminiRecord | None" = msgspec.field(name="$set", default=None)
    patch: Patch | None = msgspec.field(name="$patch", default=None)
    id: str | None = None
    type: str | None = None
    timestamp: str | None = None
    content: Content = None
    display_content: Content = None
    model: str | None = None
    tokens: GeminiUsage | None = None
    tool_calls: list[ToolCall] | None = None


def parts_of(content: Content) -> list[GeminiPart]:
    parts = content if isinstance(content, list) else [content] if content else []
    return [GeminiPart(part) if isinstance(part, str) else part for part in parts]


def text_of(content: Content) -> str:
    return "".join(part.text or "" for part in parts_of(content))
