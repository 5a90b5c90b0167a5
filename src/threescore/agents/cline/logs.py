"""Reads Cline's sessions. Each is a folder of files that are rewritten whole, one for each conversation."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from threescore.agents.cline.log_context import note_message, typed_text
from threescore.agents.cline.log_records import (
    ClineConversation,
    ClineManifest,
    ClineMessage,
    ClineModel,
    ClineUsage,
)
from threescore.agents.cline.log_tools import TOOLS, finish_operation, operations_of, results_of
from threescore.agents.reading.context import BillingTerms
from threescore.agents.reading.context_tracker import ContextTracker
from threescore.agents.reading.documents import decode_document, first_text, object_in, read_whole
from threescore.agents.reading.reader import OnError, Source, find_files, folders_from
from threescore.agents.reading.transcript import Transcript, milliseconds

_MESSAGES, _COMPACTION = ".messages.json", ".compaction.json"
_SLASH_COMMAND = re.compile(r'<user_command slash="([^"]{1,200})">')

Beside = TypeVar("Beside", ClineManifest, ClineConversation)


def folders() -> list[Path]:
    [home] = folders_from("CLINE_DIR", "~/.cline")
    return folders_from("CLINE_SESSION_DATA_DIR") or folders_from("CLINE_DATA_DIR") or [home]


def find(folder: Path, on_error: OnError) -> Iterable[Source]:
    sessions = next(filter(Path.is_dir, (folder / "data/sessions", folder / "sessions")), folder)
    if (
        sessions == folder
        and folder.name != "sessions"
        and folder not in folders_from("CLINE_SESSION_DATA_DIR")
    ):
        return
    files = {file.path: file for file in find_files(sessions, (".json",), on_error)}
    for path, file in files.items():
        if path.endswith(_MESSAGES):
            beside = (files.get(path.removesuffix(_MESSAGES) + ending) for ending in (".json", _COMPACTION))
            yield Source(path, " ".join(one.stamp for one in (file, *beside) if one), file.size)


def read(source: Source, log: Transcript) -> None:
    log.start_over()
    folder, name = Path(source.path).parent, Path(source.path).name.removesuffix(_MESSAGES)
    manifest = _beside(folder / f"{folder.name}.json", ClineManifest, log)
    compacted = _beside(folder / f"{name}{_COMPACTION}", ClineConversation, log)
    conversation = (
        decode_document(read_whole(source.path, log), ClineConversation, log) or ClineConversation()
    )
    details = object_in(manifest.metadata)
    log.enter(folder.name, subagent=name != folder.name)
    log.move_to(manifest.cwd)
    log.on_branch(first_text(object_in(details.get("git")), "branch"))
    # What was imported from another agent is counted from that agent's own log.
    imported_at = milliseconds(first_text(object_in(details.get("importedFrom")), "importedAt"))
    context = log.here.context(name if log.here.subagent else "")
    context.add("fixed", len(conversation.system_prompt or ""), "system")
    running: dict[str | None, list[list[str]]] = {}
    id, is_answered = "", True
    for number, message in enumerate(_messages(conversation, log)):
        log.tick(message.ts)
        id = f"{message.id}:{message.ts}" if message.id else f"{folder.name}:{name}:{number}"
        is_answered = message.role == "assistant" and not message.blocks("tool_use")
        if number and number == compacted.source_message_count:
            _compact(f"{id}:compacted", _messages(compacted, log), log, context)
        if imported_at and (message.ts or 0) <= imported_at:
            note_message(message, context, log.here.folder)
            context.used = []
        elif message.role == "assistant":
            _response(id, message, log, context)
            running |= _start_calls(id, message, log)
        elif message.role == "user":
            note_message(message, context, log.here.folder)
            _finish_calls(message, running, log)
            _prompt(id, typed_text(message), manifest, log)
        else:
            log.note_unknown(message.role)
    if manifest.status == "cancelled" and not is_answered:
        log.mark("interrupt", f"{id}:cancelled")


def _beside(path: Path, kind: type[Beside], log: Transcript) -> Beside:
    return (decode_document(read_whole(str(path), log), kind, log) if path.is_file() else None) or kind()


def _messages(conversation: ClineConversation, log: Transcript) -> list[ClineMessage]:
    """Those that the model is sent. Each is decoded apart, so that an odd one costs only itself."""
    messages = (decode_document(bytes(raw), ClineMessage, log) for raw in conversation.messages)
    return [message for message in messages if message and not message.labels().display_only]


def _compact(id: str, kept: list[ClineMessage], log: Transcript, context: ContextTracker) -> None:
    log.reset(id, context, tokens_before=kept[0].labels().tokens_before if kept else None)
    for message in kept:
        note_message(message, context, log.here.folder)
    context.used, context.asked = [], False


def _prompt(id: str, text: str, manifest: ClineManifest, log: Transcript) -> None:
    if command := _SLASH_COMMAND.match(text):
        log.aside(id, f"/{command[1]} {text.rpartition('</user_command>')[2]}")
    else:
        log.prompt(id, text, scripted=manifest.source == "cli" and manifest.interactive is False)


def _response(id: str, message: ClineMessage, log: Transcript, context: ContextTracker) -> None:
    model, usage = message.model_info or ClineModel(), message.metrics or ClineUsage()
    context.send()
    note_message(message, context, log.here.folder)
    terms, news = BillingTerms(model.provider), context.take()
    if usage.input_tokens is None:
        log.response(id, model.id, terms=terms, news=news)
        return
    read, written = usage.cache_read_tokens or 0, usage.cache_write_tokens or 0
    log.response(
        id,
        model.id,
        input=max(0, usage.input_tokens - read - written),
        cache_read=read,
        cache_write=written,
        output=usage.output_tokens,
        terms=terms,
        news=news,
    )


def _start_calls(id: str, message: ClineMessage, log: Transcript) -> dict[str | None, list[list[str]]]:
    """For each call, the events of each of its operations."""
    return {
        call.id: [
            TOOLS.report(log, f"{id}:{call.id}:{number}", call.name, arguments, call.id)
            for number, arguments in enumerate(operations_of(call))
        ]
        for call in message.blocks("tool_use")
    }


def _finish_calls(message: ClineMessage, running: dict[str | None, list[list[str]]], log: Transcript) -> None:
    for block in message.blocks("tool_result"):
        operations = running.pop(block.tool_use_id, [])
        for events, result in zip(operations, results_of(block, len(operations)), strict=True):
            for event in events:
                finish_operation(event, result, bool(block.is_error), log)
