"""One session's commands, waste and score, from its events. It touches no database."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from threescore.agents.reading.events import Command, Event, FileUse, Prompt
from threescore.history.reports.projections import Projections
from threescore.history.store.live_events import Fetch, Run
from threescore.scoring import waste
from threescore.scoring.session import CommandFigures, SessionScore, add_up, score_session
from threescore.shell.report.figures import as_run, figures_of
from threescore.shell.storage.records import CommandRecord


@dataclass(frozen=True)
class SessionReport:
    """`figures` go with `records`, one for one. `unmeasured` counts commands whose output is not known."""

    projected: bool
    records: list[CommandRecord]
    figures: list[CommandFigures]
    waste: list[waste.Waste]
    unmeasured: int

    @property
    def scored(self) -> SessionScore | None:
        return None if self.unmeasured and not self.records else score_session(*add_up(self.figures))

    @property
    def shown_tokens(self) -> int:
        """What the agent would have shown its model by itself, after its own limits."""
        return sum(record.shown_tokens for record in self.records)

    @cached_property
    def savings(self) -> list[int]:
        """For each record, against what the agent would have shown.

        Below 0 when a summary and fetching back gave the model more than the agent's cut would have.
        """
        return [
            record.shown_tokens - one.returned_tokens - one.fetched_back_tokens if record.summarized else 0
            for record, one in zip(self.records, self.figures, strict=True)
        ]

    @property
    def saved_against_shown(self) -> int:
        return sum(self.savings)

    @property
    def best_score(self) -> SessionScore:
        """For the same commands, had none been waste and no output been fetched back."""
        flawless = (one._replace(waste_patterns=0, fetched_back_tokens=0) for one in self.figures)
        return score_session(*add_up(flawless))

    @property
    def undeliverable_tokens(self) -> int:
        """The part of `saved_against_shown` that is on commands which no hook can reach today."""
        return sum(one.shown_tokens - one.returned_tokens for one in self.records if not one.deliverable)


def report_on(events: list[Event], projections: Projections) -> SessionReport:
    """A session with any live command is scored on its live commands alone."""
    records = {event.id: event.parsed() for event in events if type(event) is Run}
    projected, unmeasured = not records, 0
    logged = [event for event in events if type(event) is Command]
    if projected:
        records = _projected_records(logged, projections)
        unmeasured = len(logged) - len(records)
    found = waste.find_waste(_steps(events, records, projections), edits_known=projected)
    fetches = [event.parsed() for event in events if type(event) is Fetch]
    return SessionReport(
        projected, list(records.values()), figures_of([*records.values(), *fetches], found), found, unmeasured
    )


def _projected_records(commands: list[Command], projections: Projections) -> dict[str, CommandRecord]:
    stored = ((command.id, projections.get(command.id)) for command in commands)
    records = {id: CommandRecord.from_json(record) for id, record in stored if isinstance(record, dict)}
    for id in waste.repeats(map(as_run, records.values())):
        records[id].hit = True
    return records


def _steps(
    events: list[Event], records: dict[str, CommandRecord], projections: Projections
) -> Iterator[waste.Invocation | waste.Edit | waste.Read]:
    is_live = any(type(event) is Run for event in events)
    for event in events:
        if event.id in records:
            yield as_run(records[event.id])
        elif type(event) is FileUse and event.action == "edit":
            yield waste.Edit(event.path)
        elif type(event) is FileUse and isinstance(tokens := projections.get(event.id), int):
            # Subagents are not told apart in the events, so none is charged with another's read.
            yield waste.Read(event.id, event.path, tokens, event.part, event.id if event.subagent else "")
        elif type(event) in (Prompt, Command) and not is_live:
            yield waste.Edit()  # The person, or a command that we know nothing of, may have changed files.
