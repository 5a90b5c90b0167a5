"""Commands as the formulas see them, whether they were recorded live or are known only from a log."""

from collections import Counter
from collections.abc import Iterable, Sequence

from threescore.base.command_line import unsliced
from threescore.scoring.session import CommandFigures
from threescore.scoring.waste import Invocation, Waste
from threescore.shell.storage.records import CommandRecord, FetchRecord


def as_run(record: CommandRecord) -> Invocation:
    return Invocation(
        id=record.id,
        command=record.command,
        source=unsliced(record.command),
        cwd=record.cwd,
        family=record.family,
        tokens=record.returned_tokens if record.summarized else record.shown_tokens,
        seconds=record.seconds,
        exit_code=record.exit_code,
        is_check=record.lookup,
        summarized=record.summarized,
        streamed=record.verbatim,
        replayed=record.replayed,
        output=record.output_fingerprint,
        failure=record.failure_fingerprint,
        workspace_before=record.workspace_before,
        workspace_after=record.workspace_after,
    )


def figures_of(
    records: Sequence[CommandRecord | FetchRecord], waste: Iterable[Waste] = ()
) -> list[CommandFigures]:
    """One session's records as the score takes them."""
    patterns = Counter(found.ids[-1] for found in waste if found.scored)
    fetched: Counter[str] = Counter()
    for record in records:
        if isinstance(record, FetchRecord):
            fetched[record.raw_id] += record.tokens
    return [
        CommandFigures(
            family=record.family,
            raw_tokens=record.raw_tokens,
            returned_tokens=record.returned_tokens,
            fetched_back_tokens=fetched[record.raw_id],
            summarized=record.summarized,
            cache_lookup=record.lookup,
            cache_hit=record.hit,
            waste_patterns=patterns[record.id],
        )
        for record in records
        if isinstance(record, CommandRecord)
    ]
