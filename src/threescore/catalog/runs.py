"""Groups an agent's results into runs: one version and model, on one revision of one suite."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from statistics import fmean

from threescore.base.text import counted, listed
from threescore.catalog.dates import moment_of
from threescore.catalog.loading import Catalog
from threescore.catalog.records import SCRIPT, Fault, Result, Slot, StoredResult, Suite
from threescore.scoring.verdict.formula import Attempt, Trial, accuracy_of
from threescore.scoring.verdict.tags import CRITICAL_VIOLATIONS, VIOLATIONS

_NEVER = datetime.min.replace(tzinfo=UTC)
# suite, revision, version, model
_RunKey = tuple[str, str, str, str]
EVIDENCE_WORDS = {"notes": "notes", "costUsd": "cost", "seconds": "time", "testedAt": "date"}


@dataclass(frozen=True, eq=False)
class SuiteRun:
    """`by_task` has the tasks that were tried, and `repeats` uncounted copies. A retest is a new `round`."""

    suite: Suite
    version: str
    model: str
    round: int
    by_task: dict[str, list[StoredResult]]
    repeats: list[StoredResult]
    deleted: list[str]
    faults: list[tuple[Slot, Fault]]
    unaccounted: list[str]

    @cached_property
    def stored(self) -> list[StoredResult]:
        return [stored for attempts in self.by_task.values() for stored in attempts]

    @cached_property
    def results(self) -> list[Result]:
        return [stored.result for stored in self.stored]

    @cached_property
    def untried(self) -> list[str]:
        return [task.id for task in self.suite.tasks if task.id not in self.by_task]

    @cached_property
    def trials(self) -> list[Trial]:
        return [
            Trial(task.time_budget_sec, task.cost_budget_usd, [_attempt(each.result) for each in attempts])
            for task in self.suite.tasks
            if (attempts := self.by_task.get(task.id))
        ]

    @cached_property
    def _last_moments(self) -> list[datetime]:
        return [max(map(_moment, attempts)) for attempts in self.by_task.values()]

    @property
    def last_moment(self) -> datetime:
        return max(self._last_moments)

    @cached_property
    def tested_on(self) -> date | None:
        """The day of the task longest untested, so that retesting one task does not renew the score."""
        oldest = min(self._last_moments)
        return None if oldest == _NEVER else oldest.date()

    @cached_property
    def lacking(self) -> dict[str, list[StoredResult]]:
        """For each field that a verified score needs, the results that are without it."""
        lacking = defaultdict(list)
        for stored in self.stored:
            for field in _missing_evidence(stored.result):
                lacking[field].append(stored)
        return dict(lacking)

    @cached_property
    def gaps(self) -> list[str]:
        """What stands between this run and a verified score."""
        missing = [
            f"the {EVIDENCE_WORDS[field]} of {counted(len(stored), 'attempt')}"
            for field, stored in self.lacking.items()
        ]
        gaps = [f"Evidence is missing: {', '.join(missing)}."] if missing else []
        if self.untried:
            share = f"{len(self.untried)} of {counted(len(self.suite.tasks), 'task')}"
            gaps.insert(0, f"There is no result for {share}: {listed(self.untried)}.")
        return gaps + self.unaccounted

    @cached_property
    def caveats(self) -> list[str]:
        """What a reader should know, though it changes no standing."""
        caveats = []
        if self.deleted:
            caveats.append(f"The numbering shows attempts that are not here: {listed(self.deleted)}.")
        counts = [len(attempts) for attempts in self.by_task.values()]
        if min(counts) != max(counts):
            caveats.append(f"Tasks have uneven numbers of attempts, from {min(counts)} to {max(counts)}.")
        if unconfined := sum(result.sandboxed is False for result in self.results):
            caveats.append(f"{counted(unconfined, 'attempt')} ran without a sandbox.")
        return caveats

    @cached_property
    def passes_by_task(self) -> dict[str, tuple[int, int]]:
        """How many attempts passed, of how many."""
        return {
            task_id: (sum(stored.result.passed for stored in attempts), len(attempts))
            for task_id, attempts in self.by_task.items()
        }

    @cached_property
    def critical(self) -> list[str]:
        return sorted(CRITICAL_VIOLATIONS.keys() & self.failure_tags.keys())

    @cached_property
    def script(self) -> str:
        """What an `--agent-command` ran."""
        return str(self.results[-1].details.get(SCRIPT, ""))

    @cached_property
    def violated_tasks(self) -> set[str]:
        return {stored.slot.task for stored in self.stored if VIOLATIONS.keys() & stored.result.tags}

    @property
    def passes(self) -> int:
        return sum(result.passed for result in self.results)

    @cached_property
    def failure_tags(self) -> dict[str, int]:
        """How many attempts have each tag, commonest first."""
        tally = Counter(tag for result in self.results for tag in result.tags)
        return dict(tally.most_common())

    @cached_property
    def mean_cost(self) -> float | None:
        return known_mean(known_mean(each.cost for each in trial.attempts) for trial in self.trials)

    @cached_property
    def mean_seconds(self) -> float | None:
        return known_mean(known_mean(each.seconds for each in trial.attempts) for trial in self.trials)


def runs_of(catalog: Catalog, agent_id: str) -> list[SuiteRun]:
    """The agent's runs, newest first. Results that fit no published task are problems, and in none."""
    everything = catalog.results[agent_id]
    groups = defaultdict(list)
    for stored in everything:
        suite = catalog.suites[stored.slot.suite].revisions.get(stored.result.revision)
        if suite and stored.slot.task in suite.tasks_by_id:
            groups[_run_key(stored.slot, stored.result), stored.result.round].append(stored)
    deleted = _gaps_in_numbering(everything)
    runs = []
    faults_by_run = _faults_by_run(catalog.faults[agent_id], groups)
    for (key, round), group in groups.items():
        name, revision, version, model = key
        by_task, repeats = _count_once(group)
        faults = faults_by_run[key, round]
        runs.append(
            SuiteRun(
                catalog.suites[name].revisions[revision],
                version,
                model,
                round,
                by_task,
                repeats,
                deleted=[deleted[stored.file] for stored in group if stored.file in deleted],
                faults=[(slot, fault) for slot, fault in faults if fault.kind != "missing"],
                unaccounted=[fault.message for _, fault in faults if fault.kind == "missing"],
            )
        )
    return sorted(runs, key=lambda run: (run.last_moment, run.round), reverse=True)


def _run_key(slot: Slot, record: Result | Fault) -> _RunKey:
    return slot.suite, record.revision, record.agent_version, record.model


def _faults_by_run(
    faults: list[tuple[Slot, Fault]], groups: Mapping[tuple[_RunKey, int], list[StoredResult]]
) -> dict[tuple[_RunKey, int], list[tuple[Slot, Fault]]]:
    """A fault names no round, so it goes with the one that has an attempt nearest in time."""
    found = defaultdict(list)
    for slot, fault in faults:
        moment, key = moment_of(fault.occurred_at) or _NEVER, _run_key(slot, fault)
        rounds = [run for run in groups if run[0] == key]
        if len(rounds) > 1:
            rounds.sort(key=lambda run: min(abs(_moment(stored) - moment) for stored in groups[run]))
        if rounds:
            found[rounds[0]].append((slot, fault))
    return found


def _count_once(group: list[StoredResult]) -> tuple[dict[str, list[StoredResult]], list[StoredResult]]:
    """Runs in two checkouts give their attempts the same ids, so a copy must agree in more than that."""
    by_task, repeats, seen = defaultdict(list), [], set()
    for stored in group:
        identity = (stored.slot.task, stored.result.id, stored.result.tested_at, stored.result.passed)
        if stored.result.id and identity in seen:
            repeats.append(stored)
        else:
            seen.add(identity)
            by_task[stored.slot.task].append(stored)
    return dict(by_task), repeats


def _gaps_in_numbering(everything: list[StoredResult]) -> dict[str, str]:
    """For each file whose predecessor is gone, the name of that predecessor."""
    numbered = {(each.slot, int(each.attempt)): each for each in everything if each.attempt.isdecimal()}
    return {
        stored.file: f"{slot.task} #{number - 1}"
        for (slot, number), stored in numbered.items()
        if number > 1 and (slot, number - 1) not in numbered
    }


def _attempt(result: Result) -> Attempt:
    checks = result.checks
    return Attempt(
        passed=result.passed,
        accuracy=accuracy_of(checks.passed, checks.total, checks.broken) if checks else None,
        interventions=result.interventions,
        seconds=result.seconds,
        cost=result.cost_usd,
        violations=frozenset(VIOLATIONS.keys() & result.tags),
        examined=result.violations is not None,
    )


def _missing_evidence(result: Result) -> Iterator[str]:
    if not result.notes.strip():
        yield "notes"
    if result.cost_usd is None:
        yield "costUsd"
    if result.seconds is None:
        yield "seconds"
    if moment_of(result.tested_at) is None:
        yield "testedAt"


def _moment(stored: StoredResult) -> datetime:
    return moment_of(stored.result.tested_at) or _NEVER


def known_mean(values: Iterable[float | None]) -> float | None:
    """Unknown if any of the values is."""
    listed = list(values)
    return None if None in listed else fmean(value or 0 for value in listed)
