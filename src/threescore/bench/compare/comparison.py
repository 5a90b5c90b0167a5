"""Pairs the two arms' stored attempts, and works out what each measure shows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Literal

from threescore.base.text import counted
from threescore.bench.compare.arms import COMPARED_WITH, Arm
from threescore.bench.compare.differences import SetupDifference, command_of, differences_between
from threescore.bench.compare.homes import SESSION_PROJECTED, SESSION_SCORE
from threescore.bench.compare.measures import COST, MEASURES, PASSES, Measure
from threescore.bench.tasks import TaskFolder
from threescore.catalog.records import SCRIPT, Result, Suite
from threescore.catalog.runs import known_mean
from threescore.scoring.comparison import Difference, Pair, difference_in_amounts, difference_in_passes

_ROUNDING_ERROR = 1e-9

Verdict = Literal["better", "worse", "no-measurable-difference", "too-few-tasks", "unknown"]


@dataclass(frozen=True)
class Side:
    """One arm's attempts, by task. Each has its twin on the other side."""

    name: str
    version: str
    hooks: bool
    by_task: Mapping[str, Sequence[Result]]
    command: str | None = None
    script: str = ""
    reference: bool = False

    @property
    def title(self) -> str:
        """Its name, and whatever that leaves out of who it is."""
        note = "reference agent" if self.reference else self.script
        return f"{self.name} ({note})" if note else self.name

    @property
    def cost_per_solved(self) -> float | None:
        """All that was spent, on failures too, for each pass. None if a cost is unknown or nothing passed."""
        cost, passes = self.overall(COST), self.overall(PASSES)
        return cost / passes if cost is not None and passes else None

    @cached_property
    def results(self) -> list[Result]:
        return [result for attempts in self.by_task.values() for result in attempts]

    @property
    def model(self) -> str:
        return self.results[0].model

    @property
    def session_scores(self) -> list[float]:
        return [float(each.details[SESSION_SCORE]) for each in self.results if SESSION_SCORE in each.details]

    @property
    def session_score(self) -> float | None:
        return fmean(self.session_scores) if self.session_scores else None

    @property
    def live_sessions(self) -> int:
        return sum(result.details.get(SESSION_PROJECTED) is False for result in self.results)

    @property
    def violations(self) -> int:
        return sum(bool(result.violations) for result in self.results)

    def on_task(self, measure: Measure, task: str) -> float | None:
        return known_mean(map(measure.of, self.by_task[task]))

    def overall(self, measure: Measure) -> float | None:
        return known_mean(self.on_task(measure, task) for task in self.by_task)


@dataclass(frozen=True)
class MeasureResult:
    """`a` and `b` are means for one attempt. `unknown` counts the attempts that lack the figure."""

    measure: Measure
    a: float | None
    b: float | None
    difference: Difference | None
    unknown: int

    @property
    def verdict(self) -> Verdict:
        """On B, against A."""
        if self.difference is None:
            return "unknown"
        if self.difference.low is None:
            return "too-few-tasks"
        if self.difference.direction is None:
            return "no-measurable-difference"
        return "better" if (self.difference.direction == "higher") == (self.measure is PASSES) else "worse"


@dataclass(frozen=True)
class Comparison:
    """`unpaired` planned pairs lack one attempt or both, and are left out on both sides."""

    suite: Suite
    a: Side
    b: Side
    unpaired: int = 0
    differences: Sequence[SetupDifference] = ()
    limits: Sequence[str] = ()

    @property
    def tasks(self) -> list[str]:
        return list(self.a.by_task)

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.a, self.b

    @cached_property
    def findings(self) -> list[MeasureResult]:
        return [self._finding(measure) for measure in MEASURES]

    def favours_failure(self, finding: MeasureResult) -> bool:
        """Whether an amount speaks for the arm that passed less often, as giving up early would make it."""
        gain = (self.b.overall(PASSES) or 0) - (self.a.overall(PASSES) or 0)
        losing = {"better": gain < -_ROUNDING_ERROR, "worse": gain > _ROUNDING_ERROR}
        return finding.measure is not PASSES and losing.get(finding.verdict, False)

    def pair(self, measure: Measure, task: str) -> Pair | None:
        a, b = self.a.on_task(measure, task), self.b.on_task(measure, task)
        return None if a is None or b is None else Pair(a, b)

    def caveats(self) -> Iterator[str]:
        yield from self.limits
        if any(map(self.favours_failure, self.findings)):
            yield (
                "The arm that passed less often took less for each attempt, as an arm that gives up early "
                "does. Go by passes, and by the cost of a solved task."
            )
        if self.unpaired:
            yield f"Left out, as a result is lacking: {counted(self.unpaired, 'pair')} of attempts."
        for side, other in ((self.a, self.b), (self.b, self.a)):
            if earlier := sum(result.details.get(COMPARED_WITH) != other.name for result in side.results):
                yield (
                    f"Not interleaved: {counted(earlier, 'attempt')} of {side.name} came from an earlier "
                    "run. For a fresh comparison, use another --catalog."
                )
            if side.hooks and (silent := len(side.results) - side.live_sessions):
                yield f"The hooks recorded no command in {counted(silent, 'attempt')} of {side.name}."
            if side.violations:
                yield f"{side.name} has a violation in {counted(side.violations, 'attempt')}."
        if any(result.sandboxed is False for result in self.a.results):
            yield "The attempts ran without a sandbox."

    def _finding(self, measure: Measure) -> MeasureResult:
        """One unknown figure makes the measure unknown: it is the costliest attempts that lose theirs."""
        unknown = sum(measure.of(result) is None for side in self.sides for result in side.results)
        pairs = [pair for task in self.tasks if (pair := self.pair(measure, task))]
        if unknown:
            difference = None
        elif measure is PASSES:
            difference = difference_in_passes(pairs, min(map(len, self.a.by_task.values())))
        else:
            difference = difference_in_amounts(pairs)
        return MeasureResult(measure, self.a.overall(measure), self.b.overall(measure), difference, unknown)


def pair_up(
    suite: Suite, arms: Sequence[Arm], tasks: Sequence[TaskFolder], repeats: int
) -> Comparison | None:
    """None if there is not one whole pair."""
    kept: tuple[dict[str, list[Result]], ...] = ({}, {})
    for task in tasks:
        for number in range(1, repeats + 1):
            twins = [result for arm in arms if (result := arm.store.find(task, number))]
            if len(twins) == len(arms):
                for by_task, result in zip(kept, twins, strict=True):
                    by_task.setdefault(task.id, []).append(result)
    a, b = map(_side, arms, kept)
    unpaired = len(tasks) * repeats - len(a.results)
    limits = [limit for change in arms[1].setup.changes for limit in change.limits(a.results)]
    return Comparison(suite, a, b, unpaired, differences_between(*arms), limits) if a.results else None


def _side(arm: Arm, by_task: Mapping[str, Sequence[Result]]) -> Side:
    profile, script = arm.subject.profile, str(arm.subject.details.get(SCRIPT, ""))
    return Side(
        arm.subject.id, profile.version, arm.setup.hooks, by_task, command_of(arm), script, profile.reference
    )
