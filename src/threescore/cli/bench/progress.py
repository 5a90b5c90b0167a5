"""A line for each attempt as it ends, on stderr, and in a terminal a status line for those under way."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

import click
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from threescore.base.errors import ThreescoreError
from threescore.base.text import counted, one_line, printable
from threescore.bench.attempt_store import AttemptStore
from threescore.bench.costs import Pricing
from threescore.bench.runs import publish
from threescore.bench.sandbox import Sandbox
from threescore.bench.schedule import Planned, Schedule, Tally
from threescore.bench.subjects.subject import Subject
from threescore.bench.tasks import SuiteFolder
from threescore.catalog.records import Fault, Result
from threescore.cli.output import console, warn
from threescore.scoring.notation import dollars


class BenchProgress:
    def __init__(self, plan: list[Planned], arms: Mapping[AttemptStore, str]) -> None:
        """`arms` has a letter for each side of a comparison."""
        self._arms = arms
        self._total = len(plan)
        self._done = sum(bool(planned.stored) for planned in plan)
        self._width = max(len(planned.task.id) for planned in plan)
        self._running: list[Planned] = []
        self._has_explained_crash = False
        self._console = console(stderr=True)
        self._spinner = Spinner("dots")
        self._live = Live(self._spinner, console=self._console, transient=True, refresh_per_second=4)

    def __enter__(self) -> "BenchProgress":
        if self._done == self._total:
            warn(
                "Every attempt is already stored. For more, raise --repeats."
                + ("" if self._arms else " To test afresh, add --retest.")
            )
        elif self._done:
            warn(f"{self._done} of {counted(self._total, 'attempt')} already stored, and not repeated.")
        if self._console.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def started(self, planned: Planned) -> None:
        self._running.append(planned)
        self._show_running()

    def finished(self, planned: Planned, result: Result) -> None:
        self._done += 1
        cost = f"  {dollars(result.cost_usd)}" if result.cost_usd else ""
        tags = result.tags
        word, style = ("pass ", "green") if result.passed else ("fail ", "red")
        self._line(planned, Text(word, style), f"{result.seconds:6.1f} s{cost}  {', '.join(tags)}")
        if "crashed" in tags and not result.passed and not self._has_explained_crash:
            self._has_explained_crash = True
            hint = "The sandbox has only what --mount, --env and --allow-host let in."
            self._console.print(Text(f"{printable(result.notes)} {hint}", "dim"))

    def faulted(self, planned: Planned, fault: Fault, will_retry: bool) -> None:
        then = "will retry" if will_retry else "given up"
        self._line(planned, Text("fault", "yellow"), f"{then}: {one_line(fault.message, 160)}")

    def _line(self, planned: Planned, outcome: Text, detail: str) -> None:
        self._running = [other for other in self._running if other is not planned]
        self._show_running()
        count = Text(f"{self._done:>{len(str(self._total))}}/{self._total} ", "dim")
        arm = f" {self._arms[planned.store]}" if self._arms else ""
        rest = f"{arm} {planned.task.id:<{self._width}} {detail}".rstrip()
        self._console.print(Text.assemble(count, outcome, rest), soft_wrap=not self._console.is_terminal)

    def _show_running(self) -> None:
        names = ", ".join(planned.task.id for planned in self._running) or "waiting"
        self._spinner.update(text=Text(one_line(names, max(20, self._console.width - 4)), "dim"))


def warn_of_revision(suite: str) -> None:
    warn(f"{suite} has changed, so this is a new revision. Earlier scores need a retest.")


def open_store(
    root: Path, suite: SuiteFolder, subject: Subject, sandbox: Sandbox, pricing: Pricing
) -> AttemptStore:
    published = publish(root, suite, subject)
    if published.superseded:
        warn_of_revision(published.suite.name)
    return AttemptStore(root, published.suite, subject, sandbox.name, pricing)


def run_plan(
    plan: list[Planned], sandbox: Sandbox, cap: float | None, jobs: int, first: Callable[[], None]
) -> Tally:
    """`first` is called once the stores have been read, and before any attempt starts."""
    stores = list(dict.fromkeys(planned.store for planned in plan))
    with ExitStack() as stack:
        for store in stores:
            stack.enter_context(store.locked())
        first()
        letters = dict(zip(stores, "AB", strict=True)) if len(stores) > 1 else {}
        tally = Schedule(sandbox, stack.enter_context(BenchProgress(plan, letters)), cap, jobs).run(plan)
    if tally.faults:
        warn(f"{counted(len(tally.faults), 'fault')} of the provider or the set-up: kept apart, not scored.")
    return tally


def require_complete(tally: Tally) -> None:
    """Ends the command, unless every planned attempt is stored."""
    left = f"with {counted(tally.missing, 'attempt')} still to make"
    again = "run the same command again: it goes on from here."
    if not tally.missing:
        return
    if tally.stopped == "interrupt":
        warn(f"Interrupted, {left}. To resume, {again}")
        raise click.Abort
    if tally.stopped == "cap":
        spending = tally.spending
        assumed = (
            f", and {dollars(spending.assumed)} of task budgets for attempts of unknown cost"
            if spending.assumed
            else ""
        )
        cause = f"Stopped at the spending cap, {left}. Counted {dollars(spending.known)}{assumed}."
        raise ThreescoreError(cause, fix=f"Raise --max-cost and {again}")
    if tally.stopped == "harbor":
        cause = f"Harbor stopped, {left}."
    else:
        cause = f"Faults stopped the run, {left}. The last: {one_line(tally.faults[-1].message, 400)}"
    raise ThreescoreError(cause, fix=f"Put that right and {again}")
