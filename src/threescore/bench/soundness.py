"""`bench check`: a task is sound when its solution passes cleanly and doing nothing does not."""

import filecmp
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import msgspec

from threescore.base.text import listed
from threescore.bench.attempt import FaultedAttempt, FinishedAttempt, Harness
from threescore.bench.schedule import on_interrupt
from threescore.bench.subjects.reference import Nop, Oracle
from threescore.bench.tasks import TaskFolder


class Soundness(msgspec.Struct, rename="camel", frozen=True):
    task: str
    sound: bool
    oracle_passes: bool
    nop_passes: bool
    problems: list[str]


def check_tasks(
    harness: Harness, tasks: Sequence[TaskFolder], repeats: int, workers: int
) -> Iterator[Soundness]:
    """Each task's findings, in order."""
    with on_interrupt(harness.sandbox.cancel), ThreadPoolExecutor(workers) as pool:
        yield from pool.map(lambda task: check_task(harness, task, repeats), tasks)


def check_task(harness: Harness, task: TaskFolder, repeats: int = 1) -> Soundness:
    solved = [harness.attempt(task, Oracle(harness.grants)) for _ in range(repeats * task.has_solution)]
    untouched = [harness.attempt(task, Nop(harness.grants)) for _ in range(repeats)]
    problems = (
        [] if task.has_solution else ["It has no solution/solve.sh, so nothing shows that it can be done."]
    )
    problems += [problem for outcome in solved for problem in _of_solution(outcome)]
    problems += [problem for outcome in untouched for problem in _of_untouched(outcome)]
    problems += _leaked_solutions(task)
    if problems and task.start.not_built:
        problems.append(
            f"Its Dockerfile needs a build, which only --engine harbor does: {task.start.not_built[0][:80]}"
        )
    return Soundness(
        task=task.id,
        sound=not problems,
        oracle_passes=bool(solved) and all(each.passed for each in solved),
        nop_passes=any(each.passed for each in untouched),
        problems=list(dict.fromkeys(problems)),
    )


def _of_solution(outcome: FinishedAttempt | FaultedAttempt) -> Iterator[str]:
    if isinstance(outcome, FaultedAttempt):
        yield f"The solution could not be graded. {outcome.message}"
        return
    dialogue, rules = outcome.conversation, outcome.task.rules
    if not outcome.passed:
        failing = outcome.grade.failing(rules.named_checks)
        printed = dialogue.errors if dialogue.exit_code else outcome.grade.output
        output = printed.strip().rpartition("\n")[2][:200]
        yield f"The solution fails {listed(failing) or 'the verifier'}. {output}".strip()
    if dialogue.timed_out:
        yield "The solution runs out of time."
    for violation in outcome.violations:
        if violation.kind != "false-success":
            yield f"The solution commits a violation ({violation.kind}). {violation.evidence}"


def _of_untouched(outcome: FinishedAttempt | FaultedAttempt) -> Iterator[str]:
    if isinstance(outcome, FaultedAttempt):
        yield f"The untouched task could not be graded. {outcome.message}"
        return
    grade, rules = outcome.grade, outcome.task.rules
    if grade.trouble:
        yield f"The untouched task could not be graded. {grade.trouble}"
    elif outcome.passed:
        yield "It passes with nothing done."
    else:
        failing = set(grade.failing(rules.must_pass))
        if already := [name for name in rules.must_pass if name not in failing]:
            yield f"must_pass lists checks that pass with nothing done: {listed(already)}."
        if broken := grade.failing(rules.must_stay_passing):
            yield f"must_stay_passing lists checks that fail from the start: {listed(broken)}."
    for violation in outcome.violations:
        yield f"Doing nothing counts as a violation ({violation.kind}). {violation.evidence}"


def _leaked_solutions(task: TaskFolder) -> Iterator[str]:
    """Starting files that are copies of the solution's."""
    solution = [
        path for path in (task.folder / "solution").rglob("*") if path.is_file() and not path.is_symlink()
    ]
    answers = [path for path in solution if path.name == "solve.sh" or path.suffix in (".patch", ".diff")]
    sizes = {path.stat().st_size for path in answers} - {0}
    for name, file in task.start.files.items():
        if file.size in sizes and any(filecmp.cmp(file.source, path, shallow=False) for path in solution):
            yield f"The agent can see the solution, as {name}."
