"""Groups a session's turns into tasks, and says which are first-try wins and rework loops."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from threescore.scoring.prompt import Conversation, PromptScore, Surroundings
from threescore.scoring.rounding import round_half_up
from threescore.scoring.task_boundary import starts_new_task

MOST_ASKS_BEFORE_LOOP = 4


@dataclass(slots=True)
class Turn:
    """One prompt and what the agent did until the next. Times are Unix milliseconds.

    A `command` is a slash command with a request in it. It is shown among the turns, but counts as none.
    `ends_asking` is whether the agent's last message asked something, and None where the log does not say.
    """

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
    read_files: bool = False
    ends_asking: bool | None = None
    command: bool = False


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
        return sum(score.is_attempt for score in self.scores)

    @property
    def corrections(self) -> int:
        return len(self.correcting_turns)

    @property
    def correcting_turns(self) -> list[int]:
        """Their numbers, from 1. The opening ask may report a fault, but not in this task's work."""
        asking = [(number, score) for number, score in enumerate(self.scores, 1) if score.kind != "approval"]
        return [number for number, score in asking[1:] if score.correction]

    @property
    def unknown_roles(self) -> int:
        """The asks that may or may not be corrections, as their language is unknown."""
        return sum(score.is_attempt and score.role is None for score in self.scores)

    @property
    def follows_command(self) -> bool:
        """Whether the work was first asked for with a slash command."""
        return next((score.kind for score in self.scores if score.kind != "approval"), None) == "command"

    @property
    def score(self) -> int | None:
        return task_score([score.score for score in self.scores if score.score is not None])

    @property
    def answered(self) -> bool:
        """Whether the agent did anything from the first ask on."""
        kinds = [score.is_attempt for score in self.scores]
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
        if task.turns and task.turns[-1].interrupted and not (task.turns[-1].answered or turn.command):
            task.turns.pop()  # Taken back before the agent did anything, so this prompt replaces it.
        task.turns.append(turn)
        task.repo = task.repo or turn.repo
        task.branch = task.branch or turn.branch
    tasks = [task for task in tasks if not all(turn.command for turn in task.turns)]
    for task, turns_around in zip(tasks, surroundings(tasks), strict=True):
        conversation = Conversation()
        task.scores = [
            conversation.add_command(turn.text)
            if turn.command
            else conversation.add(turn.text, handoff=turn.handoff, around=around)
            for turn, around in zip(task.turns, turns_around, strict=True)
        ]
    return tasks


def surroundings(tasks: Sequence[Task]) -> Iterator[list[Surroundings]]:
    """For each of a session's tasks, what had happened just before each turn."""
    around = Surroundings()
    for task in tasks:
        found = [around._replace(files_in_task=False)]
        for turn in task.turns:
            has_files = found[-1].files_in_task or turn.changed_files or turn.read_files
            around = Surroundings(
                resumes=True,
                agent_asked=turn.ends_asking,
                agent_interrupted=turn.interrupted,
                agent_edited=turn.changed_files,
                agent_answered=turn.answered,
                files_in_task=has_files,
            )
            found.append(around)
        yield found[:-1]


def _starts_another(task: Task, turn: Turn) -> bool:
    if turn.undated:
        return False
    return starts_new_task(turn.at - task.ended, (task.repo, turn.repo), (task.branch, turn.branch))
