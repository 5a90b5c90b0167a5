"""Turns stored events into the rows that reports read. It touches no database, so workers can run it."""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

import msgspec

from threescore.agents.reading.events import Command, Event, Place
from threescore.agents.reading.repositories import repository_name
from threescore.base.text import one_line
from threescore.base.times import day_of
from threescore.history.store.chunks import StoredSession, encode_events, gather, share_out
from threescore.history.store.live_events import Run, runs_missing_from_log
from threescore.history.sync.usage_rows import USAGE_COLUMNS, Stretch, usage_rows
from threescore.history.timeline import Timeline, lay_out
from threescore.scoring.prompt import RULES_VERSION
from threescore.scoring.pulse import tally_of
from threescore.scoring.rework import rework_of
from threescore.scoring.task_boundary import GAP_MS, is_break
from threescore.scoring.task_figures import TaskFigures, task_figures
from threescore.scoring.tasks import Task

TITLE_CHARACTERS = 160
_MOST_CHUNKS = 32

Row = tuple[object, ...]


class Derived(msgspec.Struct):
    """What some families give. `rows` are by table, and the rest by session.

    `stale_at` has every session, and `joined` those whose chunks should be replaced by this one.
    """

    rows: dict[str, list[Row]]
    stale_at: dict[int, int | None] = {}
    joined: dict[int, bytes] = {}


class _Where(NamedTuple):
    """The columns that filters look at, the same in every table."""

    agent: str
    day: str
    repo: str | None
    repo_name: str | None
    branch: str | None
    scripted: bool

    def without_day(self) -> Row:
        return self.agent, self.repo, self.repo_name, self.branch, self.scripted


WHERE = ", ".join(_Where._fields)
COLUMNS = {
    "overviews": f"session, {WHERE}, started, ended, commands, live_commands, derived_at",
    "tasks": f"session, number, {WHERE}, started, ended, asks, corrections, score, first_try_win,"
    " rework_loop, open, undated, answered, interrupted, changed_files, unknown_roles, rules_version, title",
    "task_figures": "session, number, day, figures, tally",
    "prompts": "session, task, turn, at, kind, role, rework_of, score, habit, scripted, length, text",
    **USAGE_COLUMNS,
}


def derive_families(families: list[list[StoredSession]], now: int) -> Derived:
    derived = Derived({table: [] for table in COLUMNS})
    for family in families:
        _add_family(derived, family, now)
    return derived


def _add_family(derived: Derived, family: list[StoredSession], now: int) -> None:
    events = {}
    for session in family:
        events[session.key], repeats = gather(session)
        # Joining writes the whole session again, which a log and its subagents' logs do not need.
        if repeats or len(session.chunks) > _MOST_CHUNKS:
            derived.joined[session.key] = encode_events(events[session.key].values())
    owned = share_out(family, events)
    for session in family:
        derived.stale_at[session.key] = None
        if any(type(event) is not Place for event in owned[session.key]):
            _add_session(derived, session, owned[session.key], events[session.key].values(), now)


def _add_session(
    derived: Derived, session: StoredSession, events: list[Event], logged: Iterable[Event], now: int
) -> None:
    timeline = lay_out(events)
    rows, key, agent = derived.rows, session.key, session.agent
    stretches = []
    for index, task in enumerate(timeline.tasks):
        may_go_on = task is timeline.tasks[-1] and not (is_break(now - task.ended) or task.turns[0].undated)
        if may_go_on:
            derived.stale_at[key] = task.ended + GAP_MS + 1
        where = _where(agent, task.started, task.repo, task.branch, all(turn.scripted for turn in task.turns))
        _add_task(rows, (key, index + 1), where, task, task_figures(task, may_go_on=may_go_on))
        turns = enumerate(timeline.turn_events[index], 1)
        stretches += [Stretch(index + 1, turn, where.without_day(), its_events) for turn, its_events in turns]
    started = next(event.at for event in events if type(event) is not Place)
    where = _where_session_is(agent, timeline, started)
    stretches.append(Stretch(None, None, where.without_day(), timeline.outside_tasks))
    for table, its_rows in usage_rows(key, stretches, logged).items():
        rows[table] += its_rows
    ended = max(events[-1].at, max(map(attrgetter("ended"), events)))
    kinds = list(map(type, events))
    live_commands = kinds.count(Run)
    commands = kinds.count(Command) + (len(runs_missing_from_log(events)) if live_commands else 0)
    rows["overviews"].append((key, *where, started, ended, commands, live_commands, now))


def _where(agent: str, at: int, repo: str | None, branch: str | None, scripted: bool) -> _Where:
    return _Where(agent, day_of(at), repo, repo and repository_name(repo), branch, scripted)


def _where_session_is(agent: str, timeline: Timeline, started: int) -> _Where:
    first = timeline.tasks[0] if timeline.tasks else timeline.place or Place("", started)
    scripted = [turn.scripted for task in timeline.tasks for turn in task.turns]
    return _where(agent, started, first.repo, first.branch, bool(scripted) and all(scripted))


def _add_task(rows: dict[str, list[Row]], key: Row, where: _Where, task: Task, figures: TaskFigures) -> None:
    turns = list(zip(task.turns, task.scores, strict=True))
    first_ask = next((turn for turn, scored in turns if scored.kind != "approval"), task.turns[0])
    counts = (task.started, task.ended, figures.asks, figures.corrections, figures.score)
    outcome = (figures.first_try_win, figures.rework_loop, figures.open, figures.undated)
    course = (figures.answered, figures.interrupted, figures.changed_files, figures.unknown_roles)
    title = one_line(first_ask.text, TITLE_CHARACTERS)
    rows["tasks"].append((*key, *where, *counts, *outcome, *course, RULES_VERSION, title))
    encode = msgspec.msgpack.encode
    rows["task_figures"].append((*key, where.day, encode(figures), encode(tally_of(figures))))
    habits, reworked = (prompt.habit for prompt in figures.prompts), rework_of(task)
    for number, (turn, scored) in enumerate(turns, 1):
        if turn.command:
            continue
        habit = None if scored.score is None else next(habits)
        rows["prompts"].append(
            (
                *key,
                number,
                turn.at,
                scored.kind,
                scored.role,
                reworked[number - 1],
                scored.score,
                habit,
                turn.scripted,
                len(turn.text),
                turn.text,
            )
        )
