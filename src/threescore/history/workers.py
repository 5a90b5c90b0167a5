"""Spreads large jobs over the machine's cores."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from threescore.base.errors import ThreescoreError

Job = TypeVar("Job")
Result = TypeVar("Result")

# One process writes all results, and cannot keep up with more.
_MOST_WORKERS = 8
# Enough to keep them busy while that one waits for the disk.
_JOBS_AHEAD_PER_WORKER = 12


def run_in_order(work: Callable[[Job], Result], jobs: Iterable[Job], *, parallel: bool) -> Iterator[Result]:
    """`map`, with only a few jobs under way at a time so that memory stays level."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not parallel or cores == 1:
        return map(work, jobs)
    return _in_processes(work, jobs, min(cores, _MOST_WORKERS))


def _in_processes(work: Callable[[Job], Result], jobs: Iterable[Job], workers: int) -> Iterator[Result]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=_become_worker)
    under_way: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            under_way.append(pool.submit(work, job))
            if len(under_way) >= workers * _JOBS_AHEAD_PER_WORKER:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    except BrokenExecutor as error:
        raise ThreescoreError(
            "A worker was killed, perhaps for lack of memory.",
            fix="Run the command again: it goes on from here.",
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def in_batches(items: Iterable[Job], weigh: Callable[[Job], int], limit: int) -> Iterator[list[Job]]:
    batch: list[Job] = []
    weight = 0
    for item in items:
        batch.append(item)
        weight += weigh(item)
        if weight >= limit:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
