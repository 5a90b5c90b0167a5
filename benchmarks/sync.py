"""The first sync and an idle Pulse beside ccusage, and how the sync scales.

It grows the public Claude Code logs in shared/ to 1 GB and 10 GB, and keeps those in .tools/.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.support import ROOT, SHARED, THREESCORE, report, side_by_side

CCUSAGE = "ccusage@20.0.24"
_TOOLS = ROOT / ".tools"
# The grown history repeats its prompts far more than a real one, and the scorer remembers what it has read.
_REMEMBERING_NOTHING = """
import threescore.__main__, threescore.scoring.prompt.reading as reading
reading._remembered = reading._remembered.__wrapped__
threescore.__main__.main()
"""


def main(home: Path) -> None:
    if not SHARED.is_dir():
        print("Skipped: it needs the shared/ folder beside the checkout.")
        return
    os.environ.update(CLAUDE_CONFIG_DIR=str(_grown("1G")), THREESCORE_HOME=str(home / "store"))
    ccusage = [_install_ccusage(), "claude", "daily", "--json", "--offline"]
    peaks: list[float] = []

    def first_sync() -> None:
        shutil.rmtree(home / "store", ignore_errors=True)
        peaks.append(_run(THREESCORE, "sync"))

    def sync_unrepeated() -> None:
        shutil.rmtree(home / "store", ignore_errors=True)
        _run(sys.executable, "-c", _REMEMBERING_NOTHING, "sync")

    def pulse() -> None:
        _run(THREESCORE, "pulse", "--since", "all")

    actions = {"unrepeated": sync_unrepeated, "sync": first_sync, "first": pulse, "idle": pulse}
    seconds = side_by_side({"ccusage": lambda: _run(*ccusage), **actions}, 5)
    report("ccusage, 1 GB", f"{seconds['ccusage']:.2f} s")
    for name, label, target in (
        ("sync", "first sync", 2),
        ("unrepeated", "first sync if no prompt repeated", 0),
        ("first", "first pulse", 0),
        ("idle", "idle pulse", 0.3),
    ):
        ratio = seconds[name] / seconds["ccusage"]
        goal = f"at most {target}x" if target else ""
        report(f"{label}, 1 GB", f"{seconds[name]:.2f} s, {ratio:.2f}x ccusage", goal, ratio <= target)
    small_peak = max(peaks)
    report("largest process, 1 GB", f"{small_peak:.0f} MB", "at most 250 MB", small_peak <= 250)

    def sync_in_all(size: str, times: int) -> None:
        os.environ["CLAUDE_CONFIG_DIR"] = str(_grown(size))
        for _ in range(times):
            first_sync()

    # Both sides read 10 GB and last about as long, so that a machine's slow spells fall on both.
    _grown("10G")
    seconds = side_by_side(
        {"small": lambda: sync_in_all("1G", 10), "large": lambda: sync_in_all("10G", 1)}, 3
    )
    growth = 10 * seconds["large"] / seconds["small"]
    report("first sync, 10 GB", f"{growth:.1f}x the time for 1 GB", "at most 10x", growth <= 10)
    report("largest process, 10 GB", f"{peaks[-1]:.0f} MB", "about level", peaks[-1] <= 1.5 * small_peak)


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
