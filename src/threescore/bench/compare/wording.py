"""A comparison in words, and as JSON."""

from threescore.base.text import counted
from threescore.bench.compare.comparison import Comparison, MeasureResult, Side
from threescore.bench.compare.homes import SESSION_PROJECTED, SESSION_SCORE
from threescore.bench.compare.measures import COST, MEASURES, PASSES
from threescore.scoring import notation
from threescore.scoring.comparison import CONFIDENCE_PERCENT, FEWEST_TASKS

METHOD = (
    f"Differences are paired by task, and the four intervals hold together {CONFIDENCE_PERCENT}% of the "
    "time. A percentage is the change on a typical task. No measurable difference is not proof of none: "
    "the interval shows how much could be hiding."
)
ALIKE = "The arms are set up alike, so any difference between them is noise."
_VERDICTS = {"no-measurable-difference": "no measurable difference", "too-few-tasks": "too few tasks to tell"}


def headline(comparison: Comparison) -> str:
    """Always of passes: nothing else matters about an arm that does not do the job."""
    a, b, passes = comparison.a.title, comparison.b.title, comparison.findings[0]
    shares = f"{notation.percent(passes.b)} against {notation.percent(passes.a)}"
    if passes.verdict in ("better", "worse"):
        return f"Against {a}, {b} {_claim(passes)}: {shares}."
    return f"Against {a}, {b} passed {shares}: {_doubt(comparison)}."


def lead(comparison: Comparison) -> str:
    """What follows the headline: the cost of a solved task, and the amounts that differ."""
    a, b = map(solved_cost_of, comparison.sides)
    is_unknown = all(side.overall(COST) is None for side in comparison.sides)
    sentences = [
        "The cost of a solved task is unknown." if is_unknown else f"Cost for each solved task: A {a}, B {b}."
    ]
    amounts = [each for each in comparison.findings[1:] if not comparison.favours_failure(each)]
    if found := [_claim(each) for each in amounts if each.verdict in ("better", "worse")]:
        sentences.append(f"In a typical attempt, B {_joined(found, 'and')}.")
    elif level := [
        each.measure.label.lower() for each in amounts if each.verdict == "no-measurable-difference"
    ]:
        sentences.append(f"No measurable difference in {_joined(level, 'or')}.")
    return " ".join(sentences)


def solved_cost_of(side: Side) -> str:
    return COST.written(side.cost_per_solved) if side.overall(PASSES) else "none solved"


def tone_of(comparison: Comparison, finding: MeasureResult) -> str:
    """The verdict, or nothing where colouring it as good or bad would mislead."""
    return "" if comparison.favours_failure(finding) else finding.verdict


def scope(comparison: Comparison) -> str:
    attempts = counted(len(comparison.a.results), "attempt")
    suite = f"{comparison.suite.name} ({comparison.suite.revision})"
    return f"{counted(len(comparison.tasks), 'task')} of {suite}, {attempts} on each side"


def described(side: Side) -> str:
    version = side.version and f"version {side.version}"
    return ", ".join(
        filter(
            None,
            [
                version,
                side.model,
                "with threescore's hooks" if side.hooks else None,
                side.command and f"runs: {side.command}",
            ],
        )
    )


def verdict_of(finding: MeasureResult) -> str:
    if finding.verdict == "unknown":
        return f"unknown for {counted(finding.unknown, 'attempt')}"
    if finding.measure is PASSES and finding.verdict == "no-measurable-difference" and finding.a != finding.b:
        return "could be chance"
    return _VERDICTS.get(finding.verdict) or f"B {_claim(finding)}"


def change(finding: MeasureResult, value: float) -> str:
    """A difference, with its sign: +25 pts, -8.1% or +$0.02."""
    if finding.measure is PASSES:
        size = f"{notation.number(abs(value) * 100)} pts"
    elif finding.difference and finding.difference.relative:
        size = f"{notation.number(abs(value) * 100, 1 if abs(value) < 0.1 else 0)}%"
    else:
        size = finding.measure.written(abs(value))
    is_nothing = not any(digit in size for digit in "123456789")
    return size if is_nothing else f"{'+' if value > 0 else '-'}{size}"


def estimate_of(finding: MeasureResult) -> str:
    return change(finding, finding.difference.estimate) if finding.difference else notation.UNKNOWN


def interval_of(finding: MeasureResult) -> str:
    difference = finding.difference
    if difference is None or difference.low is None or difference.high is None:
        return ""
    return f"{change(finding, difference.low).removesuffix(' pts')} to {change(finding, difference.high)}"


def session_of(side: Side) -> str:
    """The mean session score, with what it rests on."""
    scored, total = len(side.session_scores), len(side.results)
    if not scored:
        return notation.UNKNOWN
    projected = scored - side.live_sessions
    notes = [
        f"{scored} of {total} attempts" if scored < total else "",
        "projected" if projected == scored else f"{projected} projected" if projected else "",
    ]
    note = ", ".join(filter(None, notes))
    return notation.number(side.session_score) + (f" ({note})" if note else "")


def as_json(comparison: Comparison) -> dict[str, object]:
    return {
        "suite": comparison.suite.name,
        "revision": comparison.suite.revision,
        "tasks": len(comparison.tasks),
        "pairs": len(comparison.a.results),
        "confidence": CONFIDENCE_PERCENT / 100,
        "summary": f"{headline(comparison)} {lead(comparison)}",
        "differences": [each._asdict() for each in comparison.differences],
        "measures": {finding.measure.key: _finding_json(finding) for finding in comparison.findings},
        "caveats": list(comparison.caveats()),
        "a": _side_json(comparison.a),
        "b": _side_json(comparison.b),
    }


def _finding_json(finding: MeasureResult) -> dict[str, object]:
    difference = finding.difference
    return {
        "a": finding.a,
        "b": finding.b,
        "difference": difference._asdict() if difference else None,
        "verdict": finding.verdict,
        "unknownAttempts": finding.unknown,
    }


def _side_json(side: Side) -> dict[str, object]:
    attempts = [
        {
            "task": task,
            **{"passed" if measure is PASSES else measure.key: measure.of(result) for measure in MEASURES},
            **{key: result.details.get(key) for key in (SESSION_SCORE, SESSION_PROJECTED)},
        }
        for task, results in side.by_task.items()
        for result in results
    ]
    about: dict[str, object] = {
        "name": side.name,
        "version": side.version,
        "model": side.model,
        "hooks": side.hooks,
    }
    about |= {"command": side.command, "reference": side.reference, "costPerSolvedUsd": side.cost_per_solved}
    return {**about, SESSION_SCORE: side.session_score, "attempts": attempts}


def _doubt(comparison: Comparison) -> str:
    tasks, passes = len(comparison.tasks), comparison.findings[0]
    if tasks < FEWEST_TASKS:
        return f"too few tasks to tell, with {tasks} of the {FEWEST_TASKS} needed"
    is_level = notation.percent(passes.a) == notation.percent(passes.b)
    return "no measurable difference" if is_level else f"{tasks:,} tasks cannot rule out chance"


def _claim(finding: MeasureResult) -> str:
    is_higher = finding.difference is not None and finding.difference.direction == "higher"
    return finding.measure.higher if is_higher else finding.measure.lower


def _joined(parts: list[str], word: str) -> str:
    return f"{', '.join(parts[:-1])} {word} {parts[-1]}" if len(parts) > 1 else parts[0]
