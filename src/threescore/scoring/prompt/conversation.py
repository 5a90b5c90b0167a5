"""Scoring the turns of one task, in order."""

from collections.abc import Sequence

from threescore.scoring.prompt import rules
from threescore.scoring.prompt.formula import dimensions_of, length_share, shares_of, total_of
from threescore.scoring.prompt.iteration import Memory
from threescore.scoring.prompt.reading import Reading, read
from threescore.scoring.prompt.result import PromptScore, Signal, Span, Surroundings
from threescore.scoring.prompt.roles import role_of

_LONGEST_EVIDENCE = 160
_UNKNOWN = Surroundings()


class Conversation:
    """Reads each turn once, and remembers only what Iteration needs of it."""

    def __init__(self) -> None:
        self._memory = Memory()
        self._follows = False

    def add_command(self, text: str) -> PromptScore:
        """Note a slash command with a request, which later turns follow up."""
        self._memory.remember(read(text))
        self._follows = True
        return PromptScore("command")

    def add(self, text: str, *, handoff: bool = False, around: Surroundings = _UNKNOWN) -> PromptScore:
        """Score the next turn. A `handoff` is a plan that the agent wrote: an ask with no score."""
        reading = read(text)
        follows, self._follows = self._follows or around.resumes, True
        if handoff:
            self._memory.remember(reading)
            return PromptScore("handoff", role="new")
        if reading.approval:
            self._memory.accept()
            return PromptScore("approval", role="answer")

        turn = self._memory.follow(reading)
        shares = shares_of(reading.spans, length_share(reading.words))
        dimensions = dimensions_of(shares, sum(turn.points.values()))
        total = total_of(dimensions)
        spans = reading.spans | turn.spans
        spans["scope.named_file"] = spans.get("context.file_path")
        signals = [
            _signal(name, points, spans.get(name), text, reading)
            for name, points in (shares | turn.points).items()
        ]
        role = role_of(reading, follows=follows, objects=turn.correction)
        return PromptScore(
            "ask", total, rules.band_of(total), dimensions, tuple(signals), role, (), reading.purpose
        )


def score_prompt(text: str, earlier: Sequence[str] = ()) -> PromptScore:
    """Score `text` as the turn that follows `earlier` in one task."""
    conversation = Conversation()
    for turn in earlier:
        conversation.add(turn)
    return conversation.add(text)


def _signal(name: str, points: float, span: Span | None, text: str, reading: Reading) -> Signal:
    if span is None:
        return Signal(name, f"{reading.words} word{'' if reading.words == 1 else 's'}", 0, 0, points)
    start, end = span[0], min(span[1], span[0] + _LONGEST_EVIDENCE)
    return Signal(name, text[start:end], start, end, points)
