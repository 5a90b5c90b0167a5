"""What Claude Code's log says about the command output in its context."""

from __future__ import annotations

from threescore.agents.live.payload import dig, joined_text, text_at
from threescore.agents.live.shown import ContextEntry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from threescore.agents.live.shown import Row

# In the type of a row, these say that the context lost something.
_RESETS = ("compact", "boundary", "replacement", "collapse", "snip", "tombstone")
_INPUT_COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_IMAGE_CHARACTERS = 6_000


def context_entries(rows: Iterable[Row]) -> Iterator[ContextEntry]:
    commands: dict[str, str] = {}
    since_reply: set[str] = set()  # The last reply, and the rows after it.
    tokens = 0
    for row in rows:
        kind, time = text_at(row, "type"), text_at(row, "timestamp")
        blocks = dig(row, "message", "content")
        blocks = blocks if isinstance(blocks, list) else [{"type": "text", "text": blocks}]
        is_turn = kind == "user" and not any(dig(block, "type") == "tool_result" for block in blocks)
        now = sum(dig(row, "message", "usage", count) or 0 for count in _INPUT_COUNTS)
        is_rewound = is_turn and row.get("parentUuid") not in since_reply
        # A context that shrinks by a tenth has lost more than its thinking.
        if is_rewound or 0 < now < 0.9 * tokens or _is_reset(row):
            yield ContextEntry(kind="reset", time=time)
        tokens = now or tokens
        if kind == "assistant":
            since_reply.clear()
        since_reply.add(text_at(row, "uuid"))
        if is_turn:
            yield ContextEntry(kind="turn", time=time)
        if kind == "attachment":
            yield ContextEntry(kind="other", time=time, size=len(str(row.get("attachment"))))
        for block in blocks if kind in ("user", "assistant") else ():
            yield _entry(block, time, commands)


def _is_reset(row: Row) -> bool:
    name = f"{row.get('type')} {row.get('subtype')}"
    has_started = "SessionStart" in (dig(row, "data", "hookEvent"), dig(row, "attachment", "hookEvent"))
    was_edited = dig(row, "message", "context_management", "applied_edits")
    return not row or has_started or bool(was_edited) or any(word in name for word in _RESETS)


def _entry(block: Row, time: str, commands: dict[str, str]) -> ContextEntry:
    if block.get("type") == "tool_use" and block.get("name") == "Bash":
        command = commands[block["id"]] = text_at(block, "input", "command")
        return ContextEntry(kind="call", time=time, size=len(command), call_id=block["id"], command=command)
    text = joined_text(block.get("content") or block.get("text") or block.get("thinking"))
    if (call_id := text_at(block, "tool_use_id")) in commands:
        return ContextEntry(
            kind="result", time=time, size=len(text), call_id=call_id, command=commands[call_id], text=text
        )
    size = len(text or str(block.get("input", ""))) or _IMAGE_CHARACTERS * (block.get("type") != "thinking")
    return ContextEntry(kind="other", time=time, size=size)
