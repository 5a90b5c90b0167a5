"""What scoring a prompt gives."""

from typing import Literal, NamedTuple

# A "command" is a slash command with a request in it: shown in its task, but no turn.
Kind = Literal["ask", "approval", "handoff", "command"]
Role = Literal["new", "refinement", "correction", "question", "answer", "chore"]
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


class RoleClue(NamedTuple):
    """One reason for a role. `evidence` quotes the prompt, and is empty for a reason outside its words."""

    label: str
    evidence: str
    weight: float


class Surroundings(NamedTuple):
    """What happened just before a turn. None is unknown, as it is to a hook."""

    # The session has earlier turns, even if this task has none.
    resumes: bool = False
    agent_asked: bool | None = None
    agent_interrupted: bool | None = None
    agent_edited: bool | None = None
    # The agent has read or edited files in this task.
    files_in_task: bool | None = None
    agent_answered: bool | None = None


class PromptScore(NamedTuple):
    """Only an ask has a score. `role` is None for a command, and in a language that we cannot read."""

    kind: Kind
    score: int | None = None
    band: str | None = None
    dimensions: Dimensions | None = None
    signals: tuple[Signal, ...] = ()
    role: Role | None = None
    role_clues: tuple[RoleClue, ...] = ()
    purpose: Purpose = "change"
    # The agent knows where to look, from a pasted error or from the task so far.
    located: bool = False
    # It is nearly as likely to be a question, an answer or a chore.
    may_be_talk: bool = False

    @property
    def is_attempt(self) -> bool:
        """Whether it counts among a task's asks."""
        return self.kind in ("ask", "handoff")

    @property
    def asks_for_work(self) -> bool:
        """Only these turns get advice. Advice on a question annoys, so a close call gets none."""
        return self.role in ("new", "refinement", "correction") and not self.may_be_talk

    @property
    def correction(self) -> bool:
        return self.role == "correction"

    @property
    def question(self) -> bool:
        return self.role == "question"
