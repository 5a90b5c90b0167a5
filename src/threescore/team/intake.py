"""From a submitted document to what is stored. Every score on the way is computed again."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from threescore.scoring import session
from threescore.scoring.checks import SCORE_TOLERANCE, FailedCheck, check_submission
from threescore.scoring.prompt import HABITS, Dimensions
from threescore.scoring.prompt.formula import total_of
from threescore.scoring.pulse import Tally, add_up_by, tally_of
from threescore.scoring.submission import score_figures
from threescore.scoring.task_figures import PromptFigures, TaskFigures
from threescore.team.wire import MAX_FAMILIES, MAX_LABEL, PromptEntry, TaskEntry, TeamSubmission

DAY_SECONDS = 86_400
_YEARS = range(1970, 2200)
_MOST_OF_ONE_CODE = 10
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Rejected(Exception):
    def __init__(self, problems: list[FailedCheck]) -> None:
        super().__init__(problems)
        self.problems = problems


@dataclass(frozen=True, slots=True)
class Accepted:
    """Of tasks and prompts only `tallies` remain: their sums for each day, counted from the epoch in UTC."""

    session_id: str
    agent: str
    started_at: int
    repo: str | None
    branch: str | None
    scored: session.SessionScore
    saved_against_shown: int | None
    prompt_rules_version: int | None
    tallies: dict[int, Tally]


def accept(document: TeamSubmission) -> Accepted:
    """Raises Rejected, with every check that failed."""
    if malformed := [FailedCheck("invalid_document", message) for message in _shape_errors(document)]:
        raise Rejected(_abridged(malformed))
    entries = document.get("tasks", [])
    tasks = [_recomputed_task(entry) for entry in entries]
    problems = [*_unscorable(document), *check_submission(document)]
    for index, (entry, task) in enumerate(zip(entries, tasks, strict=True)):
        problems += _task_problems(entry, task, f"tasks[{index}]")
    if problems:
        raise Rejected(_abridged(problems))

    scored, started_at = score_figures(document), _seconds(document["startedAt"])
    by_day = [(started_at // DAY_SECONDS, _session_tally(scored))]
    by_day += [(task.started // 1000 // DAY_SECONDS, tally_of(task)) for task in tasks]
    return Accepted(
        session_id=document["sessionId"],
        agent=document["agent"],
        started_at=started_at,
        repo=document.get("repo"),
        branch=document.get("branch"),
        scored=scored,
        saved_against_shown=document.get("savedAgainstShown"),
        prompt_rules_version=document.get("promptRulesVersion"),
        tallies=add_up_by(by_day),
    )


def is_label(text: str) -> bool:
    return 0 < len(text) <= MAX_LABEL and not _CONTROLS.search(text)


def _shape_errors(document: TeamSubmission) -> Iterator[str]:
    if len(document["families"]) > MAX_FAMILIES:
        yield f"There may be at most {MAX_FAMILIES} families."
    labels = {
        "sessionId": document["sessionId"],
        "agent": document["agent"],
        "repo": document.get("repo"),
        "branch": document.get("branch"),
        **{f"families[{index}].name": family["name"] for index, family in enumerate(document["families"])},
    }
    for place, label in labels.items():
        if label is not None and not is_label(label):
            yield f"{place} must be 1 to {MAX_LABEL} characters, none of them a control character."
    times = {
        f"tasks[{index}].startedAt": task.started_at for index, task in enumerate(document.get("tasks", []))
    }
    for place, text in {"startedAt": document["startedAt"], **times}.items():
        try:
            _seconds(text)
        except ValueError:
            yield f"{place} must be a time such as 2026-03-01T09:00:00Z, from {_YEARS[0]} to {_YEARS[-1]}."


def _seconds(text: str) -> int:
    moment = datetime.fromisoformat(text)
    if moment.year not in _YEARS:
        raise ValueError(text)
    return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())


def _unscorable(document: TeamSubmission) -> Iterator[FailedCheck]:
    if document.get("projected"):
        yield FailedCheck("projected_session", "A projected score is an estimate, and cannot be submitted.")
    if document.get("rulesVersion", session.RULES_VERSION) != session.RULES_VERSION:
        yield FailedCheck(
            "unsupported_rules",
            f"This server scores by rules version {session.RULES_VERSION}. Upgrade whichever side is older.",
        )


def _recomputed_task(entry: TaskEntry) -> TaskFigures:
    return TaskFigures(
        started=_seconds(entry.started_at) * 1000,
        asks=entry.asks,
        corrections=entry.corrections,
        prompts=tuple(map(_recomputed_prompt, entry.prompts)),
        answered=entry.answered,
        interrupted=entry.interrupted,
        changed_files=entry.changed_files,
        open=entry.open,
        undated=entry.undated,
        starts_with_handoff=entry.starts_with_handoff,
        follows_command=entry.follows_command,
        unknown_roles=entry.unknown_roles,
        opening_habits=entry.opening_habits,
    )


def _recomputed_prompt(entry: PromptEntry) -> PromptFigures:
    parts = Dimensions(entry.context, entry.specific, entry.scope, entry.iteration)
    return PromptFigures(total_of(parts), *parts, entry.habit, entry.habit_points, entry.question)


def _task_problems(entry: TaskEntry, task: TaskFigures, place: str) -> Iterator[FailedCheck]:
    for index, (claimed, prompt) in enumerate(zip(entry.prompts, task.prompts, strict=True)):
        if not _agree(claimed.score, prompt.score):
            yield FailedCheck(
                "prompt_mismatch",
                f"{place}.prompts[{index}].score is {claimed.score}, but its dimensions give {prompt.score}.",
            )
        if claimed.habit is not None and claimed.habit not in HABITS:
            yield FailedCheck(
                "prompt_mismatch", f"{place}.prompts[{index}].habit is not one of {', '.join(HABITS)}."
            )
    if not task.opening_habits.keys() <= HABITS.keys():
        yield FailedCheck("task_mismatch", f"{place}.openingHabits may only have {', '.join(HABITS)}.")
    if max(len(task.prompts), task.corrections + (task.unknown_roles or 0)) > task.asks:
        yield FailedCheck("impossible_totals", f"{place} has more scored prompts or corrections than asks.")
    if not _agree(entry.score, task.score):
        yield FailedCheck("task_mismatch", f"{place}.score is not the mean of its prompts.")
    if entry.first_try_win != task.first_try_win:
        yield FailedCheck("task_mismatch", f"{place}.firstTryWin does not follow from its asks and outcome.")
    if entry.rework_loop != task.rework_loop:
        yield FailedCheck("task_mismatch", f"{place}.reworkLoop does not follow from its asks.")


def _agree(claimed: int | None, computed: int | None) -> bool:
    if claimed is None or computed is None:
        return claimed == computed
    return abs(claimed - computed) <= SCORE_TOLERANCE


def _session_tally(scored: session.SessionScore) -> dict[str, int]:
    if scored.limited_data:
        return {"sessions.limited": 1}
    return {"sessions.ranked": 1, "sessions.points": scored.score}


def _abridged(problems: list[FailedCheck]) -> list[FailedCheck]:
    """Every code that failed, without a thousand lines for a thousand tasks."""
    seen = Counter[str]()
    kept = []
    for problem in problems:
        seen[problem.code] += 1
        if seen[problem.code] <= _MOST_OF_ONE_CODE:
            kept.append(problem)
    return kept
