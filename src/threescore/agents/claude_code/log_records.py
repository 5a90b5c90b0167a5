"""The fields of a Claude Code log that we read. Any of them can be absent or null."""

import msgspec

from threescore.agents.reading.json_lines import json_bytes, lenient_values

_ABSENT = msgspec.Raw(b"")


class _Fields(msgspec.Struct, gc=False):
    pass


class ToolInput(_Fields):
    # Tools from other makers use these names with other types.
    command: object = None
    file_path: object = None
    notebook_path: object = None
    offset: object = None
    limit: object = None
    run_in_background: object = None
    subagent_type: object = None
    skill: object = None
    server: object = None


class Block(_Fields):
    type: str | None = None
    text: str | None = None
    id: str | None = None
    name: str | None = None
    tool_use_id: str | None = None
    is_error: bool | None = None
    # These are most of a log's bytes, and of most only the size is needed.
    content: msgspec.Raw = msgspec.Raw(b"null")
    input: msgspec.Raw = _ABSENT
    thinking: msgspec.Raw = _ABSENT
    signature: msgspec.Raw = _ABSENT


class CacheCreation(_Fields):
    ephemeral_1h_input_tokens: int | None = None
    ephemeral_5m_input_tokens: int | None = None


class ClaudeUsage(_Fields):
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation: CacheCreation | None = None
    speed: str | None = None
    service_tier: str | None = None
    inference_geo: str | None = None
    # The steps of one response, each of which has its own `type` and may have its own `model`.
    iterations: "list[ClaudeUsage] | None" = None
    type: str | None = None
    model: str | None = None


class ClaudeMessage(_Fields):
    id: str | None = None
    model: str | None = None
    content: str | list[Block] | None = None
    usage: ClaudeUsage | None = None


class Origin(_Fields):
    kind: str | None = None


class Attachment(_Fields, rename="camel"):
    type: str | None = None
    prompt: str | list[Block] | None = None
    command_mode: str | None = None
    origin: Origin | str | None = None
    is_meta: bool | None = None
    # Each kind of attachment has its own types for these.
    content: object = None
    files: object = None
    path: object = None
    filename: object = None
    names: object = None
    added_names: object = None
    added_blocks: object = None
    skills: object = None
    snippet: object = None


class Rendered(_Fields):
    content: msgspec.Raw = _ABSENT


class PreservedSegment(_Fields, rename="camel"):
    head_uuid: str | None = None


class Compaction(_Fields, rename="camel"):
    preserved_segment: PreservedSegment | None = None
    trigger: str | None = None
    pre_tokens: int | None = None


class OfferedTools(_Fields):
    tools: list[msgspec.Raw] | None = None


class NestedRecord(_Fields):
    type: str | None = None
    message: ClaudeMessage | None = None


class SubagentProgress(_Fields, rename="camel"):
    agent_id: str | None = None
    message: NestedRecord | str | None = None


class ClaudeRecord(_Fields, rename="camel"):
    type: str | None = None
    uuid: str | None = None
    parent_uuid: str | None = None
    session_id: str | None = None
    timestamp: str | float | None = None
    cwd: str | None = None
    git_branch: str | None = None
    version: str | None = None
    message: ClaudeMessage | None = None
    is_sidechain: bool | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    plan_content: str | None = None
    prompt_source: str | None = None
    origin: Origin | str | None = None
    entrypoint: str | None = None
    operation: str | None = None
    content: str | list[Block] | None = None
    attachment: Attachment | None = None
    rendered: list[Rendered] | None = None
    data: SubagentProgress | None = None
    agent_id: str | None = None
    attribution_agent: str | None = None
    parent_tool_use_id: str | None = msgspec.field(name="parentToolUseID", default=None)
    source_tool_use_id: str | None = msgspec.field(name="sourceToolUseID", default=None)
    prompt_cache_requested: str | None = None
    subtype: str | None = None
    compact_metadata: Compaction | None = None
    microcompact_metadata: Compaction | None = None
    shape: OfferedTools | None = None


_decode_input = msgspec.json.Decoder(ToolInput).decode
_decode_result = msgspec.json.Decoder(str | list[Block | str] | None).decode


def texts_of(content: str | list[Block] | None) -> list[str]:
    if isinstance(content, list):
        return [block.text for block in content if block.type == "text" and block.text]
    return [content] if content else []


def tool_input(block: Block) -> ToolInput:
    try:
        return _decode_input(block.input)
    except (msgspec.MsgspecError, RecursionError, UnicodeDecodeError):
        values, _ = lenient_values(bytes(block.input))
    return _decode_input(json_bytes(values[0])) if values and type(values[0]) is dict else ToolInput()


def result_text(block: Block) -> str:
    try:
        content = _decode_result(block.content)
    except (msgspec.MsgspecError, RecursionError):
        return ""
    except UnicodeDecodeError:
        return bytes(block.content).decode(errors="replace").strip('"').replace("\\n", "\n")
    if isinstance(content, list):
        return "\n".join(part if isinstance(part, str) else part.text or "" for part in content)
    return content or ""
