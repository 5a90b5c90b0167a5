"""What each of Cline's messages puts into the context."""

import re

from threescore.agents.cline.log_records import ClineMessage
from threescore.agents.cline.log_tools import TOOLS, operations_of, results_of, size_of
from threescore.agents.reading.context_tracker import IMAGE_CHARACTERS, ContextTracker
from threescore.agents.reading.injected import strip_tags

_WRAPPER = re.compile(r"\A\s*<user_input\b[^>]{0,200}>|</user_input>\s*\Z")
_NOTICES = ("[TASK RESUMPTION]", "[SYSTEM]", "The user approved switching to act mode.")
_NOTICE_KINDS = ("compaction", "_notice", "_reminder", "_emergency", "_summary")


def typed_text(message: ClineMessage) -> str:
    labels = message.labels()
    if (
        labels.user_run_span == 0
        or labels.display_role == "system"
        or (labels.kind or "").endswith(_NOTICE_KINDS)
    ):
        return ""
    text = _WRAPPER.sub("", strip_tags(message.text(), ("mode_notice",))).strip()
    return "" if text.startswith(_NOTICES) else text


def note_message(message: ClineMessage, context: ContextTracker, folder: str | None) -> None:
    if message.role == "assistant":
        _note_written(message, context, folder)
    elif message.labels().kind in ("compaction", "compaction_summary"):
        context.add("replies", len(message.text()), "summary")
    else:
        _note_received(message, context)


def _note_written(message: ClineMessage, context: ContextTracker, folder: str | None) -> None:
    for block in message.blocks("thinking"):
        context.add("replies", len(block.thinking or " "), "thinking")
    context.say(message.text())
    for call in message.blocks("tool_use"):
        # An MCP server's tools are named `server__tool`.
        server = (call.name or "").rpartition("__")[0]
        for number, arguments in enumerate(operations_of(call)):
            TOOLS.note(context, f"{call.id}:{number}", call.name, arguments, folder, server)


def _note_received(message: ClineMessage, context: ContextTracker) -> None:
    for block in message.blocks("tool_result"):
        awaited = [id for id in context.awaited if id.rpartition(":")[0] == block.tool_use_id] or [""]
        for id, result in zip(awaited, results_of(block, len(awaited)), strict=True):
            context.add_result(id, size_of(result))
    typed = len(typed_text(message))
    context.add("prompts", typed, "prompt")
    context.add("fixed", len(message.text()) - typed, "reminders")
    for block in message.blocks("file"):
        context.add("files", size_of(block.content), "attachment", block.path or "")
    context.add("files", IMAGE_CHARACTERS * len(message.blocks("image")), "attachment")
