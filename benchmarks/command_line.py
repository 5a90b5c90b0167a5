"""How many shell lines we understand, and whether tree-sitter-bash reads them as we do."""

import json
import random
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.support import SHARED, report
from tests.support.bash_grammar import our_commands, their_commands
from tests.support.shell_lines import generated_line
from threescore.base.command_line import read_line

_GENERATED = 3_000
_AWKWARD = ("a | ", "$(a)", "env ", "'a'\\\n", "cat <<E\n$(a)\nE\n", "if a; then b; fi; ")


def main(home: Path) -> None:
    numbers = random.Random(1)
    _compare("generated lines", [generated_line(numbers) for _ in range(_GENERATED)])
    growth = max(_seconds([unit * 20_000]) / _seconds([unit * 2_000]) for unit in _AWKWARD)
    report("a line ten times as long, at worst", f"{growth:.1f} times the time", "under 20", growth < 20)
    if not SHARED.is_dir():
        print("Real commands skipped: they need the shared/ folder beside the checkout.")
        return
    subprocess.run(["tar", "-xf", SHARED / "data/logs-real/home.tar.xz", "-C", home], check=True)
    rows = subprocess.check_output([sys.executable, SHARED / "tools/real-commands", home])
    lines = [json.loads(row)["command"] for row in rows.splitlines()]
    _compare("real commands", lines)
    report("real commands: time to read one", f"{_seconds(lines) / len(lines) * 1000:.2f} ms")


def _compare(name: str, lines: list[str]) -> None:
    """A line in which tree-sitter finds an error counts as a disagreement."""
    understood = [line for line in lines if read_line(line).is_understood]
    agreed = [line for line in understood if our_commands(line) == their_commands(line)]
    for what, part, whole, target in (
        ("understood", understood, lines, 0.95),
        ("agreed", agreed, understood, 0.995),
    ):
        share = len(part) / len(whole)
        figure = f"{share:.2%}, {len(part):,} of {len(whole):,}"
        report(f"{name}: {what}", figure, f"at least {target:.1%}", share >= target)


def _seconds(lines: list[str]) -> float:
    started = time.process_time()
    for line in lines:
        read_line(line)
    return time.process_time() - started
