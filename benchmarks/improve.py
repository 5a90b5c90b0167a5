"""What `improve` finds in real history, how soon, and what its top finding adds to a repeat Pulse."""

import json
import os
import subprocess
from functools import partial
from pathlib import Path

from benchmarks.support import SHARED, THREESCORE, report, side_by_side


def main(home: Path) -> None:
    if not SHARED.is_dir():
        print("Skipped: it needs the shared/ folder beside the checkout.")
        return
    subprocess.run(["tar", "-xf", SHARED / "data/logs-real/home.tar.xz", "-C", home], check=True)
    found = json.loads(_run(home, "improve", "--json"))
    for one in [{"title": "All together", **found}, *found["findings"]]:
        if saving := one["savingUsd"]:
            report(one["title"], f"${saving['low']:.2f} to ${saving['high']:.2f}")
    report("Standing rules", str(sum(one["kind"] == "standing-rule" for one in found["findings"])))
    commands = {"improve": ("improve",), "pulse": ("pulse",), "cost": ("cost", "--by", "cause")}
    took = side_by_side({name: partial(_run, home, *words) for name, words in commands.items()}, rounds=3)
    for name in ("improve", "pulse"):
        report(
            f"{name} after a sync",
            f"{took[name]:.2f} s, {took[name] / took['cost']:.1f} times cost --by cause",
        )


def _run(home: Path, *arguments: str) -> bytes:
    command = [THREESCORE, *arguments, "--since", "all"]
    return subprocess.check_output(command, env={**os.environ, "HOME": str(home)})
