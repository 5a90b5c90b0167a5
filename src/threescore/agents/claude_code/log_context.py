"""What each record of a Claude Code log puts into the context."""

from collections import Counter
from contextlib import suppress

import msgspec

from threescore.agents.claude_code import log_text
from threescore.agents.claude_code.log_records import (
    Attachment,
    Block,
    ClaudeRecord,
    OfferedTools,
    Rendered,
    ToolInput,
    texts_of,
)
from threescore.agents.claude_code.own_words import typed_text
from threescore.agents.reading.context import ContextCause
from threescore.agents.reading.context_tracker import IMAGE_CHARACTERS, ContextTracker, ToolKind
from threescore.agents.reading.documents import first_text, object_in
from threescore.agents.reading.shell_results import full_path, kind_of_command
from threescore.agents.reading.tools import mcp_server

SHELL_TOOLS = ("Bash", "PowerShell")
EDIT_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_CAUSES: dict[str, ContextCause] = {
    **dict.fromkeys(("Grep", "Glob", "LS", "LSP"), "search"),
    **dict.fromkeys(("BashOutput", "KillShell", "Monitor"), "commands"),
    **dict.fromkeys(("Read", "NotebookRead"), "files"),
    **dict.fromkeys(EDIT_TOOLS, "replies"),
    "AskUserQuestion": "prompts",
    "ToolSearch": "fixed",
}
_ASKING_TOOLS = ("AskUserQuestion", "ExitPlanMode")
# What Claude Code writes in the person's name, by how it begins.
_WRITTEN: dict[tuple[str, ...], ToolKind] = {
    ("<bash-std", "<bash-notification"): ToolKind("commands", "shell escape"),
    ("<task-notification", "<agent-notification", "<teammate-message"): ToolKind("tools", "notification"),
}
_SKILL_TEXT = "Base directory for this skill: "
_ATTACHED_FILES = ("file", "edited_text_file", "selected_lines_in_ide", "plan_file_reference")
_UNSENT_ATTACHMENTS = ("hook_success", "prompt_snapshot", "command_permissions")
# A signature is the whole thought, enciphered and in base 64, where the text may be only its summary.
_SIGNATURE_OVERHEAD = 250
# A search for tools brings in their definitions, of which the log has only the names.
_TOOL_DEFINITION_CHARACTERS = 4000


class _Named(msgspec.Struct):
    name: str = ""
    agent_type: str | None = msgspec.field(name="agentType", default=None)


class _ResultPart(msgspec.Struct):
    type: str | None = None
    source: msgspec.Raw = msgspec.Raw(b"")


_decode_parts = msgspec.json.Decoder(list[_ResultPart]).decode


def subagent_type_beside(path: str) -> str | None:
    with suppress(OSError, ValueError), open(f"{path.removesuffix('.jsonl')}.meta.json", "rb") as file:
        return msgspec.json.decode(file.read(1_000_000), type=_Named).agent_type
    return None


def note_written(context: ContextTracker, block: Block) -> None:
    """A block of a response, other than a call of one of the agent's tools."""
    if block.type == "text":
        context.say(block.text or "")
    elif block.type == "thinking":
        hidden = (len(block.signature) - _SIGNATURE_OVERHEAD) * 3 // 4
        context.add("replies", max(len(block.thinking), hidden), "thinking")
    elif block.type == "server_tool_use" and (block.name or "").startswith("web_"):
        context.use("web", block.name or "")
    elif (block.type or "").endswith("_tool_result"):
        context.add("tools", len(block.content), (block.type or "").removesuffix("_tool_result"))


def note_call(
    context: ContextTracker, id: str, name: str, given: ToolInput, size: int, folder: str | None
) -> None:
    if cause := _CAUSES.get(name):
        path = given.file_path or given.notebook_path
        kind = ToolKind(cause, name, (full_path(path, folder),) if isinstance(path, str) else ())
    elif name in SHELL_TOOLS:
        kind = kind_of_command(given.command if isinstance(given.command, str) else "", name, folder)
    elif server := mcp_server(name) or ("McpResource" in name and given.server):
        kind = context.use("mcp", str(server))
    elif name in ("Task", "Agent"):
        kind = context.use("subagent", str(given.subagent_type or "general-purpose"))
    elif name == "Skill":
        kind = context.use("skill", str(given.skill or given.command).removeprefix("/"))
    else:
        kind = context.use("web", name) if name in ("WebFetch", "WebSearch") else ToolKind("tools", name)
    context.call_tool(id, kind, size)
    context.asked = name in _ASKING_TOOLS


def note_received(context: ContextTracker, record: ClaudeRecord, content: str | list[Block] | None) -> None:
    if isinstance(content, str):
        _note_text(context, record, content)
        return
    for block in content or ():
        if block.type == "tool_result":
            context.add_result(block.tool_use_id or "", _result_size(block.content))
        elif block.type in ("image", "document"):
            context.add("prompts", IMAGE_CHARACTERS, "prompt")
        elif block.text:
            _note_text(context, record, block.text)


def _result_size(content: msgspec.Raw) -> int:
    size = len(content)
    if memoryview(content)[0] == ord("["):
        with suppress(ValueError, RecursionError):
            parts = _decode_parts(content)
            size += sum(IMAGE_CHARACTERS - len(part.source) for part in parts if part.source)
            size += sum(_TOOL_DEFINITION_CHARACTERS for part in parts if part.type == "tool_reference")
    return size


def _note_text(context: ContextTracker, record: ClaudeRecord, text: str) -> None:
    if record.is_compact_summary or text.startswith("This session is being continued"):
        context.add("replies", len(text), "summary")
    elif text.startswith(_SKILL_TEXT):
        name = text[:1000].partition("\n")[0].replace("\\", "/").rstrip("/ ").rpartition("/")[2]
        # Without a call before it, the person ran the skill as a slash command.
        kind = ToolKind("tools", f"skill:{name}") if record.source_tool_use_id else context.use("skill", name)
        context.add_as(kind, len(text))
    elif written := next((kind for openings, kind in _WRITTEN.items() if text.startswith(openings)), None):
        context.add_as(written, len(text))
    else:
        words = typed_text([text])
        typed = len(log_text.aside_as_typed(words) if log_text.is_aside(words) else words)
        context.add("tools" if record.source_tool_use_id else "prompts", typed, "prompt")
        context.add("fixed", len(text.strip()) - typed, "reminders")


def note_attachment(context: ContextTracker, attached: Attachment, rendered: list[Rendered] | None) -> None:
    """Newer versions log the text that was sent. For older ones, the attachment's own stands in for it."""
    if rendered is not None:
        size = sum(len(part.content) for part in rendered)
    elif attached.type in _UNSENT_ATTACHMENTS:
        return
    else:
        parts = (attached.content, attached.snippet, attached.skills, attached.files, attached.added_blocks)
        size = sum(len(str(part)) for part in (*parts, *texts_of(attached.prompt)) if part)
    if attached.type == "queued_command":
        is_typed = attached.command_mode in (None, "prompt")
        context.add_as(ToolKind("prompts", "prompt") if is_typed else ToolKind("tools", "notification"), size)
    elif attached.type in _ATTACHED_FILES:
        context.add("files", size, "attachment", str(attached.filename or ""))
    else:
        context.add("fixed", size - _note_loading(context, attached), "reminders")


def _note_loading(context: ContextTracker, attached: Attachment) -> int:
    """Returns the size of what it added to the context."""
    if attached.type in ("instructions", "nested_memory"):
        files = map(object_in, _listed(attached.files) or [attached.content])
        sizes = {first_text(file, "path"): len(first_text(file, "content")) for file in files}
        for path, size in sizes.items():
            context.add_instructions(path or str(attached.path), size)
        return sum(sizes.values())
    if attached.type == "skill_listing":
        entries = f"\n{attached.content or ''}".split("\n- ")[1:]
        sizes = {entry.partition(": ")[0].partition("\n")[0]: len(entry) for entry in entries}
        for name in map(str, _listed(attached.names) or sizes):
            context.load("skill", name, sizes.get(name))
    elif attached.type == "mcp_instructions_delta":
        for server, text in zip(_listed(attached.added_names), _listed(attached.added_blocks), strict=False):
            context.load("mcp", _as_in_tool_names(str(server)), len(str(text)))
    elif attached.type == "deferred_tools_delta":
        _load_servers(context, [(str(name), len(str(name))) for name in _listed(attached.added_names)])
    return 0


def note_tools(context: ContextTracker, offered: OfferedTools) -> None:
    with suppress(ValueError, RecursionError):
        tools = [(msgspec.json.decode(tool, type=_Named).name, len(tool)) for tool in offered.tools or ()]
        _load_servers(context, tools)


def _load_servers(context: ContextTracker, tools: list[tuple[str, int]]) -> None:
    sizes: Counter[str] = Counter()
    for name, size in tools:
        if server := mcp_server(name):
            sizes[server] += size
    for server, size in sizes.items():
        context.load("mcp", server, size)


def _as_in_tool_names(server: str) -> str:
    return "".join(letter if letter.isalnum() or letter == "-" else "_" for letter in server)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []
