"""The fields of a Qwen Code chat that we read. Any of them can be absent or null."""

import msgspec

from threescore.agents.reading.documents import first_text, object_in


class QwenFunction(msgspec.Struct):
    """A call has `args`, and its result a `response`."""

    id: str | None = None
    name: str | None = None
    args: object = None
    response: object = None

    def text(self) -> str:
        return first_text(object_in(self.response), "output", "error")


class QwenPart(msgspec.Struct, rename="camel"):
    text: str | None = None
    thought: bool | None = None
    inline_data: object = None
    function_call: QwenFunction | None = None
    function_response: QwenFunction | None = None


class QwenMessage(msgspec.Struct):
    role: str | None = None
    parts: list[QwenPart] | None = None

    def text(self) -> str:
        return "".join(part.text or "" for part in self.parts or () if not part.thought)

    def calls(self) -> list[QwenFunction]:
        return [part.function_call for part in self.parts or () if part.function_call]

    def results(self) -> list[QwenFunction]:
        return [part.function_response for part in self.parts or () if part.function_response]


class QwenUsage(msgspec.Struct, frozen=True):
    """`prompt` includes `cached`."""

    prompt: int | None = msgspec.field(name="promptTokenCount", default=None)
    cached: int | None = msgspec.field(name="cachedContentTokenCount", default=None)
    written: int | None = msgspec.field(name="candidatesTokenCount", default=None)
    thoughts: int | None = msgspec.field(name="thoughtsTokenCount", default=None)
    total: int | None = msgspec.field(name="totalTokenCount", default=None)

    def output(self) -> int:
        """Gemini's models count thoughts beside what was written, and the others inside it."""
        apart = (self.total or 0) - (self.prompt or 0) - (self.written or 0)
        return (self.written or 0) + max(0, min(apart, self.thoughts or 0))

    def key(self) -> str:
        """What two records of one call agree on."""
        return f"{self.prompt or 0}-{self.cached or 0}-{self.written or 0}"


class QwenTelemetry(msgspec.Struct):
    name: str | None = msgspec.field(name="event.name", default=None)
    model: str | None = None
    prompt_id: str | None = None
    subagent_id: str | None = None
    subagent_name: str | None = None
    input_token_count: int | None = None
    cached_content_token_count: int | None = None
    output_token_count: int | None = None
    thoughts_token_count: int | None = None
    total_token_count: int | None = None

    def usage(self) -> QwenUsage:
        sent = (self.input_token_count, self.cached_content_token_count)
        return QwenUsage(*sent, self.output_token_count, self.thoughts_token_count, self.total_token_count)

    def subagent(self) -> str:
        """Older versions name it only in the prompt's id, as `session#subagent#round`."""
        return self.subagent_id or "".join((self.prompt_id or "").split("#")[1:2])


class QwenCompression(msgspec.Struct, rename="camel"):
    original_token_count: int | None = None
    trigger_reason: str | None = None


class QwenPayload(msgspec.Struct, rename="camel"):
    ui_event: QwenTelemetry | None = None
    info: QwenCompression | None = None
    compressed_history: list[QwenMessage] | None = None
    display_text: str | None = None
    phase: str | None = None
    raw_command: str | None = None
    state: object = None


class QwenOutcome(msgspec.Struct, rename="camel"):
    status: str | None = None
    error_type: str | None = None


class QwenRecord(msgspec.Struct, rename="camel"):
    type: str | None = None
    subtype: str | None = None
    uuid: str | None = None
    session_id: str | None = None
    timestamp: str | None = None
    provenance: str | None = None
    cwd: str | None = None
    git_branch: str | None = None
    agent_id: str | None = None
    agent_name: str | None = None
    model: str | None = None
    context_window_size: int | None = None
    message: QwenMessage | None = None
    usage_metadata: QwenUsage | None = None
    tool_call_result: QwenOutcome | None = None
    system_payload: QwenPayload | None = None
