"""Copilot CLI counts the same tokens in up to four places. For each run of a session, the best one counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from threescore.agents.copilot_cli.log_records import CopilotUsage
from threescore.agents.reading.context import BillingTerms, SideCall
from threescore.agents.reading.context_tracker import ContextNews
from threescore.agents.reading.databases import read_only, tables_in
from threescore.agents.reading.transcript import Transcript, milliseconds

DATABASE = "session-store.db"
_HOUR_SECONDS = 3600
_TABLE = "assistant_usage_events"
_COUNTS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


@dataclass
class Counted:
    id: str
    at: int
    usage: CopilotUsage
    news: ContextNews = field(default_factory=ContextNews)
    side: SideCall | None = None
    acted: bool = False


@dataclass
class _Run:
    """From a start or a resume to the next. Its sources are listed best first."""

    began: int
    records: list[Counted] = field(default_factory=list)
    database_rows: list[Counted] = field(default_factory=list)
    shutdown_totals: list[Counted] = field(default_factory=list)
    message_outputs: list[Counted] = field(default_factory=list)
    # Only totals are known to include these.
    compactions: list[Counted] = field(default_factory=list)


class UsageReconciler:
    def __init__(self) -> None:
        self._runs = [_Run(0)]
        self._totals: dict[str, CopilotUsage] = {}

    def resumed(self, at: int) -> None:
        self._runs.append(_Run(at))

    def add_record(self, counted: Counted) -> None:
        self._runs[-1].records.append(counted)

    def add_message(self, counted: Counted) -> None:
        self._runs[-1].message_outputs.append(counted)

    def add_compaction(self, counted: Counted) -> None:
        self._runs[-1].compactions.append(counted)

    def add_shutdown_total(self, id: str, at: int, model: str, total: CopilotUsage) -> None:
        """Totals run on across resumes, or else start again."""
        now, before = (_counts(one) for one in (total, self._totals.get(model, CopilotUsage())))
        added = [new - old for new, old in zip(now, before, strict=True)]
        self._totals[model] = total
        self._runs[-1].shutdown_totals.append(
            Counted(f"{id}:{model}", at, _usage(model, now if min(added) < 0 else added))
        )

    def report(self, log: Transcript, database_rows: list[Counted], last_work: int) -> None:
        # Rows without times cannot be shared out among the runs, so they stand for all of them.
        undated = any(not row.at for row in database_rows)
        for row in [replace(row, at=row.at or last_work) for row in database_rows]:
            next(run for run in reversed(self._runs) if run.began <= row.at).database_rows.append(row)
        for run in self._runs:
            sources = [run.records, run.database_rows, run.shutdown_totals, run.message_outputs]
            best, *others = [source for source in sources if source] or [[]]
            if undated and best is not run.records and best is not run.database_rows:
                best, others = [], [best, *others]
            if best is run.database_rows and len(best) == len(run.message_outputs):
                for row, message in zip(best, run.message_outputs, strict=True):
                    row.news, row.acted = message.news, True
            for compaction in run.compactions:
                same = [call for call in best if _counts(call.usage) == _counts(compaction.usage)]
                repeat = next((call for call in same if not call.acted), None)
                if repeat:
                    repeat.side = "compaction"
                if repeat or undated or best is run.shutdown_totals:
                    others.append([compaction])
                else:
                    best.append(compaction)
            for counted in best:
                _respond(log, counted, summed=best is run.shutdown_totals)
            for counted in (one for source in others for one in source):
                log.withdraw(counted.id)


def _counts(usage: CopilotUsage) -> list[int]:
    return [getattr(usage, name) or 0 for name in _COUNTS]


def _usage(model: str | None, counts: Sequence[int | None]) -> CopilotUsage:
    input, output, read, written = counts
    return CopilotUsage(model, input, output, read, written)


def _respond(log: Transcript, counted: Counted, *, summed: bool) -> None:
    usage, lifetime = counted.usage, int(min(counted.usage.cache_ttl_seconds or 0, 1e9))
    read, written = usage.cache_read_tokens or 0, usage.cache_write_tokens or 0
    sent = usage.input_tokens
    log.here.subagent = bool(counted.news.context)
    log.response(
        counted.id,
        usage.model,
        input=None if sent is None else max(0, sent - read - written),
        cache_read=None if sent is None else read,
        cache_write=None if sent is None else written,
        output=usage.output_tokens,
        cache_write_hour=written if lifetime >= _HOUR_SECONDS else 0,
        acted=counted.acted,
        at=counted.at,
        summed=summed,
        terms=BillingTerms(
            None if usage.is_byok else "github-copilot", cache_seconds=max(lifetime, 0) or None
        ),
        side=counted.side,
        news=counted.news,
    )


def rows_by_session(database: Path) -> dict[str, int]:
    if not database.is_file():
        return {}
    with read_only(database) as db:
        query = f"SELECT session_id, count(*) FROM {_TABLE} GROUP BY session_id"
        return dict(db.execute(query).fetchall()) if _TABLE in tables_in(db) else {}


def rows_of(database: Path, session: str) -> list[Counted]:
    if not database.is_file():
        return []
    with read_only(database) as db:
        query = f"SELECT rowid AS number, * FROM {_TABLE} WHERE session_id = ?"
        rows = [dict(row) for row in db.execute(query, (session,))] if _TABLE in tables_in(db) else []
    return [
        Counted(
            f"{session}:row:{row['number']}",
            milliseconds(row.get("created_at")),
            _usage(row.get("model"), [row.get(name) for name in _COUNTS]),
        )
        for row in rows
    ]
