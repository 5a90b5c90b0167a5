"""Reads Codex's rollouts, plain or compressed."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from threescore.agents.codex.log_records import (
    CodexRecord,
    CodexUsage,
    Execution,
    Git,
    Payload,
    TokenInfo,
    text_of,
)
from threescore.agents.codex.log_tools import Tools
from threescore.agents.reading.json_lines import JsonLines
from threescore.agents.reading.reader import OnError, Source, find_files, folders_from
from threescore.agents.reading.transcript import Transcript, text_key

_READ_TYPES = frozenset({"session_meta", "turn_context", "response_item", "event_msg", "token_usage_record"})
_IGNORED_TYPES = frozenset({"compacted", "world_state", "inter_agent_communication_metadata"})
_REQUESTS = ("function_call", "custom_tool_call", "local_shell_call")
_RESULTS = ("function_call_output", "custom_tool_call_output")
_EDITOR_REQUEST = "## My request for Codex:"
_INJECTED = (
    "# AGENTS.md",
    "<environment_context>",
    "<user_instructions>",
    "<skill>",
    "<turn_aborted>",
    "<subagent_notification>",
    "<user_shell_command>",
    "<user_action>",
)
_INIT_COMMAND = "Generate a file named AGENTS.md that serves as a contributor guide"
_PLANS = ("PLEASE IMPLEMENT THIS PLAN", "A previous agent produced the plan below")
_ID_IN_NAME = re.compile(r"(?:rollout-\d{4}-\d\d-\d\dT[\d-]{8}-)?(.*?)\.jsonl")
_MOST_COUNTED = 20
_LINES = JsonLines(CodexRecord, _READ_TYPES)


def folders() -> list[Path]:
    return folders_from("CODEX_HOME", "~/.codex")


def find(folder: Path, on_error: OnError) -> Iterable[Source]:
    names = ("sessions", "archived_sessions")
    for place in [folder] if folder.name in names else [folder / name for name in names]:
        sources = {source.path: source for source in find_files(place, (".jsonl", ".jsonl.zst"), on_error)}
        for path, source in sources.items():
            # While a session is being unpacked both exist, and the plain one is newer.
            if not (path.endswith(".zst") and path.removesuffix(".zst") in sources):
                yield source


def read(source: Source, log: Transcript) -> None:
    records = _LINES.open(source.path, log)
    state = log.state(_State)
    if not state.thread:
        named = _ID_IN_NAME.match(os.path.basename(source.path))
        state.thread = named[1] if named else source.path
        log.enter(state.thread)
    thread = _Thread(log, state)
    for record in records:
        if record.type in _READ_TYPES and record.payload:
            log.tick(record.timestamp)
            thread.take(record.type, record.payload)
        elif record.type not in _IGNORED_TYPES:
            log.note_unknown(record.type)


class _State(msgspec.Struct):
    thread: str = ""
    began: bool = False
    forked_from: str | None = None
    scripted: bool = False
    model: str | None = None
    total: CodexUsage = msgspec.field(default_factory=CodexUsage)
    restarts: int = 0
    # The latest calls that were counted from token counts, with their usage, in case records repeat them.
    counted: list[tuple[str, str]] = []
    has_usage_records: bool = False
    # Counts what has no id of its own since the total last moved; a fork's copy counts the same.
    steps: int = 0
    last_prompt: tuple[str, str] | None = None
    owners: dict[str, list[str]] = {}


class _Thread:
    def __init__(self, log: Transcript, state: _State) -> None:
        self.log, self.state = log, state
        self.tools = Tools(log, self._ids, state.owners)

    def take(self, kind: str, payload: Payload) -> None:
        if kind == "response_item":
            self._model_item(payload)
        elif kind == "event_msg":
            self._event(payload)
        elif kind == "turn_context":
            self.state.model = payload.model or self.state.model
            self.log.move_to(payload.cwd)
        elif kind == "token_usage_record" and payload.usage:
            self._usage_record(payload, payload.usage)
        elif kind == "session_meta" and not self.state.began:
            self._begin(payload)

    def _begin(self, meta: Payload) -> None:
        state = self.state
        state.began, state.thread, state.forked_from = True, meta.id or state.thread, meta.forked_from_id
        state.scripted = meta.source in ("exec", "mcp") or meta.originator == "codex_exec"
        spawned = meta.source.get("subagent") if isinstance(meta.source, dict) else None
        if spawned is not None or (meta.parent_thread_id and not meta.forked_from_id):
            root = meta.session_id if meta.session_id != state.thread else None
            parent = meta.parent_thread_id or _spawner(spawned) or meta.forked_from_id
            self.log.enter(root or parent or state.thread, subagent=True)
        else:
            self.log.enter(state.thread)
        git = meta.git or Git()
        self.log.move_to(meta.cwd, git.repository_url)
        self.log.on_branch(git.branch)

    def _model_item(self, payload: Payload) -> None:
        if payload.type in _REQUESTS:
            self.tools.request(payload)
        elif payload.type in _RESULTS:
            self.tools.result(payload)
        elif payload.role == "assistant":
            self._said(text_of(payload.content))

    def _event(self, payload: Payload) -> None:
        if payload.type == "user_message":
            self._prompt(text_of(payload.message), "event")
        elif payload.type == "agent_message":
            self._said(text_of(payload.message))
        elif payload.type == "item_completed" and payload.item:
            self._item(payload.item)
        elif payload.type == "token_count" and payload.info:
            self._token_count(payload.info)
        elif payload.type == "turn_aborted" and payload.reason in (None, "interrupted"):
            self.log.mark("interrupt", self._step("interrupt")[0])
        elif payload.type == "exec_command_end":
            self.tools.command_ended(payload)
        elif payload.type == "patch_apply_end":
            self.tools.patch_ended(payload)

    def _item(self, item: Execution) -> None:
        if item.type == "UserMessage":
            self._prompt(text_of(item.content), "item")
        elif item.type == "AgentMessage":
            self._said(text_of(item.content))
        elif item.type == "CommandExecution":
            self.tools.command_ended(item)
        elif item.type == "FileChange":
            self.tools.patch_ended(item)

    def _prompt(self, text: str, form: str) -> None:
        text = text.rpartition(_EDITOR_REQUEST)[2].strip()
        key, last = text_key(text), self.state.last_prompt
        logged_in_both_forms = last is not None and last[0] == key and last[1] != form
        self.state.last_prompt = None if logged_in_both_forms else (key, form)
        if logged_in_both_forms or text.startswith(_INJECTED):
            return
        id, original = self._step(key)
        if text.startswith(_INIT_COMMAND):
            self.log.mark("aside", id)
        else:
            self.log.prompt(
                id, text, handoff=text.startswith(_PLANS), scripted=self.state.scripted, copy_of=original
            )

    def _said(self, text: str) -> None:
        total = _usage_key(self.state.total)
        self.log.mark("activity", self._ids(f"{total}:{self.state.steps}:said:{text_key(text)}")[0])

    def _token_count(self, info: TokenInfo) -> None:
        state, total = self.state, info.total_token_usage or info.last_token_usage
        if total is None or total == state.total:
            return
        if (total.input_tokens or 0) < (state.total.input_tokens or 0):
            state.restarts += 1
            state.total = CodexUsage()
        usage = info.last_token_usage or _difference(total, state.total)
        state.total, state.steps = total, 0
        if not state.has_usage_records:
            id, original = self._ids(f"{state.restarts}:{_usage_key(total)}")
            state.counted = [*state.counted[-_MOST_COUNTED:], (id, _usage_key(usage))]
            self._response(id, original, usage)

    def _usage_record(self, payload: Payload, usage: CodexUsage) -> None:
        """These describe the same calls as token counts, and compaction too, so they take over."""
        state = self.state
        if repeated := [call for call in state.counted if call[1] == _usage_key(usage)]:
            state.counted.remove(repeated[-1])
            self.log.withdraw(repeated[-1][0])
        state.has_usage_records = True
        state.model = payload.model or state.model
        self._response(
            *(self._ids(payload.response_id) if payload.response_id else self._step("usage")), usage
        )

    def _response(self, id: str, original: str | None, usage: CodexUsage) -> None:
        read, written = usage.cached_input_tokens or 0, usage.cache_write_input_tokens or 0
        uncached = None if usage.input_tokens is None else max(0, usage.input_tokens - read - written)
        self.log.response(
            id,
            self.state.model,
            input=uncached,
            cache_read=read,
            cache_write=written,
            output=usage.output_tokens,
            copy_of=original,
        )

    def _step(self, what: str) -> tuple[str, str | None]:
        self.state.steps += 1
        return self._ids(f"{self.state.restarts}:{_usage_key(self.state.total)}:{self.state.steps}:{what}")

    def _ids(self, key: str) -> tuple[str, str | None]:
        """An event's id, and the id that it has in the parent if it is a fork's copy."""
        parent = self.state.forked_from
        return f"{self.state.thread}:{key}", f"{parent}:{key}" if parent else None


def _usage_key(usage: CodexUsage) -> str:
    return f"{usage.input_tokens or 0}-{usage.cached_input_tokens or 0}-{usage.output_tokens or 0}"


def _difference(total: CodexUsage, before: CodexUsage) -> CodexUsage:
    pairs = zip(msgspec.structs.astuple(total), msgspec.structs.astuple(before), strict=True)
    return CodexUsage(*(max(0, (now or 0) - (then or 0)) for now, then in pairs))


def _spawner(subagent: object) -> str | None:
    spawn = subagent.get("thread_spawn") if isinstance(subagent, dict) else None
    parent = spawn.get("parent_thread_id") if isinstance(spawn, dict) else None
    return parent if isinstance(parent, str) else None
