"""Reads Qwen Code's chats, and its subagents' transcripts."""

from collections.abc import Iterable
from pathlib import Path

from threescore.agents.qwen_code.log_records import QwenMessage, QwenOutcome, QwenPayload, QwenRecord
from threescore.agents.qwen_code.log_tools import TOOLS, finish_call, note_compacted, note_message, typed_text
from threescore.agents.qwen_code.log_usage import QwenCalls
from threescore.agents.reading.documents import object_in
from threescore.agents.reading.json_lines import JsonLines
from threescore.agents.reading.reader import OnError, Source, find_files, folders_from
from threescore.agents.reading.transcript import Transcript

_LINES = JsonLines(QwenRecord, frozenset({"user", "assistant", "tool_result", "system"}))
_FROM_A_PERSON = (None, "mid_turn_user_message", "realtime_message")


def folders() -> list[Path]:
    return folders_from("QWEN_RUNTIME_DIR") or folders_from("QWEN_HOME", "~/.qwen")


def find(folder: Path, on_error: OnError) -> Iterable[Source]:
    projects = folder if folder.name == "projects" else folder / "projects"
    for kind in ("chats", "subagents"):
        for logs in sorted(projects.glob(f"*/{kind}")):
            yield from find_files(logs, (".jsonl",), on_error)


def read(source: Source, log: Transcript) -> None:
    log.start_over()
    log.enter(Path(source.path).stem)
    chat = _QwenChat(log)
    for number, record in enumerate(_LINES.open(source.path, log)):
        log.enter(record.session_id or log.here.session, subagent=bool(record.agent_id))
        log.tick(record.timestamp)
        log.move_to(record.cwd)
        if record.git_branch:
            log.on_branch(record.git_branch)
        # A fork keeps the ids of what it copied.
        chat.read(record.uuid or f"{log.here.session}:{record.agent_id}:{number}", record)


class _QwenChat:
    def __init__(self, log: Transcript) -> None:
        self._log, self._calls = log, QwenCalls(log)
        self._context = log.here.context()
        self._running: dict[str | None, list[str]] = {}
        self._last_call = ""

    def read(self, id: str, record: QwenRecord) -> None:
        self._context = self._log.here.context(record.agent_id or "")
        self._context.subagent_type = record.agent_name
        message, payload = record.message or QwenMessage(), record.system_payload or QwenPayload()
        if record.type == "assistant":
            self._reply(id, record, QwenMessage("model", message.parts))
        elif record.type == "user":
            is_prompt = record.subtype in _FROM_A_PERSON and record.provenance in (None, "real_user")
            note_message(message, self._context, self._log.here.folder, is_prompt=is_prompt)
            if is_prompt:
                self._log.prompt(id, payload.display_text or typed_text(message))
        elif record.type == "tool_result":
            self._results(message, record.tool_call_result or QwenOutcome())
        elif record.type == "system":
            self._system(id, record.subtype, payload)
        else:
            self._log.note_unknown(record.type)

    def _reply(self, id: str, record: QwenRecord, message: QwenMessage) -> None:
        log, context = self._log, self._context
        # A subagent's tool calls follow their reply, as records of their own.
        goes_on = record.agent_id and self._last_call and not record.usage_metadata and not message.text()
        if not goes_on:
            context.send()
        note_message(message, context, log.here.folder)
        if goes_on:
            log.response(self._last_call, news=context.take())
        else:
            self._last_call = self._calls.reply(id, record, context.take())
        for number, call in enumerate(message.calls()):
            self._running[call.id] = TOOLS.report(log, f"{id}:{number}", call.name, call.args, call.id)

    def _results(self, message: QwenMessage, outcome: QwenOutcome) -> None:
        note_message(message, self._context, self._log.here.folder, is_prompt=False)
        for result in message.results():
            failed = outcome.status == "error" or "error" in object_in(result.response)
            for event in self._running.pop(result.id, ()):
                finish_call(event, result.text(), failed, outcome, self._log)

    def _system(self, id: str, subtype: str | None, payload: QwenPayload) -> None:
        log, context = self._log, self._context
        if (event := payload.ui_event) and event.name == "qwen-code.api_response":
            self._calls.telemetry(id, event)
        elif subtype == "chat_compression" and (info := payload.info):
            self._calls.settle(compacted=True)
            automatic = info.trigger_reason != "manual" if info.trigger_reason else None
            log.reset(id, context, automatic=automatic, tokens_before=info.original_token_count)
            note_compacted(payload.compressed_history or [], context, log.here.folder)
        elif subtype == "rewind":
            context.start_again("trimming")
        elif subtype == "slash_command" and payload.phase == "invocation":
            log.aside(id, payload.raw_command or "")
        elif subtype == "turn_result" and payload.state == "cancelled":
            log.mark("interrupt", id)
