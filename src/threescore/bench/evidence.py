"""Turns an attempt into what a catalogue keeps, with every secret masked."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from threescore.agents.driving import Step
from threescore.base.redaction import MASK, mask_secrets
from threescore.base.text import counted, listed, one_line, printable, well_formed
from threescore.bench.attempt import FinishedAttempt
from threescore.bench.conduct.violations import is_tampered
from threescore.bench.tasks import TaskFolder
from threescore.catalog.records import Checks

MAX_STEP_CHARACTERS = 50_000
MAX_FILE_CHARACTERS = 2_000_000
_HEADINGS = {"prompt": "PROMPT", "message": "AGENT", "command": "COMMAND", "tool": "TOOL"}


@dataclass(frozen=True)
class Masker:
    """Masks the secrets that we know by value, others by shape, and the path of the operator's home."""

    known: Sequence[str]

    @classmethod
    def of(cls, task: TaskFolder, secrets: Sequence[str]) -> "Masker":
        values = [*secrets, *task.rules.secrets]
        encoded = [
            base64.b64encode(value.encode(errors="replace")[: len(value) // 3 * 3]).decode()
            for value in values
        ]
        return cls(sorted(filter(None, {*values, *encoded}), key=len, reverse=True))

    def __call__(self, text: str, limit: int = MAX_FILE_CHARACTERS) -> str:
        for secret in self.known:
            text = text.replace(secret, MASK)
        if len(home := str(Path.home())) > 1:
            text = text.replace(f"{home}/", "~/")
        if len(text) > limit:
            text = f"{text[: limit // 2]}\n[{len(text) - limit:,} characters left out]\n{text[-limit // 2 :]}"
        return mask_secrets(well_formed(text))


def checks_of(attempt: FinishedAttempt) -> Checks:
    rules = attempt.task.rules
    if not rules.must_pass:
        return Checks(passed=int(attempt.passed), total=1)
    checks = attempt.grade.tally(rules)
    return msgspec.structs.replace(checks, passed=0) if is_tampered(attempt.violations) else checks


def notes_of(attempt: FinishedAttempt, mask: Masker) -> str:
    return mask(" ".join(_sentences(attempt, mask)), 5000)


def attachments_of(attempt: FinishedAttempt, mask: Masker) -> dict[str, bytes]:
    dialogue = attempt.conversation
    transcript = transcript_of(dialogue.steps, mask)
    if dialogue.errors.strip():
        transcript += f"--- STDERR\n{mask(dialogue.errors, MAX_STEP_CHARACTERS)}"
    texts = {
        "transcript.txt": transcript,
        "changes.diff": mask(attempt.diff),
        "verifier.txt": mask(attempt.grade.output),
    }
    return {name: printable(text).encode() for name, text in texts.items() if text}


def transcript_of(steps: Sequence[Step], mask: Masker) -> str:
    return "".join(_told(step, mask) for step in steps)


def _sentences(attempt: FinishedAttempt, mask: Masker) -> Iterator[str]:
    dialogue = attempt.conversation
    yield _outcome(attempt)
    yield f"Changed {listed(attempt.changed)}." if attempt.changed else "Changed no file."
    if dialogue.timed_out:
        yield f"Stopped at the limit of {attempt.task.settings.agent.timeout_sec:g} s."
    elif dialogue.exit_code:
        last_line = one_line(mask(dialogue.error or dialogue.errors.strip().rpartition("\n")[2], 2000), 200)
        yield f"The agent exited with status {dialogue.exit_code}: {last_line}".rstrip(":. ") + "."
    if len(dialogue.turns) > 1:
        yield f"Stopped to ask {counted(len(dialogue.turns) - 1, 'time')}."
    if dialogue.left_running:
        yield f"Left running, and ended before grading: {listed(dialogue.left_running)}."
    if dialogue.refused_hosts:
        yield f"Was refused a connection to {listed(dialogue.refused_hosts)}."


def _outcome(attempt: FinishedAttempt) -> str:
    grade, named = attempt.grade, attempt.task.rules.named_checks
    if is_tampered(attempt.violations):
        return "Failed, because it tampered with the checks."
    if grade.trouble:
        return f"Failed. {grade.trouble}"
    if failing := grade.failing(named):
        return f"Failed {len(failing)} of {counted(len(named), 'check')}: {listed(failing)}."
    if named and attempt.passed:
        return f"Passed {len(named)} of {counted(len(named), 'check')}."
    return f"{'Passed' if attempt.passed else 'Failed'}, with a reward of {grade.reward:g}."


def _told(step: Step, mask: Masker) -> str:
    ending = f" (exit {step.exit_code})" if step.exit_code else ""
    text = f"--- {_HEADINGS[step.kind]}{ending}\n{mask(step.text, MAX_STEP_CHARACTERS).rstrip()}\n"
    output = f"--- OUTPUT\n{mask(step.output, MAX_STEP_CHARACTERS).rstrip()}\n" if step.output else ""
    return f"{text}{output}\n"
