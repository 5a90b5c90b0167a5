"""Reads Claude Code's session logs."""

import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

from threescore.agents.claude_code import log_context, log_text, log_usage
from threescore.agents.claude_code.log_compactions import report_compaction_calls
from threescore.agents.claude_code.log_queue import Queue
from threescore.agents.claude_code.log_records import (
    Block,
    ClaudeMessage,
    ClaudeRecord,
    Compaction,
    NestedRecord,
    Origin,
    texts_of,
)
from threescore.agents.claude_code.log_rounds import Rounds
from threescore.agents.claude_code.log_tools import ClaudeTools
from threescore.agents.claude_code.own_words import typed_text
from threescore.agents.reading.context import ContextPiece, ResetKind
from threescore.agents.reading.context_tracker import ContextTracker
from threescore.agents.reading.json_lines import JsonLines
from threescore.agents.reading.reader import OnError, Source, find_files, folders_from
from threescore.agents.reading.transcript import Transcript, text_key

_READ_TYPES = frozenset({"user", "assistant", "queue-operation", "attachment", "progress"})
_RESETS: dict[str | None, ResetKind] = {"compact_boundary": "compaction", "microcompact_boundary": "trimming"}
_IGNORED_TYPES = frozenset(
    """agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route
    api-request-shape atis-latch call-started cost-state custom-title file-history-delta file-history-snapshot
    last-prompt mode permission-mode pr-link summary system tag tools-used worktree-state""".split()  # noqa: SIM905
)
_THOUGHTS = ("thinking", "redacted_thinking")
_COWORK = "~/Library/Application Support/Claude/local-agent-mode-sessions"
_LINES = JsonLines(ClaudeRecord, _READ_TYPES)


def folders() -> list[Path]:
    cowork = Path(os.path.expanduser(_COWORK))
    own = folders_from("CLAUDE_CONFIG_DIR", "~/.claude", "~/.config/claude")
    return [*own, cowork] if os.path.isdir(cowork) else own


def find(folder: Path, on_error: OnError) -> Iterable[Source]:
    if folder.name == os.path.basename(_COWORK):
        # Each session has a home of its own, beside an audit log and the files that it made.
        found = find_files(folder, (".jsonl",), on_error)
        return (source for source in found if "/.claude/projects/" in source.path[len(str(folder)) :])
    return find_files(folder if folder.name == "projects" else folder / "projects", (".jsonl",), on_error)


def read(source: Source, log: Transcript) -> None:
    records = _LINES.open(source.path, log)
    state, here = log.state(_State), log.here
    name = os.path.basename(source.path).removesuffix(".jsonl")
    subagent = name if name.startswith("agent-") else ""
    session = _Session(log, state, subagent.removeprefix("agent-"))
    if subagent and not here.offset:
        session.context.subagent_type = log_context.subagent_type_beside(source.path)
    counted: dict[str, list[ContextPiece]] = {}
    for record in records:
        # A third of all records only say that a command or a hook is still running.
        if record.type == "progress" and not (record.data and record.data.message):
            log.tick(record.timestamp)
        elif record.type in _READ_TYPES or record.subtype in _RESETS:
            here.session = record.session_id or here.session or name
            here.subagent = bool(subagent) or record.is_sidechain is True
            session.take(record)
        elif record.shape:
            log_context.note_tools(session.context, record.shape)
        elif record.type == "cost-state":
            counted, state.compactions = counted | state.compactions, {}
        elif record.type not in _IGNORED_TYPES:
            log.note_unknown(record.type)
    if counted:
        report_compaction_calls(source.path, counted, log)


class _State(msgspec.Struct):
    queue: Queue = msgspec.field(default_factory=Queue)
    scripted: bool = False
    background_calls: set[str] = set()
    # The parent of the last prompt, until the agent answers it.
    unanswered_parent: str | None = None
    # Names an inline subagent that has no id.
    sidechain: str = "sidechain"
    rounds: Rounds = msgspec.field(default_factory=Rounds)
    # The compactions since the last record of costs, each with the news that its call was sent.
    compactions: dict[str, list[ContextPiece]] = {}


class _Session:
    def __init__(self, log: Transcript, state: _State, subagent: str) -> None:
        self.log, self.state, self.subagent = log, state, subagent
        self.context: ContextTracker = log.here.context(subagent)
        self.tools = ClaudeTools(log, state.background_calls)

    def take(self, record: ClaudeRecord) -> None:
        log = self.log
        log.tick(record.timestamp)
        here = log.here
        # An inline subagent may work in another folder without the session moving.
        has_moved = record.cwd != here.folder or record.git_branch != here.branch
        if has_moved and (record.cwd or record.git_branch) and not (here.subagent and here.folder):
            log.move_to(record.cwd)
            log.on_branch(record.git_branch)
        if not self.subagent and (here.subagent or self.context.name):
            self.context = here.context(self._inline_subagent(record) if here.subagent else "")
        if record.type == "assistant" and record.message:
            self._response(record.message, record)
        elif record.type == "user" and record.message:
            self._user(record, record.message.content)
        elif record.type == "queue-operation":
            self._queue_operation(record)
        elif record.type == "attachment":
            self._attachment(record)
        elif record.subtype in _RESETS:
            self._reset(record, record.compact_metadata or record.microcompact_metadata or Compaction())
        elif record.data and isinstance(nested := record.data.message, NestedRecord) and nested.message:
            self._nested(nested.type, nested.message, record.data.agent_id, record)

    def _inline_subagent(self, record: ClaudeRecord) -> str:
        if record.type == "user" and record.uuid and not record.parent_uuid:
            self.state.sidechain = record.uuid
        return record.agent_id or self.state.sidechain

    def _nested(self, kind: str | None, message: ClaudeMessage, id: str | None, record: ClaudeRecord) -> None:
        """Some versions log a subagent only inside its parent's progress records."""
        parent, call = self.context, record.parent_tool_use_id or ""
        self.log.here.subagent = True
        self.context = self.log.here.context(id or call or self.state.sidechain)
        if (started := parent.awaited.get(call)) and started.tool.startswith("subagent:"):
            self.context.subagent_type = started.tool.removeprefix("subagent:")
        if kind == "assistant":
            self._response(message, record)
        elif kind == "user":
            self._user(record, message.content)
        self.context = parent

    def _reset(self, record: ClaudeRecord, known: Compaction) -> None:
        id, kind = record.uuid or self._made_up_id("reset"), _RESETS[record.subtype]
        automatic = known.trigger != "manual" if known.trigger else None
        kept = []
        if kind == "compaction" and not self.context.name:
            kept = self.state.rounds.kept_by(known, self.context.waiting)
            self.state.compactions[record.uuid or str(record.timestamp)] = self.context.waiting
        self.log.reset(id, self.context, kind, automatic=automatic, tokens_before=known.pre_tokens)
        self.context.waiting += kept

    def _response(self, message: ClaudeMessage, record: ClaudeRecord) -> None:
        if message.model == "<synthetic>":
            return
        id, context = message.id or record.uuid or self._made_up_id("response"), self.context
        if id != context.last_call:
            context.last_call = id
            context.subagent_type = (
                context.subagent_type or (context.name and record.attribution_agent) or None
            )
            if not context.name:
                self.state.rounds.begin(record.uuid, context.waiting)
            context.send()
        acted = True
        if type(message.content) is list:
            acted = False
            for block in message.content:
                acted = acted or block.type not in _THOUGHTS
                if block.type == "tool_use" and block.id:
                    self.tools.call(block.id, block, context)
                else:
                    log_context.note_written(context, block)
        elif type(message.content) is str:
            context.say(message.content)
        if acted:
            self.state.unanswered_parent = None
        log_usage.report(self.log, id, message, record.prompt_cache_requested, context.take(), acted)

    def _user(self, record: ClaudeRecord, content: str | list[Block] | None) -> None:
        if record.entrypoint or record.prompt_source:
            from_sdk = record.prompt_source == "sdk" or (record.entrypoint or "").startswith("sdk")
            self.state.scripted = from_sdk
        log_context.note_received(self.context, record, content)
        is_result = False
        for block in content if isinstance(content, list) else ():
            if block.type == "tool_result":
                is_result = True
                call = block.tool_use_id or self._made_up_id("result")
                self.tools.result(call, block, record.version, self.state.scripted)
        only_a_result = is_result and len(content or ()) == 1
        if only_a_result or self.log.here.subagent or not (text := typed_text(texts_of(content))):
            return
        id = record.uuid or self._made_up_id(text)
        if text.startswith(log_text.INTERRUPT):
            self.log.mark("interrupt", id)
            # What was typed next can share the record.
            id, text = f"{id}:typed", text.partition("]")[2].strip()
            if not text:
                return
        if log_text.is_aside(text):
            self._aside(id, log_text.aside_as_typed(text))
        elif is_result or not _is_persons(record):
            self._withdraw_queued(text)
        else:
            self._prompt(id, text, record)

    def _aside(self, id: str, typed: str) -> None:
        self.log.aside(id, typed)
        if typed.split()[:1] == ["/clear"] and self.context.last_call:
            self.log.reset(f"{id}:cleared", self.context, "clearing", automatic=False)

    def _prompt(self, id: str, text: str, record: ClaudeRecord) -> None:
        # Escape before any answer leaves no notice, only a second child under the same parent.
        if record.parent_uuid and record.parent_uuid == self.state.unanswered_parent:
            self.log.mark("interrupt", f"{id}:again")
        self.state.unanswered_parent = record.parent_uuid
        self._withdraw_queued(text)
        handoff = bool(record.plan_content) or text.startswith(log_text.PLAN)
        self.log.prompt(id, text, handoff=handoff, scripted=self.state.scripted)

    def _queue_operation(self, record: ClaudeRecord) -> None:
        queue, text = self.state.queue, typed_text(texts_of(record.content))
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
        if attached:
            log_context.note_attachment(self.context, attached, record.rendered)
        if not attached or attached.type != "queued_command":
            return
        text = typed_text(texts_of(attached.prompt))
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
