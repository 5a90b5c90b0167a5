"""How fast each page of `threescore web` answers with 100,000 prompts stored, beside a static file."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

import httpx

from benchmarks.support import THREESCORE, report, side_by_side
from threescore.base.times import now_ms
from threescore.history.demo.log_writers import ClaudeCodeWriter
from threescore.history.demo.outputs import test_output
from threescore.history.demo.work import load_work

PROMPTS = 100_000
TARGET_MS = 200
_PROMPTS_A_SESSION = 25
_DAYS = 730
_MINUTE_MS = 60_000
_BASELINE = "/static/style.css"
_PAGES = (
    "/",
    "/?since=all",
    "/?by=model",
    "/?since=all&repo=repo-3&branch=topic-2",
    "/tasks",
    "/tasks?since=all&order=lowest&page=1000",
    "/tasks?since=all&kind=loops&order=longest",
    "/tasks?since=all&q=the&order=highest",
    "/tasks?since=all&q=zeppelin",
    "/tasks?since=all&q=größe",
    "/tasks/2000/1",
    "/sessions",
    "/sessions?since=all&page=100",
    "/sessions/2000",
    "/sessions/2000/commands/1",
    "/workbench?session=2000&task=1&turn=1",
    "/scoring",
)


def main(home: Path) -> None:
    write_logs(home / ".claude/projects/sample")
    subprocess.run([THREESCORE, "sync"], check=True, stdout=subprocess.DEVNULL)
    measure()


def measure() -> None:
    with _served() as client:
        first = side_by_side({page: _visit(client, page) for page in _PAGES}, 1)
        later = side_by_side({page: _visit(client, page) for page in (_BASELINE, *_PAGES)}, 7)
    for page in _PAGES:
        usual, ratio = later[page] * 1000, later[page] / later[_BASELINE]
        figure = f"{usual:.0f} ms, {ratio:.0f}x a file; first {first[page] * 1000:.0f} ms"
        report(page, figure, f"at most {TARGET_MS} ms", usual <= TARGET_MS)


def write_logs(folder: Path) -> None:
    """Two years in 12 repositories. One prompt in ten has a paste, and a task has about three prompts."""
    work, chance = load_work(), Random(1)
    jobs = [job for project in work.projects for job in project.jobs]
    asks = [
        *work.retries,
        *(ask for job in jobs for ask in (job.vague, job.located, job.sharp, *job.details)),
    ]
    output = test_output("pytest", "src/cart.py", "rounding")
    for number in range(PROMPTS // _PROMPTS_A_SESSION):
        start = now_ms() - chance.randrange(1440, _DAYS * 1440) * _MINUTE_MS
        place = (f"/sample/repo-{chance.randrange(12)}", f"topic-{chance.randrange(30)}")
        log = ClaudeCodeWriter(f"session-{number}", *place, work.projects[0].model, start)
        for turn in range(_PROMPTS_A_SESSION):
            log.now += chance.choice((2, 3, 45)) * _MINUTE_MS
            log.prompt(chance.choice(asks) + (f"\n{output[-1500:]}" if chance.random() < 0.1 else ""))
            log.respond(2_000, 30_000, 500)
            if turn % 5 == 0:
                log.command("pytest -v", 1, output, 5)
        log.save(folder)


def _visit(client: httpx.Client, page: str):
    address = httpx.URL(page).copy_merge_params(client.params)
    return lambda: client.get(address.path, params=address.params).raise_for_status()


@contextmanager
def _served() -> Iterator[httpx.Client]:
    started = time.perf_counter()
    with subprocess.Popen(
        [THREESCORE, "web"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            address = httpx.URL(server.stdout.readline().strip())
            report("first start", f"{time.perf_counter() - started:.1f} s")
            with httpx.Client(
                base_url=address.copy_with(query=None), params=address.params, timeout=60
            ) as client:
                yield client
        finally:
            server.terminate()
