"""Reads Claude Code's session logs."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from threescore.agents.claude_code import log_text
from threescore.agents.claude_code.log_queue import Queue
from threescore.agents.claude_code.log_records import (
    Block,
    ClaudeMessage,
    ClaudeRecord,
    ClaudeUsage,
    NestedRecord,
    Origin,
    ToolInput,
    result_text,
    texts_of,
)
from threescore.agents.reading.json_lines import JsonLines
from threescore.agents.reading.reader import OnError, Source, find_files, folders_from
from threescore.agents.reading.transcript import Transcript, text_key

_READ_TYPES = frozenset({"user", "assistant", "queue-operation", "attachment", "progress"})
_IGNORED_TYPES = frozenset(
    """agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route
    api-request-shape atis-latch call-started cost-state custom-title file-history-delta file-history-snapshot
    last-prompt mode permission-mode pr-link summary system tag tools-used worktree-state""".split()  # noqa: SIM905
)
_EDIT_TOOLS = frozenset({"Edit", "MultiEdit", "Write", "NotebookEdit"})
_THOUGHTS = ("thinking", "redacted_thinking")
_EXIT_CODE = re.compile(r"(?:Error: )?Exit code (-?\d{1,10})\b\n?")
_NO_USAGE = ClaudeUsage()
_LINES = JsonLines(ClaudeRecord, _READ_TYPES)


def folders() -> list[Path]:
    return folders_from("CLAUDE_CONFIG_DIR", "~/.claude", "~/.config/claude")


def find(folder: Path, on_error: OnError) -> Iterable[Source]:
    return find_files(folder if folder.name == "projects" else folder / "projects", (".jsonl",), on_error)


def read(source: Source, log: Transcript) -> None:
    records = _LINES.open(source.path, log)
    session = _Session(log, log.state(_State))
    name = os.path.basename(source.path).removesuffix(".jsonl")
    in_subagent_file = name.startswith("agent-")
    here = log.here
    for record in records:
        if record.type in _READ_TYPES:
            here.session = record.session_id or here.session or name
            here.subagent = in_subagent_file or record.is_sidechain is True
            session.take(record)
        elif record.type not in _IGNORED_TYPES:
            log.note_unknown(record.type)


class _State(msgspec.Struct):
    queue: Queue = msgspec.field(default_factory=Queue)
    scripted: bool = False
    background_calls: set[str] = set()
    # The parent of the last prompt, until the agent answers it.
    unanswered_parent: str | None = None


class _Session:
    def __init__(self, log: Transcript, state: _State) -> None:
        self.log, self.state = log, state

    def take(self, record: ClaudeRecord) -> None:
        log = self.log
        log.tick(record.timestamp)
        here = log.here
        # An inline subagent may work in another folder without the session moving.
        has_moved = record.cwd != here.folder or record.git_branch != here.branch
        if has_moved and (record.cwd or record.git_branch) and not (here.subagent and here.folder):
            log.move_to(record.cwd)
            log.on_branch(record.git_branch)
        if record.type == "assistant" and record.message:
            self._response(record.message, record.uuid)
        elif record.type == "user" and record.message:
            self._user(record, record.message.content)
        elif record.type == "queue-operation":
            self._queue_operation(record)
        elif record.type == "attachment":
            self._attachment(record)
        elif record.data and isinstance(nested := record.data.message, NestedRecord) and nested.message:
            log.here.subagent = True
            self._nested(nested.type, nested.message, record)

    def _nested(self, kind: str | None, message: ClaudeMessage, record: ClaudeRecord) -> None:
        """Some versions log a subagent only inside its parent's progress records."""
        if kind == "assistant":
            self._response(message, record.uuid)
        elif kind == "user":
            self._user(record, message.content)

    def _response(self, message: ClaudeMessage, uuid: str | None) -> None:
        if message.model == "<synthetic>":
            return
        acted = True
        if type(message.content) is list:
            acted = False
            for block in message.content:
                if block.type not in _THOUGHTS:
                    acted = True
                    if block.type == "tool_use" and block.id and type(block.input) is ToolInput:
                        self._tool_call(block.id, block.name, block.input)
        if acted:
            self.state.unanswered_parent = None
        usage = message.usage or _NO_USAGE
        absent = 0 if message.usage else None
        self.log.response(
            message.id or uuid or self._made_up_id("response"),
            message.model,
            input=usage.input_tokens,
            cache_read=usage.cache_read_input_tokens or absent,
            cache_write=usage.cache_creation_input_tokens or absent,
            output=usage.output_tokens,
            cache_write_hour=(usage.cache_creation.ephemeral_1h_input_tokens or 0)
            if usage.cache_creation
            else 0,
            acted=acted,
        )

    def _tool_call(self, id: str, name: str | None, given: ToolInput) -> None:
        path = given.file_path or given.notebook_path
        if name in ("Bash", "PowerShell") and isinstance(given.command, str):
            self.log.command(id, given.command)
            if given.run_in_background:
                self.state.background_calls.add(id)
        elif name in _EDIT_TOOLS and isinstance(path, str):
            self.log.file_use(id, "edit", path)
        elif name == "Read" and isinstance(path, str):
            part = f"{given.offset or ''}+{given.limit or ''}" if given.offset or given.limit else ""
            self.log.file_use(id, "read", path, part=part)

    def _user(self, record: ClaudeRecord, content: str | list[Block] | None) -> None:
        if record.entrypoint or record.prompt_source:
            from_sdk = record.prompt_source == "sdk" or (record.entrypoint or "").startswith("sdk")
            self.state.scripted = from_sdk
        is_result = False
        for block in content if isinstance(content, list) else ():
            if block.type == "tool_result":
                is_result = True
                self._tool_result(block.tool_use_id or self._made_up_id("result"), block, record.version)
        only_a_result = is_result and len(content or ()) == 1
        if only_a_result or self.log.here.subagent or not (text := log_text.typed_text(texts_of(content))):
            return
        id = record.uuid or self._made_up_id(text)
        if text.startswith(log_text.INTERRUPT):
            self.log.mark("interrupt", id)
            # What was typed next can share the record.
            id, text = f"{id}:typed", text.partition("]")[2].strip()
            if not text:
                return
        if log_text.is_aside(text):
            self.log.mark("aside", id)
        elif is_result or not _is_persons(record):
            self._withdraw_queued(text)
        else:
            self._prompt(id, text, record)

    def _prompt(self, id: str, text: str, record: ClaudeRecord) -> None:
        # Escape before any answer leaves no notice, only a second child under the same parent.
        if record.parent_uuid and record.parent_uuid == self.state.unanswered_parent:
            self.log.mark("interrupt", f"{id}:again")
        self.state.unanswered_parent = record.parent_uuid
        self._withdraw_queued(text)
        handoff = bool(record.plan_content) or text.startswith(log_text.PLAN)
        self.log.prompt(id, text, handoff=handoff, scripted=self.state.scripted)

    def _tool_result(self, id: str, block: Block, version: str | None) -> None:
        if block.is_error:
            self._tool_error(id, result_text(block), version)
        elif id in self.state.background_calls:
            self.state.background_calls.remove(id)
            self.log.finish(id)
        else:
            wanted = self.log.keep_output and id in self.log.here.open_calls
            self.log.finish(id, exit_code=0, output=result_text(block) if wanted else "")

    def _tool_error(self, id: str, error: str, version: str | None) -> None:
        log = self.log
        if exit_line := _EXIT_CODE.match(error):
            log.finish(id, exit_code=int(exit_line[1]), failed=True, output=error[exit_line.end() :])
        elif correction := log_text.correction_in(error, version):
            log.withdraw(id)
            log.prompt(f"{id}:correction", correction, scripted=self.state.scripted)
        elif log_text.was_refused(error):
            log.withdraw(id)
        else:
            log.finish(id, failed=True, output=error)
        if error.startswith(log_text.INTERRUPT) or error.endswith("how to proceed."):
            log.mark("interrupt", f"{id}:stopped")

    def _queue_operation(self, record: ClaudeRecord) -> None:
        queue, text = self.state.queue, log_text.typed_text(texts_of(record.content))
        if record.operation == "enqueue":
            is_prompt = text and not log_text.is_aside(text, queued=True) and _is_persons(record)
            id = f"queued:{record.timestamp}:{text_key(text)}" if is_prompt else None
            queue.add(id, text)
            if id:
                self.log.prompt(
                    id, text, handoff=text.startswith(log_text.PLAN), scripted=self.state.scripted
                )
        elif record.operation == "popAll":
            for id in queue.take_back():
                self.log.withdraw(id)
        else:
            queue.hand_over(text)

    def _attachment(self, record: ClaudeRecord) -> None:
        attached = record.attachment
        if not attached or attached.type != "queued_command":
            return
        text = log_text.typed_text(texts_of(attached.prompt))
        self._withdraw_queued(text)
        typed = (
            attached.command_mode in (None, "prompt") and not attached.is_meta and _is_human(attached.origin)
        )
        if typed and not log_text.is_aside(text, queued=True):
            self.log.prompt(record.uuid or self._made_up_id(text), text, scripted=self.state.scripted)

    def _withdraw_queued(self, text: str) -> None:
        if text and self.state.queue.entries:
            for id in self.state.queue.delivered_as(text):
                self.log.withdraw(id)

    def _made_up_id(self, text: str) -> str:
        return f"{self.log.here.session}:{self.log.here.now}:{text_key(text)}"


def _is_persons(record: ClaudeRecord) -> bool:
    written_by_agent = record.is_meta or record.is_compact_summary or record.prompt_source == "system"
    return not written_by_agent and _is_human(record.origin)


def _is_human(origin: Origin | str | None) -> bool:
    return (origin.kind if isinstance(origin, Origin) else origin) in (None, "human")
