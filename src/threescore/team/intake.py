"""From a submitted document to what is stored. Every score on the way is computed again."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

from threescore.scoring import session
from threescore.scoring.checks import SCORE_TOLERANCE, FailedCheck, check_submission
from threescore.scoring.prompt import HABITS, Dimensions
from threescore.scoring.prompt.formula import total_of
from threescore.scoring.pulse import Tally, add_up_by, tally_of
from threescore.scoring.spend.calls import CAUSES
from threescore.scoring.submission import score_figures
from threescore.scoring.task_figures import PromptFigures, TaskFigures
from threescore.team.spend import spend_tally
from threescore.team.wire import (
    MAX_FAMILIES,
    MAX_LABEL,
    LogSubmission,
    PromptEntry,
    TaskEntry,
    TeamSubmission,
)

DAY_SECONDS = 86_400
EPOCH = date(1970, 1, 1)
_YEARS = range(1970, 2200)
_FIRST_MONDAY = date(1969, 12, 29)
_MOST_OF_ONE_CODE = 10
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Rejected(Exception):
    def __init__(self, problems: list[FailedCheck]) -> None:
        super().__init__(problems)
        self.problems = problems


@dataclass(frozen=True, slots=True)
class Accepted:
    """Of tasks and prompts only `tallies` remain: their sums for each day, counted from the epoch in UTC.

    `spend` is likewise summed, for each Monday. A session known only from logs is not `scored`.
    """

    session_id: str
    agent: str
    started_at: int
    digest: str | None
    prompt_rules_version: int | None
    tallies: dict[int, Tally]
    spend: dict[int, Tally]
    scored: session.SessionScore | None = None
    saved_against_shown: int | None = None
    repo: str | None = None
    branch: str | None = None


def accept(document: TeamSubmission, digest: str | None = None) -> Accepted:
    """Raises Rejected, with every check that failed."""
    _require_shape(*_score_shape_errors(document), *_shape_errors(document))
    tasks = _checked_tasks(document, [*_unscorable(document), *check_submission(document)])
    scored = score_figures(document)
    return replace(
        _summed(document, digest, tasks, _session_tally(scored)),
        scored=scored,
        saved_against_shown=document.get("savedAgainstShown"),
        repo=document.get("repo"),
        branch=document.get("branch"),
    )


def accept_from_logs(document: LogSubmission, digest: str | None = None) -> Accepted:
    _require_shape(*_shape_errors(document))
    return _summed(document, digest, _checked_tasks(document, []), {"sessions.logs": 1})


def is_label(text: str) -> bool:
    return 0 < len(text) <= MAX_LABEL and not _CONTROLS.search(text)


def _checked_tasks(document: LogSubmission, found: Iterable[FailedCheck]) -> list[TaskFigures]:
    entries, problems = document.get("tasks", []), list(found)
    tasks = [_recomputed_task(entry) for entry in entries]
    for index, (entry, task) in enumerate(zip(entries, tasks, strict=True)):
        problems += _task_problems(entry, task, f"tasks[{index}]")
    if problems:
        raise Rejected(_abridged(problems))
    return tasks


def _summed(
    document: LogSubmission, digest: str | None, tasks: list[TaskFigures], of_session: Mapping[str, int]
) -> Accepted:
    started_at = _seconds(document["startedAt"])
    by_day = [(started_at // DAY_SECONDS, of_session)]
    by_day += [(task.started // 1000 // DAY_SECONDS, tally_of(task)) for task in tasks]
    return Accepted(
        session_id=document["sessionId"],
        agent=document["agent"],
        started_at=started_at,
        digest=digest,
        prompt_rules_version=document.get("promptRulesVersion"),
        tallies=add_up_by(by_day),
        spend=add_up_by(((one.week - EPOCH).days, spend_tally(one)) for one in document.get("spend", [])),
    )


def _require_shape(*errors: str) -> None:
    if errors:
        raise Rejected(_abridged([FailedCheck("invalid_document", message) for message in errors]))


def _score_shape_errors(document: TeamSubmission) -> Iterator[str]:
    if len(document["families"]) > MAX_FAMILIES:
        yield f"There may be at most {MAX_FAMILIES} families."
    families = {f"families[{index}].name": one["name"] for index, one in enumerate(document["families"])}
    yield from _label_errors({"repo": document.get("repo"), "branch": document.get("branch"), **families})


def _shape_errors(document: LogSubmission) -> Iterator[str]:
    yield from _label_errors({"sessionId": document["sessionId"], "agent": document["agent"]})
    times = {
        f"tasks[{index}].startedAt": task.started_at for index, task in enumerate(document.get("tasks", []))
    }
    for place, text in {"startedAt": document["startedAt"], **times}.items():
        try:
            _seconds(text)
        except ValueError:
            yield f"{place} must be a time such as 2026-03-01T09:00:00Z, from {_YEARS[0]} to {_YEARS[-1]}."
    for index, entry in enumerate(document.get("spend", [])):
        yield from _label_errors({f"spend[{index}].model": entry.model})
        if entry.week.weekday() or not _FIRST_MONDAY <= entry.week <= date(_YEARS[-1], 12, 31):
            yield f"spend[{index}].week must be the Monday of a week from {_YEARS[0]} to {_YEARS[-1]}."
        if not entry.microdollars.keys() <= CAUSES.keys():
            yield f"spend[{index}].microdollars may only have {', '.join(CAUSES)}."


def _label_errors(labels: Mapping[str, str | None]) -> Iterator[str]:
    for place, label in labels.items():
        if label is not None and not is_label(label):
            yield f"{place} must be 1 to {MAX_LABEL} characters, none of them a control character."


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
