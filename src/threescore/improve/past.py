"""The history that findings are made from, read once and in the form that a replay takes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from threescore.agents.live.setup.tuning import tuning_of
from threescore.agents.reading.context import LoadedItem
from threescore.agents.reading.events import Response
from threescore.base.errors import ThreescoreError
from threescore.history.calls import responses_in
from threescore.history.reports.filters import Filters
from threescore.history.store.chunks import all_events, load_families, share_out
from threescore.history.store.database import Store
from threescore.history.store.prices import prices_where
from threescore.improve.contexts import TaskStart, replay_contexts, with_smaller_rates
from threescore.improve.finding import SessionEvidence
from threescore.scoring.spend.replay import real_bill
from threescore.scoring.spend.replay_terms import ReplayContext

_BYTES_A_TOKEN = 4


class PastSession(NamedTuple):
    """`bills` go with `contexts`. `loaded` is what the log says was put before the main conversation."""

    key: int
    id: str
    agent: str
    day: str
    repo: str | None
    repo_name: str | None
    contexts: Sequence[ReplayContext]
    bills: Sequence[float]
    loaded: Sequence[LoadedItem]

    def as_evidence(self, note: str) -> SessionEvidence:
        return SessionEvidence(self.id, self.agent, self.day, self.repo_name, note, self.key)


@dataclass
class Past:
    store: Store
    filters: Filters

    @cached_property
    def by_agent(self) -> dict[str, list[PastSession]]:
        """Oldest first."""
        sessions = defaultdict(list)
        for session in sorted(self._sessions(), key=lambda one: (one.day, one.id)):
            sessions[session.agent].append(session)
        return dict(sorted(sessions.items()))

    def _sessions(self) -> Iterator[PastSession]:
        """With only the calls that `cost` counts under the same filters."""
        store = self.store
        condition, values = self.filters.where("usage")
        wanted = defaultdict(set)
        for key, task, day in store.rows(
            f"SELECT DISTINCT session, task, day FROM usage WHERE {condition}", values
        ):
            wanted[key].add((task, day))
        rates = with_smaller_rates(prices_where(store, condition, values))
        for family in load_families(store, wanted):
            logged = {session.key: all_events(session) for session in family}
            owned = share_out(family, logged)
            for session in (member for member in family if member.key in wanted):
                key = session.key
                responses = responses_in(logged[key].values())
                own = {event.id for event in owned[key] if type(event) is Response}
                contexts = replay_contexts(responses, own, wanted[key], _task_starts(store, key), rates)
                [place] = store.rows("SELECT day, repo, repo_name FROM overviews WHERE session = ?", (key,))
                loaded = [item for one in responses if not one.context for item in one.loaded]
                if not any(item.kind == "instructions" for item in loaded):
                    # The kinds that need the agent's settings report what is wrong with them.
                    with suppress(ThreescoreError, OSError):
                        contexts = [_with_file_on_disk(one, session.agent, place[1]) for one in contexts]
                bills = list(map(real_bill, contexts))
                yield PastSession._make((key, session.id, session.agent, *place, contexts, bills, loaded))


def _with_file_on_disk(context: ReplayContext, agent: str, repo: str | None) -> ReplayContext:
    """Many logs do not say which instructions were loaded. The repository's file, as it is now, stands in."""
    tuning = tuning_of(agent)
    if not (tuning and repo and context.is_main and Path(repo).is_dir()):
        return context
    path = tuning.instructions(Path(repo)).target
    tokens = tokens_on_disk(path)
    if not 0 < tokens < context.calls[0].head:
        return context
    return ReplayContext(context.calls, True, {**context.loaded, f"instructions:{path}": tokens})


def tokens_on_disk(path: Path) -> int:
    return path.stat().st_size // _BYTES_A_TOKEN if path.is_absolute() and path.is_file() else 0


def _task_starts(store: Store, session: int) -> list[TaskStart]:
    rows = store.rows(
        "SELECT number, started, branch, (SELECT role FROM prompts"
        " WHERE prompts.session = tasks.session AND task = number AND turn = 1)"
        " FROM tasks WHERE session = ? ORDER BY number",
        (session,),
    )
    return list(map(TaskStart._make, rows))
