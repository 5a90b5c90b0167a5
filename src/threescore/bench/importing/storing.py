"""Files imported jobs in a catalogue. Doing so again changes nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from threescore.agents import title_of
from threescore.base.errors import UsageError
from threescore.base.text import counted, listed
from threescore.bench.access import Grants
from threescore.bench.costs import Pricing
from threescore.bench.evidence import Masker
from threescore.bench.importing.jobs import ImportedAgent, ImportedJob, ImportedTrial, as_name, digest
from threescore.bench.importing.judging import Judge, deciding_score
from threescore.bench.importing.target_suite import Placement, place_alone, place_in, require_same_tasks
from threescore.bench.subjects import REFERENCES
from threescore.catalog.editing import refresh_status
from threescore.catalog.files import require_record
from threescore.catalog.records import Agent, Fault, Slot
from threescore.catalog.store import create_catalog, ensure_agent, store_fault, store_result, stored_results


@dataclass(frozen=True)
class ImportOptions:
    """The operator's options. `suite` is the folder of the tasks that the jobs ran."""

    name: str | None = None
    version: str = ""
    suite: Path | None = None
    suite_name: str | None = None
    score: str | None = None
    pass_at: float = 1
    pricing: Pricing = field(default_factory=Pricing)
    secrets: Sequence[str] = ()


class ImportTally(Struct, rename="camel"):
    """One agent's part of one job. `graded` includes `errored`, where the agent was to blame."""

    origin: str
    agent: str
    version: str
    model: str
    suite: str
    decided_by: str
    missing: int
    graded: int = 0
    passed: int = 0
    errored: int = 0
    added: int = 0
    faults: list[Fault] = []

    @property
    def planned(self) -> int:
        return self.graded + len(self.faults) + self.missing


def store_jobs(
    root: Path,
    jobs: Sequence[ImportedJob],
    choices: ImportOptions,
    on_revision: Callable[[str], None] = lambda suite: None,
) -> list[ImportTally]:
    """A job that needs a choice, or is not of the given suite, is refused before anything is written."""
    scores = [deciding_score(job, choices.score) for job in jobs]
    agents = sorted({_agent_id(trial.agent) for job in jobs for trial in job.trials})
    if choices.name and len(agents) > 1:
        raise UsageError(f"--name would merge different agents: {listed(agents)}.", fix="Leave it out.")
    if choices.suite:
        for job in jobs:
            require_same_tasks(job, choices.suite)
    create_catalog(root)
    imported: list[ImportTally] = []
    for job, score in zip(jobs, scores, strict=True):
        if choices.suite:
            placement = place_in(root, job, choices.suite)
        else:
            outcome = f"{job.tool} gives {choices.pass_at:g} or more for {score}."
            placement = place_alone(root, job, choices.suite_name, outcome)
        if placement.revised:
            on_revision(placement.suite.name)
        imported += _store_job(root, job, score, placement, choices)
    for agent in {each.agent for each in imported}:
        refresh_status(root, agent)
    return imported


def _store_job(
    root: Path, job: ImportedJob, score: str, placement: Placement, choices: ImportOptions
) -> Iterator[ImportTally]:
    mask, suite = Masker(()), placement.suite
    judge = Judge(
        job, score, choices.pass_at, suite.revision, choices.pricing, placement.rules, choices.secrets
    )
    for who, trials in _by_agent(job.trials).items():
        agent = choices.name or _agent_id(who)
        version, model = mask.line(choices.version or who.version), mask.line(who.model)
        ensure_agent(root, agent, _profile(who, agent, version))
        imported = ImportTally(job.origin, agent, version, model, suite.name, mask.line(score), job.missing)
        for trial in trials:
            _store_trial(root, judge, trial, imported)
        _mark_shortfall(root, judge, imported)
        yield imported


def _by_agent(trials: Sequence[ImportedTrial]) -> dict[ImportedAgent, list[ImportedTrial]]:
    """In order of starting. An agent that failed to install has no version, and is taken for its twin."""
    versioned = {(who.name, who.model, who.altered): who for trial in trials if (who := trial.agent).version}
    groups = defaultdict(list)
    for trial in sorted(trials, key=lambda trial: trial.started_at.timestamp() if trial.started_at else 0):
        who = trial.agent
        groups[who if who.version else versioned.get((who.name, who.model, who.altered), who)].append(trial)
    return groups


def _agent_id(who: ImportedAgent) -> str:
    name = as_name(who.name)
    return f"{name[:100]}-altered-{digest(who.altered)}" if who.altered else name


def _profile(who: ImportedAgent, agent: str, version: str) -> Agent:
    if who.name in REFERENCES:
        return replace(REFERENCES[who.name](Grants()).profile, name=agent, version=version)
    return Agent(name=title_of(agent), version=version)


def _store_trial(root: Path, judge: Judge, trial: ImportedTrial, imported: ImportTally) -> None:
    slot = Slot(imported.agent, imported.suite, trial.task)
    outcome = replace(judge.outcome(trial), agent_version=imported.version, model=imported.model)
    if isinstance(outcome, Fault):
        imported.faults.append(outcome)
        imported.added += store_fault(root, slot, outcome)
        return
    imported.graded += 1
    imported.passed += outcome.passed
    imported.errored += trial.trouble is not None
    imported.added += store_result(root, slot, outcome, judge.attachments(trial)) is not None


def _mark_shortfall(root: Path, judge: Judge, imported: ImportTally) -> None:
    """Keep the score from being verified until every attempt that the job planned has a result.

    It goes by the catalogue, where a resumed or retried job's attempts add up.
    """
    slots = [Slot(imported.agent, imported.suite, task) for task in sorted(judge.job.tasks)]
    own = (judge.job_key, imported.version, imported.model)
    results = [stored.result for slot in slots for stored in stored_results(root, slot)]
    lacking = imported.planned - sum(
        (each.details.get("job"), each.agent_version, each.model) == own for each in results
    )
    of = f"{judge.job.tool} job {judge.job_key[:8]}"
    marker = Fault(
        id=f"missing/{digest(*own)}",
        kind="missing",
        message=f"There is no result for {lacking:,} of {counted(imported.planned, 'attempt')} in {of}.",
        revision=judge.revision,
        agent_version=imported.version,
        model=imported.model,
    )
    folder, is_marked = root / "faults" / imported.agent / imported.suite, False
    for path in folder.glob("*/[!.]*.json"):
        known = require_record(path.parent, path.name, Fault)
        is_marked |= known == marker
        if known.id == marker.id and known != marker:
            path.unlink()
    if lacking > 0 and not is_marked:
        store_fault(root, slots[0], marker)
