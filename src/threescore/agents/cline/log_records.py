"""The fields of a Cline session that we read. Any of them can be absent or null."""

import msgspec


class ClineBlock(msgspec.Struct):
    type: str | None = None
    text: str | None = None
    thinking: str | None = None
    id: str | None = None
    name: str | None = None
    input: object = None
    tool_use_id: str | None = None
    is_error: bool | None = None
    # Of a tool's result, or of an attached file.
    content: object = None
    path: str | None = None


class ClineUsage(msgspec.Struct, rename="camel"):
    """`input_tokens` includes both kinds of cached tokens."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None


class ClineModel(msgspec.Struct):
    id: str | None = None
    provider: str | None = None


class ClineLabels(msgspec.Struct, rename="camel"):
    """`user_run_span` is 0 for a message that Cline sent in the person's name."""

    kind: str | None = None
    display_only: bool | None = None
    display_role: str | None = None
    user_run_span: int | None = None
    tokens_before: int | None = None


class ClineMessage(msgspec.Struct, rename="camel"):
    id: str | None = None
    role: str | None = None
    ts: float | None = None
    content: str | list[ClineBlock] | None = None
    model_info: ClineModel | None = None
    metrics: ClineUsage | None = None
    metadata: ClineLabels | None = None

    def blocks(self, kind: str) -> list[ClineBlock]:
        blocks = [ClineBlock("text", self.content)] if isinstance(self.content, str) else self.content or ()
        return [block for block in blocks if block.type == kind]

    def text(self) -> str:
        return "\n".join(block.text or "" for block in self.blocks("text"))

    def labels(self) -> ClineLabels:
        return self.metadata or ClineLabels()


class ClineConversation(msgspec.Struct):
    """A messages file, or a compaction file, whose `messages` stand for the first `source_message_count`."""

    messages: list[msgspec.Raw] = []
    system_prompt: str | None = None
    source_message_count: int | None = None


class ClineManifest(msgspec.Struct):
    cwd: str | None = None
    started_at: str | None = None
    source: str | None = None
    interactive: bool | None = None
    status: str | None = None
    metadata: object = None
