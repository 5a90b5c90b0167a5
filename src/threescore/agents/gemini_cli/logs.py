"""Reads Gemini CLI's chats. Any message can be rewritten later, so a changed file is read from its start."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from threescore.agents.gemini_cli.log_records import GeminiRecord, ToolCall, parts_of, text_of
from threescore.agents.reading.context_tracker import CHARACTERS_PER_TOKEN, ContextTracker
from threescore.agents.reading.documents import decode_document, first_text, object_in, read_whole
from threescore.agents.reading.injected import strip_tags
from threescore.agents.reading.json_lines import JsonLines
from threescore.agents.reading.reader import OnError, Source, find_files, folders_from
from threescore.agents.reading.tools import ToolNames
from threescore.agents.reading.transcript import Transcript

_TOOLS = ToolNames(
    shell=("run_shell_command",),
    edit=("replace", "write_file", "edit"),
    read=("read_file", "read_many_files"),
    search=("glob", "grep_search", "search_file_content", "list_directory"),
    web=("web_fetch", "google_web_search"),
    subagent=("invoke_agent", "delegate_to_agent", "codebase_investigator"),
    skill=("activate_skill",),
    asking=("ask_user", "exit_plan_mode"),
)
_MCP_SERVER = re.compile(r"\((.+) MCP Server\)$")
_DEEPEST_SUBAGENT = 16
_NOTICES = ("info", "warning", "error")
_INJECTED = ("<session_context>", "<state_snapshot>", "System: Please continue.")
_ASIDE = re.compile(r"[/?][\w:-]*(?:\s|$)|You are an AI agent that brings the power of Gemini")
_AFTER_SUMMARY = "Got it. Thanks for the additional context!"
_REFERENCED_FILES = "--- Content from referenced files ---"
_TRAILERS = ("Exit Code: ", "Signal: ", "Background PIDs: ", "Process Group PGID: ", "Error: ")
_NEVER_RAN = ("Tool execution denied", "Tool execution for", "Command rejected", "[Operation Cancelled]")
_LINES = JsonLines(GeminiRecord)


def folders() -> list[Path]:
    [home] = folders_from("GEMINI_CLI_HOME", "~")
    # Inside the macOS sandbox it keeps its chats here.
    sandboxed = home / ".cache" / ".gemini"
    return [home / ".gemini", sandboxed] if os.path.isdir(sandboxed) else [home / ".gemini"]


def find(folder: Path, on_error: OnError) -> Iterable[Source]:
    for chats in sorted((folder if folder.name == "tmp" else folder / "tmp").glob("*/chats")):
        yield from find_files(chats, (".json", ".jsonl"), on_error)


def read(source: Source, log: Transcript) -> None:
    log.start_over()
    header, latest, summaries = _replay(_records(source.path, log))
    log.date_by(header.start_time)
    path = Path(source.path)
    chat, is_nested = header.session_id or path.stem, path.parent.name != "chats"
    log.enter(_top_session(path) if is_nested else chat, subagent=is_nested or header.kind == "subagent")
    log.move_to(_project_root(path) or next(iter(header.directories or ()), None))
    context = log.here.context(chat if log.here.subagent else "")
    for id, message in latest.items():
        log.tick(message.timestamp)
        if id in summaries and message.type == "user":
            log.withdraw(f"{chat}:{id}")  # An earlier read may have taken it for a prompt.
            log.reset(f"{chat}:{id}:compacted", context)
            context.add("replies", len(text_of(message.content)), "summary")
        else:
            _message(f"{chat}:{id}", message, log, context)


def _top_session(chat: Path) -> str:
    """A subagent's chat is in a folder named after its parent, which may be a subagent too."""
    for _ in range(_DEEPEST_SUBAGENT):
        parent = next(chat.parents[1].glob(f"*/{glob.escape(chat.parent.name)}.jsonl"), None)
        if parent is None:
            break
        chat = parent
    return chat.parent.name


def _replay(records: Iterable[GeminiRecord]) -> tuple[GeminiRecord, dict[str, GeminiRecord], set[str]]:
    """The header, the last copy of each message, and the ids that may be a compaction's summary.

    A summary is a plain message, known only by what follows it: thanks, or the removal of older messages.
    """
    header, latest, summaries, last = GeminiRecord(), dict[str, GeminiRecord](), set[str](), ""
    for record in records:
        if record.session_id and not header.session_id:
            header = record
        if record.patch and record.patch.remove_ids and last not in record.patch.remove_ids:
            summaries.add(last)
        for message in [record] if record.type else (record.update or record).messages or ():
            id = message.id or f"unnamed-{len(latest)}"
            if earlier := latest.get(id):
                _carry_over(earlier, message)
            else:
                if text_of(message.content) == _AFTER_SUMMARY:
                    summaries.add(last)
                last = id
            latest[id] = message
    return header, latest, summaries


def _carry_over(earlier: GeminiRecord, message: GeminiRecord) -> None:
    """A later copy can lack the tokens, and has a command as a hook rewrote it, not as it was asked for."""
    message.tokens = message.tokens or earlier.tokens
    asked = {call.id: call.args for call in earlier.tool_calls or () if call.id and call.name in _TOOLS.shell}
    for call in message.tool_calls or ():
        call.args = asked.get(call.id or "") or call.args


def _records(path: str, log: Transcript) -> Iterator[GeminiRecord]:
    if path.endswith(".jsonl"):
        yield from _LINES.open(path, log)
    elif chat := decode_document(read_whole(path, log), GeminiRecord, log):
        yield chat


def _project_root(chat: Path) -> str | None:
    for folder in chat.parents[1:3]:
        with (
            suppress(OSError),
            open(os.path.join(folder, ".project_root"), encoding="utf-8-sig", errors="replace") as file,
        ):
            return file.readline(4096).strip()
    return None


def _message(id: str, message: GeminiRecord, log: Transcript, context: ContextTracker) -> None:
    if message.type == "gemini":
        _response(id, message, log, context)
    elif message.type == "user":
        _note_received(message, context)
        _prompt(id, message, log)
    elif message.type not in _NOTICES:
        log.note_unknown(message.type)
    elif text_of(message.content).startswith("Request cancelled"):
        log.mark("interrupt", id)


def _prompt(id: str, message: GeminiRecord, log: Transcript) -> None:
    text = text_of(message.display_content or message.content).partition(_REFERENCED_FILES)[0]
    text = strip_tags(text, ("hook_context",)).strip()
    is_result = any(part.function_response for part in parts_of(message.content))
    if _ASIDE.match(text):
        log.aside(id, text if text.startswith("/") else "")
    elif not is_result and not text.startswith(_INJECTED) and text != "Please continue.":
        log.prompt(id, text)


def _note_received(message: GeminiRecord, context: ContextTracker) -> None:
    """Tool results are repeated here by some versions only, so they are taken from the calls."""
    text, _, files = text_of(message.content).partition(_REFERENCED_FILES)
    typed = "" if text.startswith(_INJECTED) else strip_tags(text, ("hook_context", "loaded_context"))
    context.add("prompts", len(typed), "prompt")
    context.add("fixed", len(text) - len(typed), "reminders")
    context.add("files", len(files), "attachment")


def _response(id: str, message: GeminiRecord, log: Transcript, context: ContextTracker) -> None:
    text, tokens = text_of(message.content), message.tokens
    calls = {f"{id}:{call.id or number}": call for number, call in enumerate(message.tool_calls or ())}
    if tokens:
        context.send()
        context.add("replies", (tokens.thoughts or 0) * CHARACTERS_PER_TOKEN, "thinking")
    context.say(text)
    for call_id, call in calls.items():
        server = _MCP_SERVER.search(call.display_name or "")
        _TOOLS.note(context, call_id, call.name, call.args, log.here.folder, server[1] if server else "")
        context.add_result(call_id, len(_result_text(call)))
    news = context.take()
    if tokens:
        cached = tokens.cached or 0
        uncached = max(0, (tokens.input or 0) - cached) + (tokens.tool or 0)
        output = (tokens.output or 0) + (tokens.thoughts or 0)
        log.response(
            id, message.model, input=uncached, cache_read=cached, cache_write=0, output=output, news=news
        )
    elif text != _AFTER_SUMMARY:
        log.response(id, message.model, news=news)
    for call_id, call in calls.items():
        for event in _TOOLS.report(log, call_id, call.name, call.args):
            _result(event, call, log)


def _result_text(call: ToolCall) -> str:
    responses = (object_in((part.function_response or {}).get("response")) for part in parts_of(call.result))
    return "".join(first_text(response, "output", "error") for response in responses) or text_of(call.result)


def _result(id: str, call: ToolCall, log: Transcript) -> None:
    if call.status not in ("success", "error", "cancelled") and not call.result:
        return
    log.tick(call.timestamp)
    text = _result_text(call)
    if call.status == "cancelled" or (call.status == "error" and text.startswith(_NEVER_RAN)):
        log.refuse(id)
    elif call.name in _TOOLS.shell:
        output, exit_code = _shell_result(text)
        log.finish(id, exit_code=exit_code, output=output)
    else:
        log.finish(id, failed=call.status == "error", output=text)


def _shell_result(text: str) -> tuple[str, int | None]:
    """The output and the exit code. A hook's replacement has no trailer, and leaves the code unknown."""
    body = text.rpartition("</untrusted_context>")[0] or text
    lines, trailer = body.removeprefix("<untrusted_context>").strip().split("\n"), dict[str, str]()
    while lines and lines[-1].startswith(_TRAILERS) and lines[-1].partition(": ")[0] not in trailer:
        name, _, value = lines.pop().partition(": ")
        trailer[name] = value
    before, marker, output = "\n".join(lines).partition("Output: ")
    if not marker or (before and not before.startswith("Command: ")):
        if "Exit Code" not in trailer:
            return text, None
        output = "\n".join(lines)
    code = trailer.get("Exit Code", "0" if trailer.get("Signal", "(none)") == "(none)" else "")
    return "" if output == "(empty)" else output, int(code) if re.fullmatch(r"-?\d{1,10}", code) else None
