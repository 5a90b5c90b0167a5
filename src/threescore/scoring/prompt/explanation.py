"""Where each point of a score came from, and what could have earned more."""

from typing import NamedTuple

from threescore.scoring.prompt import rules
from threescore.scoring.prompt.formula import DIMENSION_OF
from threescore.scoring.prompt.result import PromptScore, Signal
from threescore.scoring.rounding import round_half_up


class ScoreStep(NamedTuple):
    signal: Signal
    label: str
    gain: int


def explain(score: PromptScore, dimension: str) -> list[ScoreStep]:
    """The signals of one dimension. Their gains add up to the dimension exactly."""
    steps = []
    reached = 0.0
    for signal in score.signals:
        if DIMENSION_OF[signal.id] == dimension:
            before = round_half_up(reached)
            if signal.id in rules.SHARES:
                reached += (100 - reached) * signal.points / 100
            else:
                reached = max(0, reached + signal.points)
            steps.append(ScoreStep(signal, rules.RULES[signal.id].label, round_half_up(reached) - before))
    return steps


def missing(score: PromptScore, dimension: str) -> list[str]:
    """The ids of the signals that this dimension could have had too."""
    if score.kind != "ask":
        return []
    found = {signal.id for signal in score.signals}
    if "scope.file_budget" in found:
        found.add("scope.named_file")
    return [signal for signal in rules.SHARES if DIMENSION_OF[signal] == dimension and signal not in found]
