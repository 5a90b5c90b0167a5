"""Counts each of Qwen Code's calls once.

A call is logged as telemetry, and then as a reply if it was a turn of a conversation. A compaction has
only the first. A subagent's telemetry, which alone names the model, is in its parent's chat.
"""

from collections import Counter

from threescore.agents.qwen_code.log_records import QwenRecord, QwenTelemetry, QwenUsage
from threescore.agents.reading.context import BillingTerms, SideCall
from threescore.agents.reading.context_tracker import ContextNews
from threescore.agents.reading.transcript import Transcript


class QwenCalls:
    def __init__(self, log: Transcript) -> None:
        self._log = log
        self._unmatched: dict[str, QwenTelemetry] = {}
        self._of_subagents: Counter[str] = Counter()

    def telemetry(self, id: str, event: QwenTelemetry) -> None:
        log, usage = self._log, event.usage()
        if subagent := event.subagent():
            log.enter(log.here.session, subagent=True)
            news = ContextNews(subagent, event.subagent_name)
            self._report(self._subagents_id(subagent, usage), event.model, usage, news, acted=False)
            log.enter(log.here.session)
        else:
            self._unmatched[id] = event
            self._report(id, event.model, usage, ContextNews(), acted=False)

    def reply(self, id: str, record: QwenRecord, news: ContextNews) -> str:
        """Returns the id that the call is kept under."""
        usage = record.usage_metadata
        if usage and news.context:
            id = self._subagents_id(news.context, usage)
        elif usage:
            alike = (
                one for one, event in reversed(self._unmatched.items()) if event.usage().key() == usage.key()
            )
            id = next(alike, id)
            self._unmatched.pop(id, None)
        self.settle()
        self._report(id, record.model, usage, news, window=record.context_window_size)
        return id

    def settle(self, *, compacted: bool = False) -> None:
        """No reply is coming for the calls that lack one. The last of them wrote a compaction's summary."""
        while self._unmatched:
            id, _ = self._unmatched.popitem()
            side: SideCall = "compaction" if compacted else "other"
            self._log.response(id, side=side, acted=False)
            compacted = False

    def _subagents_id(self, subagent: str, usage: QwenUsage) -> str:
        key = f"{subagent}:{usage.key()}"
        self._of_subagents[key] += 1
        return f"{key}:{self._of_subagents[key]}"

    def _report(
        self,
        id: str,
        model: str | None,
        usage: QwenUsage | None,
        news: ContextNews,
        *,
        acted: bool = True,
        window: int | None = None,
    ) -> None:
        if usage is None or not (usage.prompt or usage.written):
            self._log.response(id, model, acted=acted, news=news)
            return
        self._log.response(
            id,
            model,
            input=max(0, (usage.prompt or 0) - (usage.cached or 0)),
            cache_read=usage.cached or 0,
            cache_write=0,
            output=usage.output(),
            acted=acted,
            terms=BillingTerms(window=window),
            news=news,
        )
