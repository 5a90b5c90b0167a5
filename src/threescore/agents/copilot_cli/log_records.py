"""The fields of a Copilot CLI event that we read. Any of them can be absent or null."""

import msgspec


class _Fields(msgspec.Struct, rename="camel", gc=False):
    pass


class CopilotUsage(_Fields):
    """`input_tokens` includes the cache."""

    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    cache_ttl_seconds: float | None = None
    is_byok: bool | None = None
    interaction_type: str | None = None


class ModelMetrics(_Fields):
    usage: CopilotUsage | None = None


class Context(_Fields):
    cwd: str | None = None
    branch: str | None = None


class ShellExecution(_Fields):
    exit_code: int | None = None


class CopilotToolResult(_Fields):
    content: str | None = None


class Data(Context):
    session_id: str | None = None
    context: Context | None = None
    selected_model: str | None = None
    new_model: str | None = None
    model: str | None = None
    content: object = None
    source: object = None
    output_tokens: int | None = None
    usage: CopilotUsage | None = None
    model_metrics: dict[str, ModelMetrics] | None = None
    tool_call_id: str | None = None
    parent_tool_call_id: str | None = None
    tool_name: str | None = None
    arguments: object = None
    success: bool | None = None
    result: CopilotToolResult | str | None = None
    error: object = None
    shell_execution: ShellExecution | None = None
    transformed_content: str | None = None
    reasoning_text: str | None = None
    mcp_server_name: str | None = None
    agent_name: str | None = None
    trigger: str | None = None
    summary_content: str | None = None
    pre_compaction_tokens: int | None = None
    compaction_tokens_used: CopilotUsage | None = None


class CopilotRecord(_Fields):
    type: str | None = None
    id: str | None = None
    timestamp: str | float | None = None
    agent_id: str | None = None
    data: Data | None = None
