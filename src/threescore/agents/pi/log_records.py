"""The fields of a pi session that we read. Any of them can be absent or null."""

import msgspec

from threescore.agents.reading.context_tracker import IMAGE_CHARACTERS


class PiBlock(msgspec.Struct):
    type: str | None = None
    text: str | None = None
    thinking: str | None = None
    id: str | None = None
    name: str | None = None
    arguments: object = None


class PiUsage(msgspec.Struct, rename="camel"):
    """`input` is uncached, and `output` includes reasoning."""

    input: int | None = None
    output: int | None = None
    cache_read: int | None = None
    cache_write: int | None = None
    cache_write_hour: int | None = msgspec.field(name="cacheWrite1h", default=None)


class PiContent(msgspec.Struct, rename="camel"):
    """What an entry and its message can both have."""

    content: str | list[PiBlock] | None = None
    provider: str | None = None
    model: str | None = None
    usage: PiUsage | None = None

    def blocks(self, kind: str) -> list[PiBlock]:
        blocks = [PiBlock("text", self.content)] if isinstance(self.content, str) else self.content or ()
        return [block for block in blocks if block.type == kind]

    def text(self) -> str:
        return "\n".join(block.text or "" for block in self.blocks("text"))

    def size(self) -> int:
        return len(self.text()) + IMAGE_CHARACTERS * len(self.blocks("image"))


class PiMessage(PiContent, rename="camel"):
    role: str | None = None
    response_model: str | None = None
    stop_reason: str | None = None
    tool_call_id: str | None = None
    is_error: bool | None = None
    # Of a command that the person ran with `!`.
    command: str | None = None
    output: str | None = None
    exclude_from_context: bool | None = None
    # Of a system message.
    sections: dict[str, str | None] | None = None
    tools_added: list[object] | None = None


class PiEntry(PiContent, rename="camel"):
    """One line. Entries form a tree, except in the first version, which has no ids."""

    type: str | None = None
    id: str | None = None
    parent_id: str | None = None
    timestamp: str | None = None
    cwd: str | None = None
    message: PiMessage | None = None
    summary: str | None = None
    first_kept_entry_id: str | None = None
    tokens_before: int | None = None
    system_message: PiMessage | None = None
