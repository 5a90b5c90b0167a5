"""What the benchmarks share: a scratch home, side-by-side timing and one way to report."""

import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
THREESCORE = str(Path(sys.executable).with_name("threescore"))
RELEASE = "e94b527"
_INHERITED = ("PATH", "PYENV_ROOT", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS")


@contextmanager
def scratch_home() -> Iterator[Path]:
    """An empty home and a clean environment, so that no benchmark sees the user's own agents."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ.update({name: before[name] for name in _INHERITED if name in before})
        os.environ.update(HOME=home, LANG="C.UTF-8")
        try:
            yield Path(home)
        finally:
            os.environ.clear()
            os.environ.update(before)


def released_program(folder: Path) -> str:
    """The released `threescore`, started by the same script and interpreter as today's."""
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "src"])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    swap = f"sys.path[sys.path.index({str(ROOT / 'src')!r})] = {str(folder / 'src')!r}\n"
    program = folder / "threescore"
    program.write_text(Path(THREESCORE).read_text().replace("from threescore", f"{swap}from threescore"))
    program.chmod(0o755)
    return str(program)


def report_start_up(what: str, seconds: Mapping[str, float], limit: int | None) -> None:
    """`seconds` has the times of `python -c pass`, of today's code and of the release."""
    now, released = (seconds[name] / seconds["python"] for name in ("now", "release"))
    figure = f"{seconds['now'] * 1000:.1f} ms, {now:.2f} times; release {released:.2f}"
    report(what, figure, f"at most {limit} times" if limit else "", not limit or now <= limit)


def side_by_side(actions: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Median seconds of each action. They take turns, so that a busy moment slows all alike."""
    samples: dict[str, list[float]] = {name: [] for name in actions}
    for _ in range(rounds):
        for name, action in actions.items():
            started = time.perf_counter()
            action()
            samples[name].append(time.perf_counter() - started)
    return {name: statistics.median(seconds) for name, seconds in samples.items()}


def report(what: str, figure: str, target: str = "", met: bool = True) -> None:
    verdict = f"{'met' if met else 'MISSED'}: {target}" if target else ""
    print(f"{what:<48} {figure:<36} {verdict}".rstrip(), flush=True)
