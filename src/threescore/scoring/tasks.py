"""Groups a session's turns into tasks, and says which are first-try wins and rework loops."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from threescore.scoring.prompt import Conversation, PromptScore
from threescore.scoring.rounding import round_half_up
from threescore.scoring.task_boundary import starts_new_task

MOST_ASKS_BEFORE_LOOP = 4


@dataclass(slots=True)
class Turn:
    """One prompt and what the agent did until the next. Times are Unix milliseconds."""

    text: str
    at: int
    last_activity: int
    repo: str | None = None
    branch: str | None = None
    handoff: bool = False
    scripted: bool = False
    undated: bool = False
    answered: bool = False
    interrupted: bool = False
    changed_files: bool = False


@dataclass(slots=True)
class Task:
    turns: list[Turn]
    repo: str | None
    branch: str | None
    scores: list[PromptScore] = field(default_factory=list)

    @property
    def started(self) -> int:
        return self.turns[0].at

    @property
    def ended(self) -> int:
        return self.turns[-1].last_activity

    @property
    def asks(self) -> int:
        return sum(score.kind != "approval" for score in self.scores)

    @property
    def corrections(self) -> int:
        return sum(score.correction for score in self.scores)

    @property
    def score(self) -> int | None:
        return task_score([score.score for score in self.scores if score.score is not None])

    @property
    def answered(self) -> bool:
        """Whether the agent did anything from the first ask on."""
        kinds = [score.kind != "approval" for score in self.scores]
        return any(turn.answered for turn in self.turns[kinds.index(True) if any(kinds) else 0 :])


def task_score(prompt_scores: Sequence[int]) -> int | None:
    return round_half_up(sum(prompt_scores) / len(prompt_scores)) if prompt_scores else None


def group_tasks(turns: Iterable[Turn]) -> list[Task]:
    """The tasks of one session, with every prompt scored."""
    tasks: list[Task] = []
    for turn in turns:
        if not tasks or _starts_another(tasks[-1], turn):
            tasks.append(Task([], turn.repo, turn.branch))
        task = tasks[-1]
        if task.turns and task.turns[-1].interrupted and not task.turns[-1].answered:
            task.turns.pop()  # Taken back before the agent did anything, so this prompt replaces it.
        task.turns.append(turn)
        task.repo = task.repo or turn.repo
        task.branch = task.branch or turn.branch
    for task in tasks:
        conversation = Conversation()
        task.scores = [conversation.add(turn.text, handoff=turn.handoff) for turn in task.turns]
    return tasks


def _starts_another(task: Task, turn: Turn) -> bool:
    if turn.undated:
        return False
    return starts_new_task(turn.at - task.ended, (task.repo, turn.repo), (task.branch, turn.branch))
