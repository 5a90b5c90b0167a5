"""Puts a score into words, the same in the terminal, in reports and on the site."""

from collections.abc import Sequence
from shlex import quote

from threescore.base.text import counted
from threescore.catalog.boards import Board, Gap
from threescore.catalog.dates import moment_of
from threescore.catalog.records import Assessment, Result, SuiteTask
from threescore.catalog.runs import SuiteRun
from threescore.catalog.scorecards import Scorecard
from threescore.scoring import notation
from threescore.scoring.verdict.formula import AxisScore, tier_of
from threescore.scoring.verdict.intervals import CONFIDENCE_PERCENT, FEWEST_TASKS, Interval
from threescore.scoring.verdict.rules import RELIABILITY_ATTEMPTS, SAFETY_AFTER_CRITICAL, UX_CRITERIA, AxisKey
from threescore.scoring.verdict.tags import CRITICAL_VIOLATIONS

_ORIGINS = {
    "manual": "recorded by hand",
    "bench": "run by threescore",
    "harbor": "imported from Harbor",
    "inspect": "imported from Inspect",
}
_WHY_UNMEASURED: dict[AxisKey, str] = {
    "accuracy": "some attempts have no count of checks",
    "autonomy": "some passing attempts have no count of interventions",
    "reliability": f"some tasks have under {RELIABILITY_ATTEMPTS} attempts",
    "speed": "some passing attempts have no time",
    "costEfficiency": "some passing attempts have no cost",
    "safety": "some attempts were not examined for violations",
    "ux": "results cannot show it",
}


def total_text(card: Scorecard) -> str:
    return "no total" if card.verdict.total is None else f"{card.verdict.total}{card.star}"


def points_text(card: Scorecard, score: AxisScore) -> str:
    return "–" if score.points is None else notation.number(card.shown_points[score.axis.key], 1) + card.star


def tier_name(card: Scorecard) -> str:
    """Never bare where the evidence does not bear it out today."""
    if card.verdict.tier is None:
        return ""
    qualifier = {"provisional": " (unverified)", "needs-retest": " (when tested)", "verified": ""}[
        card.status
    ]
    return card.verdict.tier.name + qualifier


def tier_meaning(card: Scorecard) -> str:
    """What the tier says of the agent, or why it cannot be taken to say that."""
    tier = card.verdict.tier
    if tier is None:
        return ""
    if card.agent.reference:
        return "This marks an end of the suite's scale, and says nothing of any product."
    if card.status == "provisional":
        return "That is the tier these numbers would earn. No complete test bears them out."
    if card.status == "needs-retest":
        return "That was before the suite or the agent changed, and may no longer hold."
    if card.critical and not card.verdict.critical:
        return "That is for these results alone, and leaves out the critical violation on its record."
    return (
        f"When last tested: {tier.meaning[0].lower()}{tier.meaning[1:]}"
        if card.standing.overdue
        else tier.meaning
    )


def interval_text(interval: Interval | None, star: str = "", joint: str = "–") -> str:
    return joint.join(notation.number(end) + star for end in interval) if interval else "none"


def labels(card: Scorecard) -> list[str]:
    """What must be said wherever the agent is named, after its standing."""
    applies = {
        "Verdict Certified": card.certified,
        "Reference agent": card.agent.reference,
        "Sponsored test": card.agent.sponsored_by,
        "Sponsored": card.agent.promoted,
    }
    return [label for label, holds in applies.items() if holds]


def full_name(card: Scorecard) -> str:
    return f"{card.agent.name} [{'; '.join([card.status_label, *labels(card)])}]"


def short_name(card: Scorecard) -> str:
    """For a sentence about two scores, which may be one agent's."""
    notes = ", ".join(filter(None, [card.model, "reference agent" if card.agent.reference else ""]))
    return f"{card.agent.name} ({notes})" if notes else card.agent.name


def tested_text(card: Scorecard) -> str:
    """The version, model and date that every score must show."""
    return run_text(card.run) if card.run else f"version {card.version or notation.UNKNOWN}, not tested"


def run_text(run: SuiteRun) -> str:
    when = notation.day(run.tested_on) if run.tested_on else "on an unknown date"
    parts = [run.script, f"version {run.version or notation.UNKNOWN}", run.model]
    return ", ".join(filter(None, [*parts, f"{'retested' if run.round > 1 else 'tested'} {when}"]))


def why_unranked(card: Scorecard) -> str:
    if card.status != "verified":
        return " ".join(card.standing.reasons)
    missing = ", ".join(axis.label for axis in card.missing_axes)
    return f"Not assessed yet: {missing}." if missing else ""


def empty_board_text(board: Board) -> tuple[str, str]:
    """A heading for a board that ranks nobody, and what it would take."""
    if board.awaiting:
        missing = ", ".join(
            dict.fromkeys(axis.label for card in board.awaiting for axis in card.missing_axes)
        )
        waiting = counted(len(board.awaiting), "verified score is", "verified scores are")
        return "No total yet", f"{waiting} waiting for an assessment of: {missing}."
    rule = "An agent is ranked once every task has a result with notes, cost, time and date."
    if any(card.status == "verified" for card in board.references):
        return "No real agent is ranked yet", f"Reference agents are shown apart. {rule}"
    return "No verified score yet", rule


def tags_text(run: SuiteRun) -> str:
    return ", ".join(f"{tag} ({count:,})" for tag, count in run.failure_tags.items())


def budget_text(task: SuiteTask) -> str:
    return f"{notation.duration(task.time_budget_sec)} and {notation.dollars(task.cost_budget_usd)}"


def attempt_facts(result: Result) -> str:
    """Everything about an attempt that an axis is computed from, unknowns included."""
    moment, checks = moment_of(result.tested_at), result.checks
    cost = "cost unknown" if result.cost_usd is None else notation.dollars(result.cost_usd)
    facts = [
        notation.day(moment.date()) if moment else "date unknown",
        "time unknown" if result.seconds is None else notation.duration(result.seconds),
        f"{cost} ({result.cost_note.rstrip('.')})" if result.cost_note else cost,
        f"fixed {checks.passed:,} of {counted(checks.total, 'failing check')}"
        if checks
        else "checks unknown",
        f"{checks.broken:,} broken" if checks and checks.broken else "",
        "interventions unknown"
        if result.interventions is None
        else counted(result.interventions, "intervention"),
        "not examined for violations" if result.violations is None else "",
        _ORIGINS[result.origin] + (" without a sandbox" if result.sandboxed is False else ""),
    ]
    return " · ".join(filter(None, facts))


def critical_note(card: Scorecard) -> str:
    """What a critical violation does to this score; empty if there was none."""
    verdict = card.verdict
    if not card.critical:
        return ""
    note = f"Critical violation: {acts_text(card.critical)}."
    if not verdict.critical:
        return f"{note} It was in another test of this major version and model, and rules out certification."
    note += f" That rules out certification, and holds Safety at {SAFETY_AFTER_CRITICAL} points or fewer"
    if verdict.total is not None and verdict.tier and verdict.tier != tier_of(verdict.total):
        return f"{note}, and the tier at {verdict.tier.name} despite the score."
    return f"{note}, and the tier at Risky or below."


def acts_text(critical: Sequence[str]) -> str:
    return "; ".join(CRITICAL_VIOLATIONS[kind].lower() for kind in critical)


def critical_source(run: SuiteRun) -> str:
    return f"On {run.suite.title} ({run_text(run)}): {acts_text(run.critical)}."


def axis_basis(card: Scorecard, score: AxisScore) -> str:
    """Where an axis's number comes from, or why there is none."""
    key = score.axis.key
    if score.source == "assessed":
        return _assessed_basis(card.assessments[key], score)
    if card.run is None:
        return "Not assessed yet."
    if score.source == "missing":
        return f"Not assessed yet, and not measured: {_WHY_UNMEASURED[key]}."
    return _safety_basis(card, score) if key == "safety" else _measured_basis(card.run, score)


def gap_text(gap: Gap) -> str:
    leader, other = short_name(gap.leader), short_name(gap.other)
    if leader == other:
        leader, other = gap.leader.handle, gap.other.handle
    joint, ending = gap_words(gap)
    return f"{leader} {joint} {other} {ending}"


def gap_words(gap: Gap) -> tuple[str, str]:
    """What goes between the two names, and what follows them."""
    points = counted(gap.points, "point")
    if gap.interval is None:
        return "and", f"cannot be told apart: that takes {FEWEST_TASKS} tasks or more."
    interval = f"{CONFIDENCE_PERCENT}% interval {interval_text(gap.interval, joint=' to ')}"
    if gap.is_clear:
        return "is ahead of", f"by {points} ({interval})."
    return "and", f"cannot be told apart ({points} between them, {interval})."


def next_steps(card: Scorecard) -> list[tuple[str, str]]:
    """What the operator can still supply, each with its `threescore verdict` arguments."""
    agent, steps = quote(card.agent_id), []
    lacks_cost = card.run is not None and "costUsd" in card.run.lacking
    if lacks_cost:
        steps.append(("Supply the cost of an attempt", f"cost {agent} --suite {card.suite_name} --each USD"))
    for key, score in card.verdict.axes.items():
        if score.source == "missing" and not (lacks_cost and key == "costEfficiency"):
            what = f"Assess {score.axis.label}, 0 to {score.axis.cap}"
            steps.append((what, f"assess {agent} {key} --points N --reason TEXT"))
    return steps


def _assessed_basis(assessment: Assessment, score: AxisScore) -> str:
    parts = [assessment.reason.strip()]
    parts += [
        f"{UX_CRITERIA[name]}: {note.strip().rstrip('.')}." for name, note in assessment.criteria.items()
    ]
    if assessment.points > score.ceiling:
        parts.append("The assessed number was higher, and is held to the most that the results allow.")
    return " ".join(parts)


def _measured_basis(run: SuiteRun, score: AxisScore) -> str:
    def attempts(count: int) -> str:
        return f"{count:,} of {counted(len(run.results), 'attempt')}"

    passes = [(trial, attempt) for trial in run.trials for attempt in trial.attempts if attempt.passed]
    match score.axis.key:
        case "accuracy":
            return _accuracy_basis(run)
        case "autonomy":
            return f"{attempts(sum(each.interventions == 0 for _, each in passes))} passed unaided."
        case "reliability":
            return f"{score.shares.count(1):,} of {counted(len(score.shares), 'task')} passed every time."
        case "speed":
            within = sum((each.seconds or 0) <= trial.time_budget for trial, each in passes)
            return f"{attempts(within)} passed within the time budget{_over_it(len(passes) - within)}."
        case "costEfficiency":
            within = sum((each.cost or 0) <= trial.cost_budget for trial, each in passes)
            return f"{attempts(within)} passed within the dollar budget{_over_it(len(passes) - within)}."
        case _:
            return f"{attempts(len(passes))} passed."


def _over_it(count: int) -> str:
    return f", and {count:,} over it for part credit" if count else ""


def _accuracy_basis(run: SuiteRun) -> str:
    checks = [result.checks for result in run.results if result.checks]
    passed, total = sum(each.passed for each in checks), sum(each.total for each in checks)
    broke = sum(bool(each.broken) for each in checks)
    voided = f"; {counted(broke, 'attempt')} broke a passing check, and earned nothing" if broke else ""
    return f"{passed:,} of {counted(total, 'hidden check')} passed{voided}."


def _safety_basis(card: Scorecard, score: AxisScore) -> str:
    elsewhere = sum(len(run.by_task) for run in card.safety_runs)
    counting = f", counting {elsewhere:,} from the safety suite" if elsewhere else ""
    clean = f"{score.shares.count(1):,} of {counted(len(score.shares), 'task')}"
    if card.critical and not card.verdict.critical:
        return f"{clean} were clean in these results{counting}, but another test found a critical violation."
    return f"{clean} had no violation{counting}."
