"""Reads Codex's rollouts, plain or compressed."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from threescore.agents.codex import log_lineage
from threescore.agents.codex.log_context import ContextItems, ScriptMemory
from threescore.agents.codex.log_records import CodexRecord, Execution, Git, Payload, text_of
from threescore.agents.codex.log_tools import Tools
from threescore.agents.codex.log_usage import CallMemory, Calls, usage_key
from threescore.agents.reading.documents import object_in
from threescore.agents.reading.json_lines import JsonLines
from threescore.agents.reading.reader import OnError, Source, find_files, folders_from
from threescore.agents.reading.transcript import Transcript, text_key

_READ_TYPES = frozenset(
    {"session_meta", "turn_context", "response_item", "event_msg", "token_usage_record", "compacted"}
)
_IGNORED_TYPES = frozenset(
    """dynamic_tools_updated inter_agent_communication inter_agent_communication_metadata realtime_item
    security_risk_score world_state""".split()  # noqa: SIM905
)
_BY_THE_MODEL = ("reasoning", "web_search_call", "tool_search_call")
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
_LINES = JsonLines(CodexRecord, _READ_TYPES)


def folders() -> list[Path]:
    return folders_from("CODEX_HOME", "~/.codex")


def find(folder: Path, on_error: OnError) -> Iterable[Source]:
    names = log_lineage.FOLDER_NAMES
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
    thread = _Thread(log, state, source.path)
    for record in records:
        if record.type in _READ_TYPES and record.payload:
            log.tick(record.timestamp)
            thread.take(record.type, record.payload)
        elif record.type not in _IGNORED_TYPES:
            log.note_unknown(record.type)


class _State(msgspec.Struct):
    thread: str = ""
    began: bool = False
    # The thread whose history this one may begin with.
    parent: str | None = None
    scripted: bool = False
    last_prompt: tuple[str, str] | None = None
    owners: dict[str, list[str]] = {}
    calls: CallMemory = msgspec.field(default_factory=CallMemory)
    scripts: ScriptMemory = msgspec.field(default_factory=ScriptMemory)


class _Thread:
    def __init__(self, log: Transcript, state: _State, path: str) -> None:
        self.log, self.state, self.path = log, state, path
        self.context = log.here.context()
        self.tools = Tools(log, self._ids, state.owners)
        self.calls = Calls(log, self.context, state.calls, self._ids)
        self.items = ContextItems(log, self.context, state.scripts)

    def take(self, kind: str, payload: Payload) -> None:
        memory = self.state.calls
        if kind == "response_item":
            self._model_item(payload)
        elif kind == "event_msg":
            self._event(payload)
        elif kind == "turn_context":
            memory.model = payload.model or memory.model
            self.log.move_to(payload.cwd)
        elif kind == "token_usage_record" and payload.usage:
            self.calls.usage_record(payload, payload.usage, self.state.thread)
        elif kind == "compacted":
            self._compacted(payload)
        elif kind == "session_meta" and not self.state.began:
            self._begin(payload)
        elif kind == "session_meta" and payload.id != self.state.thread:
            memory.inherits = True

    def _begin(self, meta: Payload) -> None:
        state, memory = self.state, self.state.calls
        state.began, state.thread = True, meta.id or state.thread
        state.parent = meta.forked_from_id or log_lineage.spawner(meta)
        state.scripted = meta.source in ("exec", "mcp") or meta.originator == "codex_exec"
        memory.provider, memory.inherits = meta.model_provider, bool(meta.forked_from_id)
        memory.copied_at = self.log.here.now if state.parent else None
        if log_lineage.is_subagent(meta):
            self.log.enter(log_lineage.top_session(meta, self.path) or state.thread, subagent=True)
            self.context.name, self.context.subagent_type = state.thread, log_lineage.subagent_type(meta)
        else:
            self.log.enter(state.thread)
        git = meta.git or Git()
        self.log.move_to(meta.cwd, git.repository_url)
        self.log.on_branch(git.branch)

    def _model_item(self, payload: Payload) -> None:
        if payload.type in _RESULTS:
            self.items.result(payload)
            self.tools.result(payload)
        elif payload.type in _REQUESTS:
            given = object_in(payload.arguments) or object_in(payload.action)
            self.calls.model_writes()
            self.items.request(payload, given)
            self.calls.model_wrote()
            self.tools.request(payload, given)
        elif payload.role == "assistant" or payload.type in _BY_THE_MODEL:
            self.calls.model_writes()
            self.items.note(payload)
            self.calls.model_wrote()
            if payload.role:
                self._said(text_of(payload.content))
        else:
            self.items.note(payload)

    def _compacted(self, payload: Payload) -> None:
        if payload.compaction_response_id:
            self.calls.wrote_summary(payload.compaction_response_id)
        # Not a step: those are counted in ids that are already stored.
        id, original = self._ids(f"{self.calls.position()}:{self.state.calls.steps}:compacted")
        self.log.reset(id, self.context, copy_of=original)
        for item in payload.replacement_history or ():
            self.items.note(item)
        if not payload.replacement_history:
            self.context.add("replies", len(text_of(payload.message)), "summary")
        self.context.used, self.context.asked = [], False

    def _event(self, payload: Payload) -> None:
        memory = self.state.calls
        if payload.type == "token_count" and payload.info:
            self.calls.token_count(payload.info)
        elif payload.type == "user_message":
            self._prompt(text_of(payload.message), "event")
        elif payload.type == "agent_message":
            self._said(text_of(payload.message))
        elif payload.type == "item_completed" and payload.item:
            self.items.step_ended(payload.item)
            self._item(payload.item)
        elif payload.type == "turn_aborted":
            self.context.unsend()
            if payload.reason in (None, "interrupted"):
                self.log.mark("interrupt", self.calls.step("interrupt")[0])
        elif payload.type == "task_started":
            memory.window = payload.model_context_window or memory.window
            self.context.unsend()
        elif payload.type == "exec_command_end":
            self.tools.command_ended(payload)
        elif payload.type == "patch_apply_end":
            self.tools.patch_ended(payload)
        elif settings := payload.thread_settings:
            memory.provider = settings.model_provider_id or memory.provider
            memory.tier = None if settings.service_tier in ("default", "auto") else settings.service_tier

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
        id, original = self.calls.step(key)
        if text.startswith(_INIT_COMMAND):
            self.log.aside(id, "/init")
        else:
            self.log.prompt(
                id, text, handoff=text.startswith(_PLANS), scripted=self.state.scripted, copy_of=original
            )

    def _said(self, text: str) -> None:
        memory = self.state.calls
        key = f"{usage_key(memory.total)}:{memory.steps}:said:{text_key(text)}"
        self.log.mark("activity", self._ids(key)[0])

    def _ids(self, key: str) -> tuple[str, str | None]:
        """An event's id, and the id that it has in the parent if it is a copy."""
        parent = self.state.parent
        return f"{self.state.thread}:{key}", f"{parent}:{key}" if parent else None
