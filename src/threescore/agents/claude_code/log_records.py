"""The fields of a Claude Code log that we read. Any of them can be absent or null."""

import msgspec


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


class Block(_Fields):
    type: str | None = None
    text: str | None = None
    id: str | None = None
    name: str | None = None
    input: ToolInput | str | None = None
    tool_use_id: str | None = None
    is_error: bool | None = None
    # Most of a log's bytes are tool results, and few of them are needed.
    content: msgspec.Raw = msgspec.Raw(b"null")


class CacheCreation(_Fields):
    ephemeral_1h_input_tokens: int | None = None


class ClaudeUsage(_Fields):
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation: CacheCreation | None = None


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


class NestedRecord(_Fields):
    type: str | None = None
    message: ClaudeMessage | None = None


class SubagentProgress(_Fields):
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
    data: SubagentProgress | None = None


_decode_result = msgspec.json.Decoder(str | list[Block | str] | None).decode


def texts_of(content: str | list[Block] | None) -> list[str]:
    if isinstance(content, list):
        return [block.text for block in content if block.type == "text" and block.text]
    return [content] if content else []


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
