"""What each of OpenCode's messages puts into the context."""

from threescore.agents.opencode.log_records import OpenCodeMessage, OpenCodePart, Stored
from threescore.agents.reading.context_tracker import ContextTracker
from threescore.agents.reading.documents import first_text, object_in
from threescore.agents.reading.tools import ToolNames
from threescore.agents.reading.transcript import Transcript

TOOLS = ToolNames(
    shell=("bash", "shell"),
    edit=("edit", "write", "multiedit", "patch", "apply_patch"),
    read=("read",),
    search=("grep", "glob", "list", "lsp", "codebase_search", "semantic_search"),
    web=("webfetch", "websearch", "codesearch"),
    subagent=("task", "subagent"),
    skill=("skill",),
    asking=("question", "plan_exit"),
)
# An MCP server's tools are named `server_tool`. Few of OpenCode's own have that shape, and these of Kilo's.
_OWN_WITH_UNDERSCORE = (
    *("apply_patch", "plan_enter", "plan_exit"),
    *("agent_manager", "background_process", "board_post", "board_read", "cancel_wakeup", "codebase_search"),
    *("kilo_local_recall", "repo_clone", "repo_overview", "schedule_wakeup", "semantic_search"),
)


def times_pruned(stored: Stored) -> list[float]:
    """When old tool results were dropped from the context, latest first."""
    states = (part.state for message in stored.messages for part in message.content or ())
    times = (state.time.compacted for state in states if state and state.time)
    return sorted(filter(None, times), reverse=True)


def note_received(
    id: str, message: OpenCodeMessage, typed: int, log: Transcript, context: ContextTracker
) -> None:
    if message.role == "compaction":
        log.reset(f"{id}:compacted", context)
        context.add("replies", len(str(message.summary or message.text or "")), "summary")
        return
    added = sum(len(part.text or "") for part in message.content or () if part.synthetic)
    context.add("prompts", typed, "prompt")
    context.add("fixed", added if message.role == "user" else len(message.text or ""), "reminders")


def note_written(parts: list[OpenCodePart], log: Transcript, context: ContextTracker) -> None:
    for part in parts:
        if part.type == "text":
            context.say(part.text or "")
        elif part.type == "reasoning":
            context.add("replies", len(part.text or " "), "thinking")
        elif part.type == "tool" and (state := part.state):
            name = part.tool or part.name or ""
            server = name.partition("_")[0] if "_" in name and name not in _OWN_WITH_UNDERSCORE else ""
            TOOLS.note(context, "", name, state.input, log.here.folder, server)
            context.add_result("", len(output_text(state.output or state.content) or str(state.error or "")))


def output_text(output: object) -> str:
    if isinstance(output, list):
        return "\n".join(first_text(object_in(part), "text") for part in output)
    return output if isinstance(output, str) else ""
