"""Reads OpenCode's sessions."""

import re

from threescore.agents.opencode import log_storage
from threescore.agents.opencode.log_context import (
    TOOLS,
    note_received,
    note_written,
    output_text,
    times_pruned,
)
from threescore.agents.opencode.log_places import DataPlaces
from threescore.agents.opencode.log_records import (
    Cache,
    OpenCodeMessage,
    OpenCodePart,
    OpenCodeUsage,
    Stored,
    Times,
    ToolMetadata,
)
from threescore.agents.reading.context import BillingTerms, SideCall
from threescore.agents.reading.context_tracker import ContextTracker
from threescore.agents.reading.documents import first_text, object_in
from threescore.agents.reading.reader import Source
from threescore.agents.reading.transcript import Transcript, text_key

_NOT_PROMPTS = (
    "synthetic",
    "system",
    "skill",
    "shell",
    "compaction",
    "idle",
    "agent-switched",
    "model-switched",
)
_REFUSALS = ("The user rejected permission", "The user has specified a rule")
_FEEDBACK = "with the following feedback:"
_QUOTED_BY_RUN = re.compile(r'"((?:[^"\\]|\\.)*+)"', re.DOTALL)
# `opencode run` forbids questions, since nobody is there to answer.
_UNATTENDED = re.compile(r"""question["'],[^}]{0,60}deny""")
_PLACES = DataPlaces("opencode", "OPENCODE_DB")
folders, find = _PLACES.folders, _PLACES.find


def read(source: Source, log: Transcript) -> None:
    log.start_over()
    stored = log_storage.load(source, log)
    is_subagent = stored.root != stored.session.id
    log.enter(stored.root, subagent=is_subagent)
    log.move_to(stored.session.directory)
    scripted = bool(_UNATTENDED.search(str(stored.session.permission)))
    # Forks and upgrades give messages new ids, but keep their times and words, so ours are made of those.
    turn = scope = stored.session.id if is_subagent else ""
    seen: set[str] = set()
    context = log.here.context(scope)
    prunings = times_pruned(stored)
    for message in stored.messages:
        created = (message.time or Times()).created
        log.tick(created)
        text = _typed_text(message) if message.role == "user" else ""
        id = (
            f"{scope}:{created:.0f}:{text_key(text)}"
            if text and created
            else f"{turn or stored.root}:{created}"
        )
        while id in seen:
            id += "+"
        seen.add(id)
        while prunings and prunings[-1] <= (created or 0):
            log.reset(f"{id}:pruned", context, "trimming", automatic=True)
            prunings.pop()
        if message.role != "assistant":
            note_received(id, message, len(text), log, context)
        if text:
            turn = id
            log.prompt(id, text, scripted=scripted)
        elif message.role == "assistant":
            _response(id, message, stored, log, context)
        elif message.role not in ("user", *_NOT_PROMPTS):
            log.note_unknown(message.role)


def _typed_text(message: OpenCodeMessage) -> str:
    typed = (
        part.text
        for part in message.content or ()
        if part.type == "text" and not (part.synthetic or part.ignored)
    )
    text = message.text or "\n".join(filter(None, typed))
    quoted = _QUOTED_BY_RUN.fullmatch(text.strip())
    return quoted[1].replace('\\"', '"') if quoted and " " in text else text


def _response(
    id: str, message: OpenCodeMessage, stored: Stored, log: Transcript, context: ContextTracker
) -> None:
    parts, named = message.content or [], object_in(message.model)
    acted = any(part.type == "tool" or (part.type == "text" and part.text) for part in parts)
    model = message.model_id or first_text(named, "id", "modelID") or None
    terms = BillingTerms(message.provider_id or first_text(named, "providerID") or None)
    side: SideCall | None = "compaction" if message.summary is True else None
    if context.name and not side and isinstance(message.agent, str):
        context.subagent_type = message.agent
    context.send()
    if not side:
        note_written(parts, log, context)
    news = context.take()
    if tokens := message.tokens:
        cache = tokens.cache or Cache()
        log.response(
            id,
            model,
            input=tokens.input or 0,
            cache_read=cache.read or 0,
            cache_write=cache.write or 0,
            output=(tokens.output or 0)
            + (tokens.reasoning or 0) * _is_reasoning_apart(tokens, cache, stored),
            acted=acted or not message.error,
            terms=terms,
            side=side,
            news=news,
        )
    else:
        log.response(id, model, acted=acted, terms=terms, side=side, news=news)
    if side and acted and not message.error:
        log.reset(f"{id}:compacted", context)
        context.add("replies", sum(len(part.text or "") for part in parts if part.type == "text"), "summary")
    for number, part in enumerate(parts):
        if part.type == "tool":
            _tool(f"{id}:{part.call_id or part.id or number}", part, log)
    if completed := (message.time or Times()).completed:
        log.tick(completed)
        if acted:
            log.mark("activity", f"{id}:completed")
    if "abort" in first_text(object_in(message.error), "name", "type").lower():
        log.mark("interrupt", f"{id}:aborted")


def _is_reasoning_apart(tokens: OpenCodeUsage, cache: Cache, stored: Stored) -> bool:
    """Older versions count reasoning inside `output`, newer ones beside it."""
    if tokens.total:
        return tokens.total > sum(
            count or 0 for count in (tokens.input, tokens.output, cache.read, cache.write)
        )
    return stored.is_second_database or (tokens.reasoning or 0) > (tokens.output or 0)


def _tool(id: str, part: OpenCodePart, log: Transcript) -> None:
    state = part.state
    if state is None or state.status == "pending":
        return
    times = state.time or part.time or Times()
    log.tick(times.start or times.created)
    events = TOOLS.report(log, id, part.tool or part.name, state.input, part.call_id or part.id)
    if state.status not in ("completed", "error"):
        return
    log.tick(times.end or times.completed)
    error = state.error if isinstance(state.error, str) else first_text(object_in(state.error), "message")
    exit_code = (state.metadata or state.structured or ToolMetadata()).exit
    for event in events:
        if error.startswith(_REFUSALS):
            log.refuse(event)
        else:
            log.finish(
                event,
                exit_code=exit_code,
                failed=state.status == "error",
                output=output_text(state.output or state.content),
            )
    if error.startswith(_REFUSALS):
        log.prompt(f"{id}:correction", error.partition(_FEEDBACK)[2])
