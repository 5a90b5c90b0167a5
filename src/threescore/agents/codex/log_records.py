"""The fields of a Codex rollout that we read. Any of them can be absent or null."""

import msgspec

_ABSENT = msgspec.Raw(b"")


class _Fields(msgspec.Struct, gc=False):
    pass


class CodexUsage(_Fields):
    input_tokens: int | None = None
    cached_input_tokens: int | None = None
    cache_write_input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_output_tokens: int | None = None


class TokenInfo(_Fields):
    total_token_usage: CodexUsage | None = None
    last_token_usage: CodexUsage | None = None
    model_context_window: int | None = None


class ThreadSettings(_Fields):
    model_provider_id: str | None = None
    service_tier: str | None = None


class Git(_Fields):
    branch: str | None = None
    repository_url: str | None = None


class CodexPart(_Fields):
    text: str | None = None
    image_url: msgspec.Raw = _ABSENT
    encrypted_content: msgspec.Raw = _ABSENT


class Execution(_Fields):
    """The end of a command or a patch, as an item or as an older event."""

    type: str | None = None
    id: str | None = None
    call_id: str | None = None
    command: str | list[str] | None = None
    cwd: str | None = None
    source: object = None
    status: object = None
    success: bool | None = None
    exit_code: int | None = None
    aggregated_output: str | None = None
    changes: dict[str, msgspec.Raw] | list[msgspec.Raw] | None = None
    content: str | list[CodexPart | str] | None = None
    server: str | None = None
    result: msgspec.Raw = _ABSENT


class Payload(Execution):
    session_id: str | None = None
    parent_thread_id: str | None = None
    forked_from_id: str | None = None
    originator: str | None = None
    git: Git | None = None
    model: str | None = None
    message: object = None
    item: Execution | None = None
    info: TokenInfo | None = None
    usage: CodexUsage | None = None
    response_id: str | None = None
    reason: object = None
    role: str | None = None
    name: str | None = None
    arguments: object = None
    input: object = None
    action: object = None
    output: object = None
    namespace: str | None = None
    thread_id: str | None = None
    model_provider: str | None = None
    model_context_window: int | None = None
    thread_settings: ThreadSettings | None = None
    tools: msgspec.Raw = _ABSENT
    encrypted_content: msgspec.Raw = _ABSENT
    replacement_history: "list[Payload] | None" = None
    compaction_response_id: str | None = None


class CodexRecord(_Fields):
    type: str | None = None
    timestamp: str | float | None = None
    payload: Payload | None = None


def text_of(content: object) -> str:
    """The text in a string or a list of parts."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, CodexPart):
        return content.text or ""
    if isinstance(content, dict):
        return text_of(content.get("text") or content.get("content"))
    return content if isinstance(content, str) else ""
