"""Reads Cursor's transcripts, which have no times or results, and the editor's database."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import msgspec

from threescore.agents.cursor import log_editor
from threescore.agents.cursor.chat import Chat
from threescore.agents.reading.documents import read_whole
from threescore.agents.reading.json_lines import JsonLines
from threescore.agents.reading.reader import OnError, Source, find_files, folders_from
from threescore.agents.reading.transcript import Transcript

_SPEAKER = re.compile(r"^(user|assistant|A):[ \t]*\r?$", re.MULTILINE)
_NOT_IN_SLUG = re.compile(r"[^A-Za-z0-9]+")


class _Block(msgspec.Struct):
    type: str | None = None
    text: str | None = None
    name: str | None = None
    input: object = None


class _Message(msgspec.Struct):
    content: str | list[_Block] | None = None


class _Record(msgspec.Struct):
    role: str | None = None
    type: str | None = None
    message: _Message | None = None


_LINES = JsonLines(_Record)


def folders() -> list[Path]:
    places = {"darwin": ("", "~/Library/Application Support"), "win32": ("APPDATA", "~/AppData/Roaming")}
    [settings] = folders_from(*places.get(sys.platform, ("XDG_CONFIG_HOME", "~/.config")))
    return [Path(os.path.expanduser("~/.cursor")), settings / "Cursor"]


def find(folder: Path, on_error: OnError) -> Iterable[Source]:
    for transcripts in sorted(folder.glob("projects/*/agent-transcripts")):
        yield from find_files(transcripts, (".jsonl", ".txt"), on_error)
    if (database := folder / "User/globalStorage/state.vscdb").is_file():
        try:
            yield from log_editor.chats_in(database)
        except OSError as error:
            on_error(error)


def read(source: Source, log: Transcript) -> None:
    log.start_over()
    if source.part:
        log_editor.read_chat(source, log)
        return
    path = Path(source.path)
    is_subagent = path.parent.name == "subagents"
    log.enter(path.parents[1].name if is_subagent else path.stem, subagent=is_subagent)
    slug = next((folder.parent.name for folder in path.parents if folder.name == "agent-transcripts"), "")
    log.move_to(_folder_named(slug, os.path.abspath(os.sep)) or slug)
    chat = Chat(log, path.stem)
    for record in (
        _LINES.open(source.path, log) if path.suffix == ".jsonl" else _plain_records(source.path, log)
    ):
        content = record.message.content if record.message else None
        blocks = [_Block("text", content)] if isinstance(content, str) else content or []
        if record.role == "user":
            chat.prompt(_query("\n".join(block.text for block in blocks if block.text)))
        elif record.role == "assistant":
            chat.reply()
            for block in blocks:
                chat.tool(block.name, block.input)
        elif record.type != "turn_ended":
            log.note_unknown(record.type or record.role)


def _plain_records(path: str, log: Transcript) -> Iterable[_Record]:
    _, *turns = _SPEAKER.split(read_whole(path, log).decode("utf-8-sig", errors="replace"))
    for speaker, text in zip(turns[::2], turns[1::2], strict=True):
        yield _Record("user" if speaker == "user" else "assistant", message=_Message(text))


def _query(text: str) -> str:
    """The person's words are tagged; a record with other tags alone is context."""
    _, tagged, rest = text.partition("<user_query>")
    if tagged:
        return rest.rpartition("</user_query>")[0] or rest
    return "" if text.lstrip().startswith("<") else text


def _folder_named(slug: str, parent: str) -> str | None:
    """A slug is a path with its punctuation turned into dashes. Only the disk can say where they were."""
    try:
        names = sorted(os.listdir(parent), key=len, reverse=True)
    except OSError:
        return None
    for name in names:
        start, folder = _NOT_IN_SLUG.sub("-", name).strip("-"), os.path.join(parent, name)
        if start and f"{slug}-".startswith(f"{start}-"):
            found = folder if slug == start else _folder_named(slug[len(start) + 1 :], folder)
            if found:
                return found
    return None
