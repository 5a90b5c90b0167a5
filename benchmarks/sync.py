"""The first sync and a repeat Pulse on the real logs in shared/, beside ccusage, and how the sync scales.

The logs are unpacked into .tools/. For growth alone, Claude Code's are copied under new ids to ten times
their size: the prompts then repeat, so those runs say nothing of speed.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.support import ROOT, SHARED, THREESCORE, report, side_by_side

CCUSAGE = "ccusage@20.0.24"
_TOOLS = ROOT / ".tools"


def main(home: Path) -> None:
    if not SHARED.is_dir():
        print("Skipped: it needs the shared/ folder beside the checkout.")
        return
    os.environ["THREESCORE_HOME"] = str(home / "store")
    _beside_ccusage(home / "store")
    _at_ten_times_the_size(home / "store")


def _beside_ccusage(store: Path) -> None:
    logs = _real_logs()
    os.environ.update(CLAUDE_CONFIG_DIR=str(logs / ".claude"), CODEX_HOME=str(logs / ".codex"))
    ccusage = [_install_ccusage(), "daily", "--json", "--offline"]
    peaks: dict[str, list[float]] = {"ccusage": [], "sync": []}

    def first_sync() -> None:
        shutil.rmtree(store, ignore_errors=True)
        peaks["sync"].append(_run(THREESCORE, "sync"))

    def pulse() -> None:
        _run(THREESCORE, "pulse", "--since", "all")

    actions = {"sync": first_sync, "first": pulse, "repeat": pulse}
    seconds = side_by_side({"ccusage": lambda: peaks["ccusage"].append(_run(*ccusage)), **actions}, 9)
    report(f"ccusage, {_megabytes(logs)} MB of real logs", f"{seconds['ccusage']:.2f} s")
    for name, label, target in (
        ("sync", "first sync", 2),
        ("first", "first pulse", 0),
        ("repeat", "repeat pulse", 0.3),
    ):
        ratio = seconds[name] / seconds["ccusage"]
        goal = f"at most {target}x" if target else ""
        report(label, f"{seconds[name]:.2f} s, {ratio:.2f}x ccusage", goal, ratio <= target)
    ours, theirs = max(peaks["sync"]), max(peaks["ccusage"])
    report("largest process", f"{ours:.0f} MB; ccusage {theirs:.0f} MB", "at most 250 MB", ours <= 250)
    del os.environ["CODEX_HOME"]


def _at_ten_times_the_size(store: Path) -> None:
    """The large sync stands amid small ones, so that a machine's slow spells fall on both sizes."""
    small = _real_logs() / ".claude"
    large = _grown(small, 10 * _megabytes(small))
    seconds: dict[Path, list[float]] = {small: [], large: []}
    peaks = dict.fromkeys(seconds, 0.0)
    for logs in [small, small, large, small, small] * 2:
        os.environ["CLAUDE_CONFIG_DIR"] = str(logs)
        shutil.rmtree(store, ignore_errors=True)
        _put_out_of_memory(logs)
        started = time.perf_counter()
        peaks[logs] = max(peaks[logs], _run(THREESCORE, "sync"))
        seconds[logs].append(time.perf_counter() - started)
    before, after = map(statistics.mean, seconds.values())
    report(f"first sync from disk, {_megabytes(small)} MB", f"{before:.1f} s, {peaks[small]:.0f} MB")
    growth = f"{after:.1f} s, {after / before:.1f}x the time"
    report(f"first sync from disk, {_megabytes(large)} MB", growth, "at most 10x", after <= 10 * before)
    level = peaks[large] <= 1.5 * peaks[small]
    report("largest process, at ten times the size", f"{peaks[large]:.0f} MB", "about level", level)


def _megabytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*.jsonl")) // 1_000_000


def _put_out_of_memory(folder: Path) -> None:
    """Otherwise the small history would come from the page cache, and the large one from the disk."""
    os.sync()
    for path in folder.rglob("*.jsonl") if hasattr(os, "posix_fadvise") else ():
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _run(*command: str) -> float:
    """Returns the megabytes of the command's largest process, workers included."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command[0]} failed.")
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def _real_logs() -> Path:
    def unpack(folder: Path) -> None:
        folder.mkdir(parents=True)
        subprocess.run(["tar", "-xJf", SHARED / "data/logs-real/home.tar.xz", "-C", folder], check=True)

    return _made_once("logs-real", unpack)


def _grown(source: Path, megabytes: int) -> Path:
    grow = [sys.executable, str(SHARED / "tools/grow-history"), str(source)]
    return _made_once(
        "logs-grown", lambda folder: subprocess.run([*grow, folder, f"{megabytes}M"], check=True)
    )


def _made_once(name: str, make: Callable[[Path], object]) -> Path:
    folder, unfinished = _TOOLS / name, _TOOLS / f"{name}.unfinished"
    if not folder.is_dir():
        shutil.rmtree(unfinished, ignore_errors=True)
        make(unfinished)
        unfinished.rename(folder)
    return folder


def _install_ccusage() -> str:
    folder = _TOOLS / "ccusage"
    if not folder.is_dir():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, CCUSAGE], check=True)
    return str(folder / "node_modules/.bin/ccusage")
