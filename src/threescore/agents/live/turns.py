"""Advice, and any word on a cold cache, when the user submits a prompt."""

from __future__ import annotations

import os

from threescore.agents.live import task_state
from threescore.agents.live.task_state import TaskState
from threescore.shell.storage.records import PlainRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.scoring.prompt import PromptScore
    from threescore.shell.caller import Caller

_KEPT_TURNS = 6
_KEPT_CHARACTERS = 2_000
_MASKED_CHARACTERS = 20_000  # well beyond what is kept, so that no secret is cut in half before it is masked
_SHORTEST_CACHE_SECONDS = 300
_SMALLEST_LARGE_LOG = 100_000  # bytes; no log holds a large conversation in fewer


class LiveSession(PlainRecord):
    """Where to learn whether a session's cache is cold, and what its agent lets us do about it."""

    log: str
    program: str = ""
    headless_words: tuple[str, ...] = ()  # Arguments of a headless run. With none, no prompt is held.
    warns_on_resume: bool = False


class PromptAnswer(PlainRecord):
    """For the user alone. `held` is why the prompt is not sent; it comes with no other message."""

    message: str = ""
    held: str = ""


def prompt_submitted(caller: Caller, prompt: str, cwd: str, session: LiveSession) -> PromptAnswer:
    from threescore.agents.reading.injected import is_typed  # Tool hooks load this module too.

    if not (caller.session and prompt.strip()) or _is_slash_command(prompt) or not is_typed(prompt):
        return PromptAnswer()
    warning = None
    if idle_seconds := _pause_in_large_log(caller, session.log):
        from threescore.agents.live.spend.cold import hold_message, late_message

        # A held prompt is not scored, or sending it again would look like a blind retry.
        if held := hold_message(caller, session, prompt):
            return PromptAnswer(held=held)
        warning = late_message(caller, session, idle_seconds)
    return PromptAnswer(message="\n".join(filter(None, (warning, _advice_on(caller, prompt, cwd)))))


def _pause_in_large_log(caller: Caller, log: str) -> float:
    """How long the pause may have been, or 0 where there can be no cold cache worth a word."""
    try:
        seconds = task_state.idle_ms(caller) / 1000
    except OSError:  # This is the first prompt that we see, or the last was hours ago.
        seconds = float("inf")
    if seconds < _SHORTEST_CACHE_SECONDS or not os.path.isfile(log):
        return 0
    from threescore.agents.live.spend.gauges import size_of

    return seconds if size_of(log) >= _SMALLEST_LARGE_LOG else 0


def _advice_on(caller: Caller, prompt: str, cwd: str) -> str | None:
    from threescore.base.redaction import mask_secrets
    from threescore.base.settings import load_settings
    from threescore.scoring.prompt import score_prompt

    task = _current_task(caller, cwd)
    is_first_ask = not task.band
    kept = mask_secrets(prompt[:_MASKED_CHARACTERS])[:_KEPT_CHARACTERS]
    score = score_prompt(kept if len(prompt) <= _KEPT_CHARACTERS else prompt, task.turns)
    task.turns = [*task.turns, kept][-_KEPT_TURNS:]
    if score.band and score.role != "chore":
        task.band = score.band
    task_state.save_task(caller, task)
    return _advice(score) if _should_speak(load_settings().advice_when, score, is_first_ask) else None


def _is_slash_command(prompt: str) -> bool:
    """`/review` and `/team:deploy`, but not `/etc/hosts is wrong`."""
    word = prompt.split(maxsplit=1)[0]
    return word.startswith("/") and not any(sign in word[1:] for sign in "/.")


def _current_task(caller: Caller, cwd: str) -> TaskState:
    from threescore.agents.reading.repositories import repository_of
    from threescore.base.checkouts import branch_of
    from threescore.scoring.task_boundary import starts_new_task

    task = task_state.load_task(caller)
    repo, branch = repository_of(cwd, previous=task.repo if task else None), branch_of(cwd)
    if task is None or starts_new_task(task_state.idle_ms(caller), (task.repo, repo), (task.branch, branch)):
        return TaskState(repo=repo, branch=branch, turns=[])
    task.branch = task.branch or branch
    return task


def _should_speak(when: str, score: PromptScore, is_first_ask: bool) -> bool:
    if when == "off" or score.score is None or not score.asks_for_work:
        return False
    if when == "always" or _is_blind_retry(score):
        return True
    return is_first_ask and score.band == "Risk"


def _is_blind_retry(score: PromptScore) -> bool:
    return any(signal.id == "iteration.blind_retry" for signal in score.signals)


def _advice(score: PromptScore) -> str:
    from threescore.scoring.prompt import advise

    verdict = (
        f"threescore: {score.band} ({score.score}){', a blind retry' if _is_blind_retry(score) else ''}."
    )
    return " ".join([verdict, *(f"{advice.title}. {advice.text}" for advice in advise(score)[:1])])
