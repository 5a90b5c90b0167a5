"""The status line: what the session holds and costs, the latest prompt's band, the saving and the grade."""

from collections import Counter

from threescore.agents.live.spend.figures import AgentFigures, budget_figures, session_figures
from threescore.agents.live.task_state import load_task
from threescore.scoring.notation import compact
from threescore.shell.caller import Caller
from threescore.shell.storage.journal import session_records
from threescore.shell.storage.records import CommandRecord, FetchRecord


def status_line(caller: Caller, told: AgentFigures) -> str:
    task = load_task(caller)
    parts = ["threescore", *session_figures(caller, told), *budget_figures()]
    parts += [f"prompt {task.band}"] if task and task.band else []
    records = session_records(caller.session)
    if any(isinstance(record, CommandRecord) for record in records):
        parts += [f"{compact(_saved_tokens(records))} tokens saved", _grade(records)]
    else:
        parts.append("no commands yet")
    return " · ".join(parts)


def _saved_tokens(records: list[CommandRecord | FetchRecord]) -> int:
    """Against what the agent would have shown, since it cuts long output by itself."""
    saved: Counter[str] = Counter()
    for record in records:
        if isinstance(record, FetchRecord):
            saved[record.raw_id] -= record.tokens
        else:
            saved[record.raw_id or record.id] += record.shown_tokens - record.returned_tokens
    return sum(max(0, tokens) for tokens in saved.values())


def _grade(records: list[CommandRecord | FetchRecord]) -> str:
    from threescore.scoring.session import add_up, score_session
    from threescore.scoring.waste import find_waste
    from threescore.shell.report.figures import as_run, figures_of

    waste = find_waste(as_run(record) for record in records if isinstance(record, CommandRecord))
    scored = score_session(*add_up(figures_of(records, waste)))
    return f"grade {scored.grade}{' (limited data)' if scored.limited_data else ''}"
