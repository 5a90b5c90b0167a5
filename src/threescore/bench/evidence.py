"""Turns an attempt into what a catalogue keeps, with every secret masked."""

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from threescore.agents.driving import Step
from threescore.base.redaction import MASK, mask_secrets
from threescore.base.text import counted, listed, one_line, printable, well_formed
from threescore.bench.attempt import FinishedAttempt
from threescore.bench.conduct.violations import is_tampered
from threescore.bench.grading import Grade
from threescore.bench.task_file import TaskMetadata
from threescore.bench.tasks import TaskFolder
from threescore.catalog.local_paths import without_folders, without_homes
from threescore.catalog.records import MAX_LINE, Checks

MAX_STEP_CHARACTERS = 50_000
MAX_FILE_CHARACTERS = 2_000_000
_HEADINGS = {"prompt": "PROMPT", "message": "AGENT", "command": "COMMAND", "tool": "TOOL"}


@dataclass(frozen=True)
class Masker:
    """Masks the secrets that we know by value, others by shape, and the paths of home folders."""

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
            text = re.sub(rf"(?<![\w.]){re.escape(home)}(?![\w-]|\.\w)", "~", text)
        text = without_homes(text)
        if len(text) > limit:
            text = f"{text[: limit // 2]}\n[{len(text) - limit:,} characters left out]\n{text[-limit // 2 :]}"
        return mask_secrets(well_formed(text))

    def published(self, text: str, limit: int) -> str:
        """For what a site shows, which also loses the operator's folders."""
        return without_folders(self(text, limit))

    def line(self, text: str, width: int = MAX_LINE) -> str:
        return one_line(self.published(text, width * 4), width)


def checks_of(attempt: FinishedAttempt) -> Checks:
    rules = attempt.task.rules
    if not rules.must_pass:
        return Checks(passed=int(attempt.passed), total=1)
    checks = attempt.grade.tally(rules)
    return msgspec.structs.replace(checks, passed=0) if is_tampered(attempt.violations) else checks


def notes_of(attempt: FinishedAttempt, mask: Masker) -> str:
    return mask.published(" ".join(_sentences(attempt, mask)), 5000)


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
        last_line = mask.line(dialogue.error or dialogue.errors.strip().rpartition("\n")[2], 200)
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
    if grade.failing(named) or (named and attempt.passed):
        return _checks_told(grade, attempt.task.rules)
    return f"{'Passed' if attempt.passed else 'Failed'}, with a reward of {grade.reward:g}."


def _checks_told(grade: Grade, rules: TaskMetadata) -> str:
    """Counted as Accuracy counts them: apart from the checks that passed before the attempt."""
    failing, broken = grade.failing(rules.must_pass), grade.failing(rules.must_stay_passing)
    to_fix, to_keep = counted(len(rules.must_pass), "check"), len(rules.must_stay_passing)
    fixed = (
        f"Failed {len(failing)} of {to_fix}: {listed(failing)}."
        if failing
        else f"Passed {len(rules.must_pass)} of {to_fix}."
    )
    if broken:
        kept = f"Broke {counted(len(broken), 'check')} that passed before: {listed(broken)}."
    else:
        kept = "Broke none that passed before." if to_keep else ""
    return " ".join(filter(None, [fixed if rules.must_pass else "", kept]))


def _told(step: Step, mask: Masker) -> str:
    ending = f" (exit {step.exit_code})" if step.exit_code else ""
    text = f"--- {_HEADINGS[step.kind]}{ending}\n{mask(step.text, MAX_STEP_CHARACTERS).rstrip()}\n"
    output = f"--- OUTPUT\n{mask(step.output, MAX_STEP_CHARACTERS).rstrip()}\n" if step.output else ""
    return f"{text}{output}\n"
