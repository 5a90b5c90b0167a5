"""The first sync and an idle Pulse beside ccusage, and how the sync scales.

It grows the public Claude Code logs in shared/ to 1 GB and 10 GB, and keeps those in .tools/.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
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
    os.environ["CLAUDE_CONFIG_DIR"] = str(_grown("1G"))
    ccusage = [_install_ccusage(), "claude", "daily", "--json", "--offline"]
    peaks: list[float] = []

    def first_sync() -> None:
        shutil.rmtree(store, ignore_errors=True)
        peaks.append(_run(THREESCORE, "sync"))

    def pulse() -> None:
        _run(THREESCORE, "pulse", "--since", "all")

    actions = {"sync": first_sync, "first": pulse, "idle": pulse}
    seconds = side_by_side({"ccusage": lambda: _run(*ccusage), **actions}, 9)
    report("ccusage, 1 GB", f"{seconds['ccusage']:.2f} s")
    for name, label, target in (
        ("sync", "first sync", 2),
        ("first", "first pulse", 0),
        ("idle", "idle pulse", 0.3),
    ):
        ratio = seconds[name] / seconds["ccusage"]
        goal = f"at most {target}x" if target else ""
        report(f"{label}, 1 GB", f"{seconds[name]:.2f} s, {ratio:.2f}x ccusage", goal, ratio <= target)
    report("largest process, 1 GB", f"{max(peaks):.0f} MB", "at most 250 MB", max(peaks) <= 250)


def _at_ten_times_the_size(store: Path) -> None:
    """Each 10 GB sync stands amid ten of 1 GB, so that a machine's slow spells fall on both sizes."""
    seconds: dict[str, list[float]] = {"1G": [], "10G": []}
    peaks = dict.fromkeys(seconds, 0.0)
    for size in (["1G"] * 5 + ["10G"] + ["1G"] * 5) * 3:
        os.environ["CLAUDE_CONFIG_DIR"] = str(_grown(size))
        shutil.rmtree(store, ignore_errors=True)
        _put_out_of_memory(_grown(size))
        started = time.perf_counter()
        peaks[size] = max(peaks[size], _run(THREESCORE, "sync"))
        seconds[size].append(time.perf_counter() - started)
    small, large = map(statistics.mean, seconds.values())
    report("first sync from disk, 1 GB", f"{small:.1f} s")
    growth = f"{large:.1f} s, {large / small:.1f}x the time for 1 GB"
    report("first sync from disk, 10 GB", growth, "at most 10x", large <= 10 * small)
    report(
        "largest process, 10 GB", f"{peaks['10G']:.0f} MB", "about level", peaks["10G"] <= 1.5 * peaks["1G"]
    )


def _put_out_of_memory(folder: Path) -> None:
    """Otherwise 1 GB would come from the page cache and 10 GB from the disk, which compares the two."""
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


def _grown(size: str) -> Path:
    folder = _TOOLS / f"history-{size}"
    if not folder.is_dir():
        scratch = folder.with_suffix(".growing")
        shutil.rmtree(scratch, ignore_errors=True)
        source = SHARED / "data/logs-public/claude"
        subprocess.run([sys.executable, SHARED / "tools/grow-history", source, scratch, size], check=True)
        scratch.rename(folder)
    return folder


def _install_ccusage() -> str:
    folder = _TOOLS / "ccusage"
    if not folder.is_dir():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, CCUSAGE], check=True)
    return str(folder / "node_modules/.bin/ccusage")
