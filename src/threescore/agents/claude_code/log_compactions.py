"""The call that writes a compaction's summary has no record. It shows only in the session's running totals.

So it is what those totals hold beyond the calls in the session's logs, which are read again to find it.
"""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from threescore.agents.claude_code.log_records import CacheCreation, ClaudeMessage, ClaudeUsage, Compaction
from threescore.agents.claude_code.log_usage import terms_of
from threescore.agents.reading.context import ContextPiece
from threescore.agents.reading.context_tracker import ContextNews
from threescore.agents.reading.json_lines import JsonLines
from threescore.agents.reading.transcript import Transcript, milliseconds

# A summary is asked for with the whole context and these many tokens of instructions, at most.
_MOST_ADDED_TOKENS = 10_000

Counts = tuple[int, ...]


class _ModelTotal(msgspec.Struct, rename="camel"):
    input_tokens: int = 0
    cache_read_input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    output_tokens: int = 0
    hour_tokens: int = msgspec.field(name="cacheCreationEphemeral1hInputTokens", default=0)


class _Line(msgspec.Struct, rename="camel"):
    type: str | None = None
    uuid: str | None = None
    timestamp: str | float | None = None
    is_sidechain: bool | None = None
    message: ClaudeMessage | None = None
    compact_metadata: Compaction | None = None
    subtype: str | None = None
    start_time: float | None = None
    model_usage: dict[str, _ModelTotal] | None = None


_LINES = JsonLines(_Line)


def report_compaction_calls(path: str, news: dict[str, list[ContextPiece]], log: Transcript) -> None:
    """`news` has the compactions to report. Those between the same two totals share them by size."""
    log.here.subagent = False
    subagents = [_calls_in(file) for file in Path(path).with_suffix("").glob("subagents/**/*.jsonl")]
    calls: dict[str, _Line] = {}
    counted: set[str] = set()
    compactions: list[tuple[_Line, ClaudeMessage]] = []
    before, last, now = _Line(), None, 0
    for line in _lines_of(path):
        now = max(now, milliseconds(line.timestamp))
        if line.type == "assistant" and line.message and line.message.model != "<synthetic>":
            calls[line.message.id or ""] = line
            last = last if line.is_sidechain else line.message
        # A fork's log begins with a copy of its parent's compaction, which is not its own.
        elif line.subtype == "compact_boundary" and last and not line.is_sidechain:
            compactions.append((line, last))
        elif line.model_usage is not None:
            for subagent in subagents:
                calls |= {id: call for id, call in subagent.items() if milliseconds(call.timestamp) <= now}
            if compactions:
                new = [call for id, call in calls.items() if id not in counted]
                unlogged = _unlogged(before, line, new, compactions[-1][1].model or "")
                _report(log, compactions, unlogged, news)
            counted.update(calls)
            before, calls, compactions = line, {}, []


def _lines_of(path: str) -> Iterator[_Line]:
    return _LINES.open(path, Transcript())


def _calls_in(path: Path) -> dict[str, _Line]:
    replies = (line for line in _lines_of(str(path)) if line.type == "assistant")
    return {line.message.id or "": line for line in replies if line.message}


def _unlogged(before: _Line, after: _Line, calls: list[_Line], model: str) -> Counts:
    """The totals start again when `start_time` changes."""
    restarted = before.start_time != after.start_time
    logged = [
        _counts_of(call.message.usage)
        for call in calls
        if call.message and call.message.usage and call.message.model == model
        if not (restarted and before.start_time and milliseconds(call.timestamp) < (after.start_time or 0))
    ]
    columns = zip(_total(after, model), _total(_Line() if restarted else before, model), *logged, strict=True)
    return tuple(max(0, total - sum(known)) for total, *known in columns)


def _total(line: _Line, model: str) -> Counts:
    """A model with the larger window is totalled as `name[1m]`."""
    totals = [total for name, total in (line.model_usage or {}).items() if name.partition("[")[0] == model]
    return tuple(map(sum, zip(*map(msgspec.structs.astuple, totals or [_ModelTotal()]), strict=True)))


def _counts_of(usage: ClaudeUsage) -> Counts:
    for_an_hour = (usage.cache_creation or CacheCreation()).ephemeral_1h_input_tokens
    sent = (usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens)
    return tuple(count or 0 for count in (*sent, usage.output_tokens, for_an_hour))


def _report(
    log: Transcript,
    compactions: list[tuple[_Line, ClaudeMessage]],
    unlogged: Counts,
    news: dict[str, list[ContextPiece]],
) -> None:
    """The totals can hold more: other errands, or what a fork inherited. That is left out by scaling."""
    sizes = [(line.compact_metadata or Compaction()).pre_tokens or 0 for line, _ in compactions]
    sent = sum(unlogged[:3])
    if not sent:
        return
    most = sum(size * 1.1 + _MOST_ADDED_TOKENS for size in sizes) if all(sizes) else sent
    for (line, last), size in zip(compactions, sizes, strict=True):
        if (entered := news.get(_id_of(line))) is None:
            continue
        share = min(1, most / sent) * (size / sum(sizes) if all(sizes) else 1 / len(sizes))
        input, read, written, output, for_an_hour = (round(count * share) for count in unlogged)
        if size and 0 < (instructions := input + read + written - size) < _MOST_ADDED_TOKENS:
            entered = [*entered, ContextPiece("fixed", instructions, "reminders")]
        usage = last.usage or ClaudeUsage()
        log.response(
            f"{_id_of(line)}:call",
            compactions[-1][1].model,
            input=input,
            cache_read=read,
            cache_write=written,
            output=output,
            cache_write_hour=min(for_an_hour, written),
            acted=False,
            estimated=most < sent,
            at=milliseconds(line.timestamp),
            terms=terms_of(usage.speed, usage.service_tier, usage.inference_geo, None),
            side="compaction",
            news=ContextNews(entered=tuple(entered)),
        )


def _id_of(compaction: _Line) -> str:
    return compaction.uuid or str(compaction.timestamp)
