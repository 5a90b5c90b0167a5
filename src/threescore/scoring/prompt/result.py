"""What scoring a prompt gives."""

from typing import Literal, NamedTuple

Kind = Literal["ask", "approval", "handoff"]
# What an ask is for, as far as advice cares: nobody needs a file name to say hello or to push.
Purpose = Literal["change", "fault", "question", "chore", "chat"]
Span = tuple[int, int]


class Dimensions(NamedTuple):
    context: int
    specific: int
    scope: int
    iteration: int


class Signal(NamedTuple):
    """A rule that applied. A signal about the prompt as a whole has `start == end`."""

    id: str
    evidence: str
    start: int
    end: int
    points: float


class PromptScore(NamedTuple):
    """Approvals and hand-offs have a kind and nothing else."""

    kind: Kind
    score: int | None = None
    band: str | None = None
    dimensions: Dimensions | None = None
    signals: tuple[Signal, ...] = ()
    correction: bool = False
    purpose: Purpose = "change"

    @property
    def question(self) -> bool:
        return self.purpose == "question"
