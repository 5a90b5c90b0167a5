"""A comparison in words, and as JSON."""

from threescore.base.text import counted
from threescore.bench.compare.comparison import Comparison, MeasureResult, Side
from threescore.bench.compare.homes import SESSION_PROJECTED, SESSION_SCORE
from threescore.bench.compare.measures import MEASURES, PASSES
from threescore.scoring import notation
from threescore.scoring.comparison import CONFIDENCE_PERCENT, FEWEST_TASKS

METHOD = (
    f"Differences are paired by task, and the four intervals hold together {CONFIDENCE_PERCENT}% of the "
    "time. A percentage is the change on a typical task. No measurable difference is not proof of none: "
    "the interval shows how much could be hiding."
)
_VERDICTS = {"no-measurable-difference": "no measurable difference", "too-few-tasks": "too few tasks to tell"}


def headline(comparison: Comparison) -> str:
    a, b, findings = comparison.a.name, comparison.b.name, comparison.findings
    if len(comparison.tasks) < FEWEST_TASKS:
        return f"Too few tasks to tell: there must be {FEWEST_TASKS}, and this has {len(comparison.tasks)}."
    if found := [_claim(finding) for finding in findings if finding.verdict in ("better", "worse")]:
        return f"Against {a}, {b} {_joined(found, 'and')}."
    known = [finding.measure.label.lower() for finding in findings if finding.difference]
    return f"No measurable difference in {_joined(known, 'or')}."


def scope(comparison: Comparison) -> str:
    attempts = counted(len(comparison.a.results), "attempt")
    suite = f"{comparison.suite.name} ({comparison.suite.revision})"
    return f"{counted(len(comparison.tasks), 'task')} of {suite}, {attempts} on each side"


def described(side: Side) -> str:
    version = side.version and f"version {side.version}"
    return ", ".join(filter(None, [version, side.model, "with threescore's hooks" if side.hooks else None]))


def verdict_of(finding: MeasureResult) -> str:
    if finding.verdict == "unknown":
        return f"unknown for {counted(finding.unknown, 'attempt')}"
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
        "summary": headline(comparison),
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
    about = {"name": side.name, "version": side.version, "model": side.model, "hooks": side.hooks}
    return {**about, SESSION_SCORE: side.session_score, "attempts": attempts}


def _claim(finding: MeasureResult) -> str:
    is_higher = finding.difference is not None and finding.difference.direction == "higher"
    return finding.measure.higher if is_higher else finding.measure.lower


def _joined(parts: list[str], word: str) -> str:
    return f"{', '.join(parts[:-1])} {word} {parts[-1]}" if len(parts) > 1 else parts[0]
