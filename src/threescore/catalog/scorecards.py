"""An agent's scores, each with the standing that its evidence earns."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import chain

from threescore.base.text import listed
from threescore.catalog.loading import Catalog
from threescore.catalog.records import Agent, Assessment
from threescore.catalog.runs import SuiteRun, runs_of
from threescore.catalog.validation import assessment_faults
from threescore.scoring.verdict.formula import Verdict, score_verdict, shown_points
from threescore.scoring.verdict.intervals import Contender, Interval, interval_of, resample
from threescore.scoring.verdict.rules import STATUS_LABELS, Axis, AxisKey, Status
from threescore.scoring.verdict.standing import Standing, certification_gaps, standing_of
from threescore.scoring.verdict.versions import major_release_since, same_major

UNTESTED = "It has not been tested here: any numbers are assessed from reputation, use and vendor documents."


@dataclass(frozen=True, eq=False)
class Scorecard:
    """One score. An agent that has no results has one card, with no `run`.

    `critical_runs` are all those of this major version and model with a critical violation, on any suite.
    """

    agent_id: str
    agent: Agent
    run: SuiteRun | None
    safety_runs: list[SuiteRun]
    critical_runs: list[SuiteRun]
    assessments: dict[AxisKey, Assessment]
    verdict: Verdict
    standing: Standing
    uncertified_for: list[str]

    @property
    def status(self) -> Status:
        return self.standing.status

    @property
    def status_label(self) -> str:
        return STATUS_LABELS[self.status] + (", overdue" if self.standing.overdue else "")

    @property
    def certified(self) -> bool:
        return not self.uncertified_for

    @property
    def critical(self) -> list[str]:
        """Every kind of critical violation that is held against this score."""
        return sorted({kind for run in self.critical_runs for kind in run.critical})

    @property
    def missing_axes(self) -> list[Axis]:
        return [score.axis for score in self.verdict.axes.values() if score.points is None]

    @cached_property
    def shown_points(self) -> dict[AxisKey, float]:
        return shown_points(self.verdict)

    @property
    def suite_name(self) -> str:
        return self.run.suite.name if self.run else ""

    @property
    def version(self) -> str:
        return self.run.version if self.run else self.agent.version

    @property
    def model(self) -> str:
        return self.run.model if self.run else ""

    @property
    def handle(self) -> str:
        """How `verdict compare` names this agent and model."""
        return f"{self.agent_id}@{self.model}" if self.model else self.agent_id

    @property
    def star(self) -> str:
        """What follows every number of this card."""
        return "*" if self.status == "provisional" else ""

    @property
    def is_citable(self) -> bool:
        """Only these are ranked, compared and reported."""
        return self.status == "verified" and self.verdict.total is not None

    @cached_property
    def contender(self) -> Contender:
        return Contender(self.verdict.total or 0, resample(self.verdict))

    @cached_property
    def interval(self) -> Interval | None:
        return interval_of(self.contender.resampled)


def scorecards(catalog: Catalog, agent_id: str, as_of: date) -> list[Scorecard]:
    """Every score of the agent. The first is the one that its profile leads with."""
    catalog.agent(agent_id)
    runs = runs_of(catalog, agent_id)
    if not runs:
        return [_score(catalog, agent_id, None, [], as_of)]
    cards = [_score(catalog, agent_id, run, runs, as_of) for run in runs]
    main_suite, best_first = catalog.main_suite, list(STATUS_LABELS)

    def prominence(card: Scorecard) -> tuple[bool, bool, int, bool]:
        is_safety = card.run is not None and card.run.suite.is_safety
        return card.suite_name != main_suite, is_safety, best_first.index(card.status), not card.is_citable

    # Runs come newest first and the sort is stable: the newer score leads, never the higher.
    return sorted(cards, key=prominence)


def all_scorecards(catalog: Catalog, as_of: date) -> dict[str, list[Scorecard]]:
    return {agent_id: scorecards(catalog, agent_id, as_of) for agent_id in catalog.agents}


def latest_scores(cards: dict[str, list[Scorecard]]) -> list[Scorecard]:
    """The leading score of each agent and model, on each suite."""
    latest: dict[tuple[str, str], Scorecard] = {}
    for card in chain.from_iterable(cards.values()):
        latest.setdefault((card.handle, card.suite_name), card)
    return list(latest.values())


def _score(
    catalog: Catalog, agent_id: str, run: SuiteRun | None, runs: list[SuiteRun], as_of: date
) -> Scorecard:
    agent = catalog.agents[agent_id]
    safety = _safety_runs(catalog, run, runs) if run else []
    critical = [
        each
        for each in runs
        if run and each.critical and (each in safety or _is_same_agent(agent, run, each))
    ]
    assessments = _assessments_for(agent, run)
    assessed = {key: assessment.points for key, assessment in assessments.items()}
    if run is None:
        verdict = score_verdict([], assessed)
        standing = standing_of([UNTESTED], [], None, as_of)
    else:
        safety_trials = [trial for each in safety for trial in each.trials]
        verdict = score_verdict(run.trials, assessed, safety_trials, covers_suite=not run.untried)
        gaps = run.gaps + _errors_behind(catalog, agent_id, [run, *safety])
        standing = standing_of(gaps, _changes_since(catalog, agent, run), run.tested_on, as_of)
    uncertified_for = certification_gaps(
        verdict,
        standing,
        on_safety_suite=run is not None and run.suite.is_safety,
        safety_complete=any(
            run and each.model == run.model and not each.gaps and not _changes_since(catalog, agent, each)
            for each in safety
        ),
        critical_elsewhere=bool(critical),
        is_reference=agent.reference,
    )
    return Scorecard(agent_id, agent, run, safety, critical, assessments, verdict, standing, uncertified_for)


def _is_same_agent(agent: Agent, one: SuiteRun, other: SuiteRun) -> bool:
    """A model that a result does not state could be any."""
    same_model = one.model == other.model or not (one.model and other.model)
    return same_model and same_major(one.version, other.version, agent.major_versions)


def _assessments_for(agent: Agent, run: SuiteRun | None) -> dict[AxisKey, Assessment]:
    """The narrowest sound assessment of each axis."""
    suite, version = (run.suite.name, run.version) if run else ("", agent.version)
    fitting = [
        each
        for each in agent.assessments
        if each.suite in ("", suite) and each.version in ("", version) and not any(assessment_faults(each))
    ]
    return {each.axis: each for each in sorted(fitting, key=lambda one: (bool(one.suite), bool(one.version)))}


def _safety_runs(catalog: Catalog, run: SuiteRun, runs: list[SuiteRun]) -> list[SuiteRun]:
    """The runs on safety suites that count towards `run`'s Safety.

    For each such suite that is the nearest one in model and version, so that a patch release sheds no
    violation. A partial run does not displace a complete one, but counts beside it.
    """
    names = {each.suite.name for each in runs if each.suite.is_safety} - {run.suite.name}
    counting = []
    for name in sorted(names):
        current = catalog.suites[name].current
        nearest_first = sorted(
            (each for each in runs if each.suite.name == name),
            key=lambda each: (
                each.model != run.model,
                each.version != run.version,
                each.suite is not current,
            ),
        )
        for each in nearest_first:
            counting.append(each)
            if not each.untried:
                break
    return counting


def _errors_behind(catalog: Catalog, agent_id: str, runs: list[SuiteRun]) -> list[str]:
    """A file that cannot be read, or cannot be true, might be the very attempt that failed."""
    folders = tuple(f"results/{agent_id}/{run.suite.name}/" for run in runs)
    files = {
        problem.file
        for problem in catalog.problems
        if problem.severity == "error"
        and (
            (problem.file.startswith(folders) and problem.field != "notes")
            or (problem.file == f"agents/{agent_id}.json" and "version" in problem.field.lower())
        )
    }
    return [f"There are errors in {listed(sorted(files))}."] if files else []


def _changes_since(catalog: Catalog, agent: Agent, run: SuiteRun) -> list[str]:
    changes = []
    current = catalog.suites[run.suite.name].current
    if current is None or current.revision != run.suite.revision:
        changes.append(f"The suite {run.suite.name} has been revised since this test.")
    if release := major_release_since(run.version, agent.version, agent.major_versions):
        changes.append(f"A new major version, {release}, has shipped since {run.version or 'this test'}.")
    return changes
