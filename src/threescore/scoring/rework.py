"""Which turns of a task are rework: those from a correction to the next result that was accepted."""

from threescore.scoring.tasks import Task, Turn


def rework_of(task: Task) -> list[int | None]:
    """For each turn, the number from 1 of the correction whose work it carries, or None.

    Moving on accepts a result. Only an answer does not move on, and only while there is no result yet.
    """
    found: list[int | None] = []
    corrections = set(task.correcting_turns)
    for index, score in enumerate(task.scores):
        goes_on = index > 0 and score.role == "answer" and _has_no_result(task.turns[index - 1])
        found.append(index + 1 if index + 1 in corrections else found[-1] if goes_on else None)
    return found


def _has_no_result(turn: Turn) -> bool:
    return turn.interrupted or not turn.answered or (bool(turn.ends_asking) and not turn.changed_files)
