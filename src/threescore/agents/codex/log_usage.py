"""The calls in a Codex rollout, each counted once, and none of those that it copied from its parent."""

from collections.abc import Callable

import msgspec

from threescore.agents.codex.log_records import CodexUsage, Payload, TokenInfo
from threescore.agents.reading.context import BillingTerms
from threescore.agents.reading.context_tracker import CHARACTERS_PER_TOKEN, ContextNews, ContextTracker
from threescore.agents.reading.transcript import Transcript

_MOST_COUNTED = 20
# A parent's history is copied all at once, and no model answers this soon.
_COPYING_MS = 1000


class CallMemory(msgspec.Struct):
    model: str | None = None
    provider: str | None = None
    tier: str | None = None
    window: int | None = None
    total: CodexUsage = msgspec.field(default_factory=CodexUsage)
    restarts: int = 0
    # Counts what has no id of its own since the total last moved; a fork's copy counts the same.
    steps: int = 0
    # The latest calls that were counted from token counts, with their usage, in case records repeat them.
    counted: list[tuple[str, str]] = []
    has_usage_records: bool = False
    # Early versions count a call before they log what it wrote. None until the first call shows which.
    counts_first: bool | None = None
    # Until the thread's first own call: when the last copy, or else its first record, was written.
    copied_at: int | None = None
    # Whether it is known to begin with a copy. Two calls at one time show it too.
    inherits: bool = False


class Calls:
    """`ids` gives an event's id and its original's."""

    def __init__(
        self,
        log: Transcript,
        context: ContextTracker,
        memory: CallMemory,
        ids: Callable[[str], tuple[str, str | None]],
    ) -> None:
        self._log, self._context, self._memory, self._ids = log, context, memory, ids

    def position(self) -> str:
        return f"{self._memory.restarts}:{usage_key(self._memory.total)}"

    def step(self, what: str) -> tuple[str, str | None]:
        self._memory.steps += 1
        return self._ids(f"{self.position()}:{self._memory.steps}:{what}")

    def token_count(self, info: TokenInfo) -> None:
        memory, total = self._memory, info.total_token_usage or info.last_token_usage
        memory.window = info.model_context_window or memory.window
        if total is None or total == memory.total:
            return
        if (total.input_tokens or 0) < (memory.total.input_tokens or 0):
            memory.restarts += 1
            memory.total = CodexUsage()
        usage = info.last_token_usage or _difference(total, memory.total)
        memory.total, memory.steps = total, 0
        if memory.has_usage_records:
            return
        id, original = self._ids(self.position())
        if self._is_copied():
            self._leave_out(id)
        else:
            memory.counted = [*memory.counted[-_MOST_COUNTED:], (id, usage_key(usage))]
            self._count(id, original, usage)

    def usage_record(self, record: Payload, usage: CodexUsage, thread: str) -> None:
        """These describe the same calls as token counts, and compaction too, so they take over."""
        memory = self._memory
        memory.model = record.model or memory.model
        id, original = self._ids(record.response_id) if record.response_id else self.step("usage")
        if memory.copied_at is not None and record.thread_id not in (None, thread):
            memory.inherits = True
            self._leave_out(id)
            return
        if repeated := [call for call in memory.counted if call[1] == usage_key(usage)]:
            memory.counted.remove(repeated[-1])
            self._log.withdraw(repeated[-1][0])
            self._context.take_back()
        memory.has_usage_records = True
        if not record.thread_id and self._is_copied():
            self._leave_out(id)
        else:
            self._count(id, original, usage)

    def _is_copied(self) -> bool:
        memory, now = self._memory, self._log.here.now
        if memory.copied_at is None or not now or now - memory.copied_at >= _COPYING_MS:
            memory.copied_at = None
            return False
        memory.copied_at = now
        if not memory.inherits and self._context.last_call:
            memory.inherits = True
            self._log.withdraw(self._context.last_call)
            self._context.take_back()
        return memory.inherits

    def _leave_out(self, id: str) -> None:
        """What the parent's calls were sent is in the context of the thread's first own call."""
        self._log.withdraw(id)  # An earlier version may have stored it.
        self._context.unsend()

    def _count(self, id: str, original: str | None, usage: CodexUsage) -> None:
        memory, context = self._memory, self._context
        if memory.counts_first is None:
            memory.counts_first = context.sent is None and not memory.has_usage_records
        context.send()
        context.last_call = id
        context.add("replies", (usage.reasoning_output_tokens or 0) * CHARACTERS_PER_TOKEN, "thinking")
        read, written = usage.cached_input_tokens or 0, usage.cache_write_input_tokens or 0
        self._log.response(
            id,
            memory.model,
            input=None if usage.input_tokens is None else max(0, usage.input_tokens - read - written),
            cache_read=read,
            cache_write=written,
            output=usage.output_tokens,
            copy_of=original,
            terms=BillingTerms(memory.provider, memory.tier, window=memory.window),
            news=context.take(),
        )

    def model_writes(self) -> None:
        if not self._memory.counts_first:
            self._context.send()

    def model_wrote(self) -> None:
        context = self._context
        if self._memory.counts_first and context.last_call and (context.asked or context.used):
            self._log.response(context.last_call, acted=False, news=context.take())

    def wrote_summary(self, response_id: str) -> None:
        if (id := self._ids(response_id)[0]) == self._context.last_call:
            self._log.response(id, acted=False, side="compaction", news=ContextNews(self._context.name))


def usage_key(usage: CodexUsage) -> str:
    return f"{usage.input_tokens or 0}-{usage.cached_input_tokens or 0}-{usage.output_tokens or 0}"


def _difference(total: CodexUsage, before: CodexUsage) -> CodexUsage:
    pairs = zip(msgspec.structs.astuple(total), msgspec.structs.astuple(before), strict=True)
    return CodexUsage(*(max(0, (now or 0) - (then or 0)) for now, then in pairs))
