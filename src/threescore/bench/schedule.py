"""Runs many attempts at once: retries faults, keeps to a spending cap, and stops cleanly."""

import heapq
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, Protocol

from threescore.bench.attempt import FaultedAttempt, FinishedAttempt
from threescore.bench.attempt_store import AttemptStore
from threescore.bench.sandbox import Cancelled, Sandbox
from threescore.bench.tasks import TaskFolder
from threescore.catalog.records import Fault, Result

RETRY_PAUSES = (1.0, 10.0)
# After this many faults in a row, the rest of the run would go the same way.
_FAULTS_BEFORE_STOPPING = 9
_TICK_SECONDS = 0.1

Stop = Literal["interrupt", "cap", "faults", "harbor"]


@dataclass(frozen=True)
class Planned:
    """The `number`th attempt at a task: how to make it, and where it is to be kept."""

    task: TaskFolder
    number: int
    make: Callable[[], FinishedAttempt | FaultedAttempt]
    store: AttemptStore

    @property
    def stored(self) -> Result | None:
        return self.store.find(self.task, self.number)


class Watcher(Protocol):
    def started(self, planned: Planned) -> None: ...
    def finished(self, planned: Planned, result: Result) -> None: ...
    def faulted(self, planned: Planned, fault: Fault, will_retry: bool) -> None: ...


@dataclass
class Spending:
    """An attempt of unknown cost is taken to have used its task's dollar budget, for the cap alone."""

    cap: float | None = None
    known: float = 0
    assumed: float = 0
    costliest: float = 0

    def add(self, cost: float | None, budget: float) -> None:
        self.known += cost or 0
        self.assumed += budget if cost is None else 0
        self.costliest = max(self.costliest, cost or 0)

    def has_room(self, running: Sequence[Planned]) -> bool:
        held = sum(max(self.costliest, planned.task.published.cost_budget_usd) for planned in running)
        return self.cap is None or round(self.known + self.assumed + held, 8) < self.cap


@dataclass
class Tally:
    spending: Spending = field(default_factory=Spending)
    faults: list[Fault] = field(default_factory=list)
    missing: int = 0
    stopped: Stop | None = None


def default_workers() -> int:
    return min(4, os.cpu_count() or 1)


class Schedule:
    """Results are stored from the calling thread alone, each whole, as it arrives."""

    def __init__(self, sandbox: Sandbox, watcher: Watcher, cap: float | None, workers: int) -> None:
        self._sandbox = sandbox
        self._watcher = watcher
        self._workers = workers
        self._tally = Tally(Spending(cap))
        self._faults_in_a_row = 0
        # (not before, place in the plan, tries so far)
        self._waiting: list[tuple[float, int, int]] = []
        self._running: dict[Future[FinishedAttempt | FaultedAttempt], tuple[int, int]] = {}

    def run(self, plan: Sequence[Planned]) -> Tally:
        """Make each planned attempt that its store lacks, in order."""
        # A cap is for the whole run, so resuming does not spend it again.
        for planned in plan:
            if planned.stored:
                self._tally.spending.add(planned.stored.cost_usd, planned.task.published.cost_budget_usd)
        self._waiting = [(0, place, 0) for place, each in enumerate(plan) if not each.stored]
        with on_interrupt(self._interrupt), ThreadPoolExecutor(self._workers) as pool:
            try:
                while self._running or (self._waiting and not self._tally.stopped):
                    self._start_due(plan, pool)
                    self._collect(plan)
            finally:
                if self._running:
                    self._sandbox.cancel()
        self._tally.missing = sum(not each.stored for each in plan)
        return self._tally

    def _interrupt(self) -> None:
        self._tally.stopped = "interrupt"
        self._sandbox.cancel()

    def _start_due(self, plan: Sequence[Planned], pool: ThreadPoolExecutor) -> None:
        while self._waiting and len(self._running) < self._workers and not self._tally.stopped:
            if not self._tally.spending.has_room([plan[place] for place, _ in self._running.values()]):
                if not self._running:
                    self._tally.stopped = "cap"
                return
            if self._waiting[0][0] > time.monotonic():
                return
            _, place, tries = heapq.heappop(self._waiting)
            self._watcher.started(plan[place])
            self._running[pool.submit(plan[place].make)] = (place, tries)

    def _collect(self, plan: Sequence[Planned]) -> None:
        if not self._running:
            time.sleep(_TICK_SECONDS)
        for future in wait(self._running, _TICK_SECONDS, FIRST_COMPLETED).done:
            place, tries = self._running.pop(future)
            if isinstance(future.exception(), Cancelled):
                continue
            planned, outcome = plan[place], future.result()
            if isinstance(outcome, FaultedAttempt):
                self._retry(planned, outcome, place, tries)
            else:
                result = planned.store.add(outcome, planned.number)
                self._tally.spending.add(result.cost_usd, planned.task.published.cost_budget_usd)
                self._faults_in_a_row = 0
                self._watcher.finished(planned, result)

    def _retry(self, planned: Planned, faulted: FaultedAttempt, place: int, tries: int) -> None:
        fault = planned.store.add_fault(faulted)
        self._tally.faults.append(fault)
        self._tally.spending.add(fault.cost_usd or 0, 0)
        will_retry = tries < len(RETRY_PAUSES) and not faulted.permanent
        self._watcher.faulted(planned, fault, will_retry)
        if will_retry:
            heapq.heappush(self._waiting, (time.monotonic() + RETRY_PAUSES[tries], place, tries + 1))
        self._faults_in_a_row += not faulted.permanent
        if self._faults_in_a_row >= _FAULTS_BEFORE_STOPPING:
            self._tally.stopped = self._tally.stopped or "faults"


@contextmanager
def on_interrupt(action: Callable[[], None]) -> Iterator[None]:
    """Call `action` on Ctrl-C, a hang-up or a kill, in place of raising in the middle of a write."""
    is_main = threading.current_thread() is threading.main_thread()
    wanted = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if is_main else ()
    # Under nohup a hang-up is ignored, and must stay so.
    caught = [
        number for number in wanted if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN
    ]
    before = {number: signal.signal(number, lambda *_: action()) for number in caught}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
