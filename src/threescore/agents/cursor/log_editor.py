"""Reads the chats in the editor's database. `ItemTable` holds the login, and is never opened."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import msgspec

from threescore.agents.cursor.chat import Chat
from threescore.agents.reading.databases import read_only, tables_in
from threescore.agents.reading.documents import decode_document, first_text, object_in
from threescore.agents.reading.reader import Source
from threescore.agents.reading.transcript import Transcript

_PERSON = 1
_CHAT_KEY = "composerData:"


class _ToolCall(msgspec.Struct, rename="camel"):
    name: str | None = None
    status: str | None = None
    user_decision: str | None = None
    raw_args: object = None
    params: object = None
    result: object = None


class _Bubble(msgspec.Struct, rename="camel"):
    bubble_id: str | None = None
    type: int | None = None
    text: str | None = None
    created_at: str | float | None = None
    model_info: object = None
    workspace_uris: list[str] | None = None
    tool_former_data: _ToolCall | None = None


class _Composer(msgspec.Struct, rename="camel"):
    created_at: str | float | None = None
    full_conversation_headers_only: list[_Bubble] | None = None
    conversation: list[_Bubble] | None = None
    workspace_identifier: object = None


def chats_in(path: Path) -> Iterator[Source]:
    with read_only(path) as db:
        if "cursorDiskKV" in tables_in(db):
            query = "SELECT key, rowid, length(value) FROM cursorDiskKV WHERE key GLOB 'composerData:*'"
            for key, row, size in db.execute(query):
                if size:
                    yield Source(str(path), f"{row}:{size}", size, key.removeprefix(_CHAT_KEY))


def read_chat(source: Source, log: Transcript) -> None:
    with read_only(source.path) as db:

        def cell(key: str) -> object:
            row = db.execute("SELECT value FROM cursorDiskKV WHERE key = ?", (key,)).fetchone()
            return row["value"] if row else None

        composer = decode_document(cell(_CHAT_KEY + source.part), _Composer, log) or _Composer()
        cells = (
            cell(f"bubbleId:{source.part}:{one.bubble_id}")
            for one in composer.full_conversation_headers_only or ()
        )
        bubbles = composer.conversation or [
            one for value in cells if value and (one := decode_document(value, _Bubble, log))
        ]
    log.enter(source.part)
    log.date_by(composer.created_at or Path(source.path).stat().st_mtime * 1000)
    log.move_to(_workspace(composer, bubbles))
    chat = Chat(log, source.part)
    for bubble in bubbles:
        log.tick(bubble.created_at)
        if bubble.type == _PERSON:
            chat.prompt(bubble.text or "")
            continue
        chat.reply(first_text(object_in(bubble.model_info), "modelName") or None)
        if call := bubble.tool_former_data:
            _tool(chat, call, log)


def _workspace(composer: _Composer, bubbles: list[_Bubble]) -> str:
    named = first_text(object_in(object_in(composer.workspace_identifier).get("uri")), "fsPath")
    uri = next((bubble.workspace_uris[0] for bubble in bubbles if bubble.workspace_uris), "")
    return named or unquote(uri.removeprefix("file://"))


def _tool(chat: Chat, call: _ToolCall, log: Transcript) -> None:
    result = object_in(call.result)
    exit_code = result.get("exitCodeV2", result.get("exitCode"))
    for event in chat.tool(call.name, object_in(call.params) | object_in(call.raw_args) or call.raw_args):
        if call.user_decision == "rejected" or result.get("rejected"):
            log.withdraw(event)
        elif call.status in ("completed", "error"):
            output = first_text(result, "output", "contents")
            log.finish(
                event,
                exit_code=exit_code if type(exit_code) is int else None,
                failed=call.status == "error",
                output=output,
            )
