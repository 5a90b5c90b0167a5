"""Qwen Code's tools: how a call ended, and what a message puts into the context."""

import re

from threescore.agents.qwen_code.log_records import QwenMessage, QwenOutcome
from threescore.agents.reading.context_tracker import IMAGE_CHARACTERS, ContextTracker
from threescore.agents.reading.injected import strip_tags
from threescore.agents.reading.tools import ToolNames
from threescore.agents.reading.transcript import Transcript

TOOLS = ToolNames(
    shell=("run_shell_command",),
    edit=("edit", "replace", "write_file"),
    read=("read_file", "read_many_files"),
    search=("glob", "grep_search", "search_file_content", "list_directory", "lsp"),
    web=("web_fetch", "web_search"),
    subagent=("agent", "task"),
    skill=("skill",),
    asking=("ask_user_question", "exit_plan_mode"),
)
_REFERENCED_FILES = "--- Content from referenced files ---"
_EXIT_CODE = re.compile(r"(-?\d{1,10})\nSignal: ")
_CANCELLED, _NOT_ALLOWED = "[Operation Cancelled]", "User did not allow"


def typed_text(message: QwenMessage) -> str:
    return strip_tags(message.text().partition(_REFERENCED_FILES)[0], ("system-reminder",))


def note_message(
    message: QwenMessage, context: ContextTracker, folder: str | None, *, is_prompt: bool = True
) -> None:
    parts = message.parts or ()
    if message.role == "model":
        context.add("replies", sum(len(part.text or "") for part in parts if part.thought), "thinking")
        context.say(message.text())
        for call in message.calls():
            TOOLS.note(context, call.id or "", call.name, call.args, folder)
        return
    for result in message.results():
        context.add_result(result.id or "", len(result.text()))
    text, _, files = message.text().partition(_REFERENCED_FILES)
    typed = len(typed_text(message)) if is_prompt else 0
    context.add("prompts", typed, "prompt")
    context.add("fixed", len(text) - typed, "reminders")
    pictures = sum(IMAGE_CHARACTERS for part in parts if part.inline_data)
    context.add("files", len(files) + pictures, "attachment")


def note_compacted(history: list[QwenMessage], context: ContextTracker, folder: str | None) -> None:
    """The new history is the summary, the files that were read last, and any call that is under way."""
    context.add("replies", sum(len(message.text()) for message in history[:1]), "summary")
    for message in history[1:]:
        if message.text().startswith("Recently accessed file"):
            context.add("files", len(message.text()), "attachment")
        else:
            note_message(message, context, folder)
    context.used, context.asked = [], False


def finish_call(id: str, text: str, failed: bool, outcome: QwenOutcome, log: Transcript) -> None:
    is_cancelled = outcome.status == "cancelled" or text.startswith(_CANCELLED)
    if outcome.error_type == "execution_denied" or (is_cancelled and _NOT_ALLOWED in text):
        log.refuse(id)
        return
    # The report's own lines come after the output, which may hold the same words.
    report, _, ending = text.rpartition("\nExit Code: ")
    code = _EXIT_CODE.match(ending) if report else None
    output = report.partition("\nOutput: ")[2].rpartition("\nError: ")[0] if code else text
    exit_code, output = int(code[1]) if code else None, "" if output == "(empty)" else output
    log.finish(id, exit_code=exit_code, failed=failed or is_cancelled, output=output)
    if is_cancelled:
        log.mark("interrupt", f"{id}:cancelled")
