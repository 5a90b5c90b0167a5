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
from threescore.bench.importing.jobs import Contestant, ImportedJob, ImportedTrial, as_name, digest
from threescore.bench.importing.judging import Judge, Scrubber, deciding_score
from threescore.bench.importing.placing import Placement, place_alone, place_in, require_same_tasks
from threescore.bench.subjects import REFERENCES
from threescore.catalog.editing import settle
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


class Filed(Struct, rename="camel"):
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


def file_jobs(
    root: Path,
    jobs: Sequence[ImportedJob],
    choices: ImportOptions,
    on_revision: Callable[[str], None] = lambda suite: None,
) -> list[Filed]:
    """A job that needs a choice, or is not of the given suite, is refused before anything is written."""
    scores = [deciding_score(job, choices.score) for job in jobs]
    agents = sorted({_agent_id(trial.contestant) for job in jobs for trial in job.trials})
    if choices.name and len(agents) > 1:
        raise UsageError(f"--name would merge different agents: {listed(agents)}.", fix="Leave it out.")
    if choices.suite:
        for job in jobs:
            require_same_tasks(job, choices.suite)
    create_catalog(root)
    filed: list[Filed] = []
    for job, score in zip(jobs, scores, strict=True):
        placement = _place(root, job, score, choices)
        if placement.revised:
            on_revision(placement.suite.name)
        filed += _file_job(root, job, score, placement, choices)
    for agent in {each.agent for each in filed}:
        settle(root, agent)
    return filed


def _file_job(
    root: Path, job: ImportedJob, score: str, placement: Placement, choices: ImportOptions
) -> Iterator[Filed]:
    scrub, suite = Scrubber(()), placement.suite
    judge = Judge(
        job, score, choices.pass_at, suite.revision, choices.pricing, placement.rules, choices.secrets
    )
    for contestant, trials in _by_contestant(job.trials).items():
        agent = choices.name or _agent_id(contestant)
        version, model = scrub.line(choices.version or contestant.version), scrub.line(contestant.model)
        ensure_agent(root, agent, _profile(contestant, agent, version))
        filed = Filed(job.origin, agent, version, model, suite.name, scrub.line(score), job.missing)
        for trial in trials:
            _file_trial(root, judge, trial, filed)
        _mark_shortfall(root, judge, filed)
        yield filed


def _place(root: Path, job: ImportedJob, score: str, choices: ImportOptions) -> Placement:
    if choices.suite:
        return place_in(root, job, choices.suite)
    outcome = Scrubber(()).line(f"{job.tool} gives {choices.pass_at:g} or more for {score}.")
    return place_alone(root, job, choices.suite_name, outcome)


def _by_contestant(trials: Sequence[ImportedTrial]) -> dict[Contestant, list[ImportedTrial]]:
    """In order of starting. An agent that failed to install has no version, and is taken for its twin."""
    versioned = {
        (who.name, who.model, who.altered): who for trial in trials if (who := trial.contestant).version
    }
    groups = defaultdict(list)
    for trial in sorted(trials, key=lambda trial: trial.started_at.timestamp() if trial.started_at else 0):
        who = trial.contestant
        groups[who if who.version else versioned.get((who.name, who.model, who.altered), who)].append(trial)
    return groups


def _agent_id(contestant: Contestant) -> str:
    name = as_name(contestant.name)
    return f"{name[:100]}-altered-{digest(contestant.altered)}" if contestant.altered else name


def _profile(contestant: Contestant, agent: str, version: str) -> Agent:
    if contestant.name in REFERENCES:
        return replace(REFERENCES[contestant.name](Grants()).profile, name=agent, version=version)
    return Agent(name=title_of(agent), version=version)


def _file_trial(root: Path, judge: Judge, trial: ImportedTrial, filed: Filed) -> None:
    slot = Slot(filed.agent, filed.suite, trial.task)
    outcome = replace(judge.outcome(trial), agent_version=filed.version, model=filed.model)
    if isinstance(outcome, Fault):
        filed.faults.append(outcome)
        filed.added += store_fault(root, slot, outcome)
        return
    filed.graded += 1
    filed.passed += outcome.passed
    filed.errored += trial.trouble is not None
    filed.added += store_result(root, slot, outcome, judge.attachments(trial)) is not None


def _mark_shortfall(root: Path, judge: Judge, filed: Filed) -> None:
    """Keep the score from being verified until every attempt that the job planned has a result.

    It goes by the catalogue, where a resumed or retried job's attempts add up.
    """
    slots = [Slot(filed.agent, filed.suite, task) for task in sorted(judge.job.tasks)]
    own = (judge.job_key, filed.version, filed.model)
    results = [stored.result for slot in slots for stored in stored_results(root, slot)]
    lacking = filed.planned - sum(
        (each.details.get("job"), each.agent_version, each.model) == own for each in results
    )
    of = f"{judge.job.tool} job {judge.job_key[:8]}"
    marker = Fault(
        id=f"missing/{digest(*own)}",
        kind="missing",
        message=f"There is no result for {lacking:,} of {counted(filed.planned, 'attempt')} in {of}.",
        revision=judge.revision,
        agent_version=filed.version,
        model=filed.model,
    )
    folder, is_marked = root / "faults" / filed.agent / filed.suite, False
    for path in folder.glob("*/[!.]*.json"):
        known = require_record(path.parent, path.name, Fault)
        is_marked |= known == marker
        if known.id == marker.id and known != marker:
            path.unlink()
    if lacking > 0 and not is_marked:
        store_fault(root, slots[0], marker)
