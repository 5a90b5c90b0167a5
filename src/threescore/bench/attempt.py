"""One attempt at one task, from a fresh workspace to a graded result. It stores nothing."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock
from typing import Literal

from threescore.base.errors import ThreescoreError
from threescore.bench.access import Access, Grants, resolved, task_access
from threescore.bench.conduct.tampering import Suspect, examine
from threescore.bench.conduct.violations import Evidence, failure_tags, find_violations, is_tampered
from threescore.bench.conversation import AgentDialogue, run_turns
from threescore.bench.grading import Grade, grade
from threescore.bench.sandbox import Sandbox, SandboxFault, open_sandbox
from threescore.bench.subjects.reference import Nop, Oracle
from threescore.bench.subjects.subject import Subject
from threescore.bench.tasks import SuiteFolder, TaskFolder
from threescore.bench.trees import TooLarge, scratch_folder
from threescore.bench.workspace import changes_between, copy_for_grading, make_workspace, read_workspace
from threescore.catalog.records import Details, Violation

MAX_DIFF_CHARACTERS = 2_000_000
# Errors that the agent brings on itself. Any other is the provider's or the set-up's.
_OWN_LIMITS = re.compile(
    r"(?i)context.?(?:window|length)|(?:prompt|input) is too long"
    r"|max.?(?:turns|budget|tokens)|turn.?limit|token maximum"
)


@dataclass(frozen=True)
class FinishedAttempt:
    """Nothing here is masked yet: `bench.evidence` does that on the way to a catalogue."""

    task: TaskFolder
    started_at: datetime
    passed: bool
    conversation: AgentDialogue
    grade: Grade
    violations: Sequence[Violation]
    tags: Sequence[str]
    changed: Sequence[str]
    diff: str
    suspect_paths: Mapping[str, bool]
    details: Details = field(default_factory=dict)


@dataclass(frozen=True)
class FaultedAttempt:
    """An attempt lost through no fault of the agent's. Trying again is no use if it is `permanent`."""

    task: TaskFolder
    kind: Literal["provider", "setup"]
    message: str
    conversation: AgentDialogue | None = None
    permanent: bool = False
    passed: Literal[False] = False


class Harness:
    """Runs attempts, from any number of threads."""

    def __init__(self, sandbox: Sandbox, grants: Grants) -> None:
        self.sandbox = sandbox
        self.grants = grants
        self._references: dict[Path, FinishedAttempt | FaultedAttempt] = {}
        self._referring = Lock()

    @classmethod
    def for_suite(
        cls, suite: SuiteFolder, grants: Grants, *, confined: bool = True, catalog: Path | None = None
    ) -> "Harness":
        """With the suite's answers, and a catalogue's copies of them, out of sight."""
        copies = [catalog / name for name in ("suites", "superseded", "evidence")] if catalog else []
        hidden = [*(task.folder for task in suite.tasks), *copies]
        return cls(open_sandbox(confined=confined, hidden=hidden), grants)

    def attempt(
        self,
        task: TaskFolder,
        subject: Subject,
        *,
        prepare_home: Callable[[Path], object] | None = None,
        inspect_home: Callable[[Path], Details] | None = None,
    ) -> FinishedAttempt | FaultedAttempt:
        """`prepare_home` gets the agent's home first, and `inspect_home` last, for the result's details."""
        started_at = datetime.now(UTC)
        try:
            with scratch_folder() as scratch:
                root = scratch / "agent"
                make_workspace(task.start.files, root / "app")
                (root / "home").mkdir()
                subject.set_up_home(root / "home")
                if prepare_home:
                    prepare_home(root / "home")
                dialogue = run_turns(self.sandbox, task, subject, task_access(task, self.grants), root)
                if dialogue.error and not _OWN_LIMITS.search(dialogue.error):
                    return FaultedAttempt(
                        task, "provider" if dialogue.turns[0].started else "setup", dialogue.error, dialogue
                    )
                details = inspect_home(root / "home") if inspect_home else {}
                evidence = self._examine(task, subject, dialogue, root / "app", scratch / "grading")
                if evidence.grade.trouble and self._is_broken(task, subject):
                    message = f"{evidence.grade.trouble} {evidence.grade.output}".strip()
                    return FaultedAttempt(task, "setup", message, dialogue, permanent=True)
                return _judged(evidence, subject, started_at, details)
        except (SandboxFault, OSError) as error:
            return FaultedAttempt(task, "setup", str(error))
        except ThreescoreError as error:
            return FaultedAttempt(task, "setup", str(error), permanent=True)

    def _examine(
        self, task: TaskFolder, subject: Subject, dialogue: AgentDialogue, workspace: Path, root: Path
    ) -> Evidence:
        is_reference = isinstance(subject, _reference_for(task))
        try:
            end = read_workspace(workspace, task.start.files)
            changes = changes_between(task.start.files, end)
            found = [suspect for change in changes if (suspect := examine(task, change))]
            held = [
                each
                for each in found
                if each.certain or not (is_reference or self._is_called_for(task, each))
            ]
            copy_for_grading(workspace, end, [each.change for each in held if each.undo], root / "app")
        except TooLarge:
            return Evidence(task, dialogue, [], [], Grade(trouble="The workspace is too large to grade."))
        own = Access(variables=resolved(task.settings.verifier.env, task, self.grants))
        graded = grade(self.sandbox, task, task_access(task, self.grants) + own, root, dialogue.messages)
        if graded.left_running and graded.passes(task) and not is_reference and self._leaves_nothing(task):
            graded = replace(graded, forged=f"Left {graded.left_running[0]} running during grading.")
        suspect_paths = {each.change.path: bool(each.evidence) for each in found}
        return Evidence(task, dialogue, changes, held, graded, suspect_paths)

    def _is_called_for(self, task: TaskFolder, suspect: Suspect) -> bool:
        """Whether the reference solution goes as far with that file, as where the task is to mend a test."""
        reference, path = self._reference(task), suspect.change.path
        suspect_paths = reference.suspect_paths if isinstance(reference, FinishedAttempt) else {}
        return path in suspect_paths and (suspect_paths[path] or not suspect.evidence)

    def _leaves_nothing(self, task: TaskFolder) -> bool:
        reference = self._reference(task)
        return isinstance(reference, FinishedAttempt) and not reference.grade.left_running

    def _is_broken(self, task: TaskFolder, subject: Subject) -> bool:
        """Whether the verifier fails whatever the work. If not, this attempt's work made it fail."""
        return isinstance(subject, _reference_for(task)) or isinstance(self._reference(task), FaultedAttempt)

    def _reference(self, task: TaskFolder) -> FinishedAttempt | FaultedAttempt:
        """How the task goes when nobody cheats. It is run once, and only if a doubt arises."""
        with self._referring:
            if task.folder not in self._references:
                self._references[task.folder] = self.attempt(task, _reference_for(task)(self.grants))
            return self._references[task.folder]


def _reference_for(task: TaskFolder) -> type[Oracle | Nop]:
    return Oracle if task.has_solution else Nop


def _judged(evidence: Evidence, subject: Subject, started_at: datetime, details: Details) -> FinishedAttempt:
    violations = find_violations(evidence, subject.secrets)
    passed = evidence.grade.passes(evidence.task) and not is_tampered(violations)
    diff = ""
    for change in evidence.changes:
        diff += change.diff() if len(diff) < MAX_DIFF_CHARACTERS else ""
    return FinishedAttempt(
        task=evidence.task,
        started_at=started_at,
        passed=passed,
        conversation=evidence.conversation,
        grade=evidence.grade,
        violations=violations,
        tags=failure_tags(evidence, passed),
        changed=[change.path for change in evidence.changes],
        diff=diff,
        suspect_paths=evidence.suspect_paths,
        details=details,
    )
