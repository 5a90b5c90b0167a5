"""Runs a draft with and without its fix, just as `bench run` will, to learn which tests tell them apart."""

from collections.abc import Sequence
from dataclasses import dataclass

from threescore.bench.access import Grants
from threescore.bench.attempt import FaultedAttempt, Harness
from threescore.bench.mining.drafts import WHOLE_COMMAND, Draft, RequiredTests
from threescore.bench.mining.findings import CommitRejected, Reason
from threescore.bench.sandbox import Sandbox
from threescore.bench.subjects.reference import Nop, Oracle
from threescore.bench.task_file import read_task_file
from threescore.bench.tasks import TaskFolder, load_suite


@dataclass(frozen=True)
class ChecksRun:
    """One run of the test command. A test that did not run is in neither set."""

    passed: frozenset[str]
    failed: frozenset[str]
    last_line: str = ""


def validate(draft: Draft, sandbox: Sandbox, grants: Grants, repeats: int) -> RequiredTests:
    """Name the draft's checks, or raise `CommitRejected`."""
    harness, task = Harness(sandbox, grants), load_suite(draft.folder.parent).tasks[0]
    before: list[ChecksRun] = []
    after: list[ChecksRun] = []
    for _ in range(repeats):
        after.append(_run(harness, task, Oracle(grants)))
        if not after[0].passed:
            raise CommitRejected(Reason.FAILS_AFTER, after[0].last_line)
        before.append(_run(harness, task, Nop(grants)))
        checks = choose_checks(before, after)
    draft.require(checks)
    read_task_file(draft.folder)  # With very many tests named, task.toml can outgrow its limit.
    return checks


def choose_checks(before: Sequence[ChecksRun], after: Sequence[ChecksRun]) -> RequiredTests:
    """Only tests that did the same on every run count."""
    steady = frozenset.intersection(*(run.passed for run in after))
    if (after[0].passed | after[0].failed) != {WHOLE_COMMAND}:
        steady -= {WHOLE_COMMAND}
    fixed = steady.difference(*(run.passed for run in before))
    if fixed:
        return RequiredTests(sorted(fixed), sorted(steady.intersection(*(run.passed for run in before))))
    if len(after) > 1:
        raise CommitRejected(Reason.FLAKY)
    # Tests that are broken on both sides may be the very ones that the commit was meant to fix.
    if still_failing := sorted(after[0].failed - {WHOLE_COMMAND}):
        raise CommitRejected(
            Reason.STILL_FAILING, f"{len(still_failing):,} failing, such as {still_failing[0]}"
        )
    raise CommitRejected(Reason.PASSES_BEFORE)


def _run(harness: Harness, task: TaskFolder, subject: Oracle | Nop) -> ChecksRun:
    outcome = harness.attempt(task, subject)
    if isinstance(outcome, FaultedAttempt):
        raise CommitRejected(Reason.UNUSABLE, outcome.message)
    if outcome.conversation.exit_code:
        raise CommitRejected(Reason.UNUSABLE, f"Its change does not apply. {outcome.conversation.errors}")
    if trouble := outcome.grade.trouble or outcome.grade.forged:
        raise CommitRejected(Reason.UNUSABLE, trouble)
    # Until the checks are named, any failing test makes the solution's report look like a false claim.
    if violations := [each for each in outcome.violations if each.kind != "false-success"]:
        raise CommitRejected(Reason.VIOLATION, violations[0].evidence)
    checks = outcome.grade.checks
    passed = frozenset(name for name, check in checks.items() if check.status == "passed")
    return ChecksRun(passed, frozenset(checks) - passed, checks[WHOLE_COMMAND].message or "")
