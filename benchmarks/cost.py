"""How much of a real bill has a cause, how soon `cost` says so, and how reports grow with forks."""

import json
import os
import subprocess
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.support import SHARED, THREESCORE, report, side_by_side
from tests.support.logs.claude_code import ClaudeLog

_FEW_FORKS, _MANY_FORKS = 20, 200


def main(home: Path) -> None:
    _forks(home)
    if not SHARED.is_dir():
        print("Real history skipped: it needs the shared/ folder beside the checkout.")
        return
    subprocess.run(["tar", "-xf", SHARED / "data/logs-real/home.tar.xz", "-C", home], check=True)
    for agent in ("claude-code", "codex"):
        _shares(agent, json.loads(_run(home, "cost", "--by", "cause", "--json", "--agent", agent)))
    took = side_by_side({by: partial(_run, home, "cost", "--by", by) for by in ("cause", "day")}, rounds=5)
    figure = f"{took['cause']:.2f} s, {took['cause'] / took['day']:.1f} times --by day"
    report("cost --by cause after a sync", figure, "under 1 s", took["cause"] < 1)


def _shares(agent: str, answer: dict[str, Any]) -> None:
    bill = answer["total"]["knownCostUsd"]
    shares = {row["name"]: row["knownCostUsd"] / bill for row in answer["rows"]}
    gap, unexplained = abs(sum(shares.values()) - 1), shares["unexplained"]
    report(f"{agent}: causes against the bill", f"{gap:.4%} off ${bill:,.2f}", "within 0.5%", gap <= 0.005)
    report(f"{agent}: unexplained", f"{unexplained:.1%}", "at most 15%", unexplained <= 0.15)
    report(f"{agent}: causes", ", ".join(f"{name} {share:.1%}" for name, share in shares.items()))
    rebuilds = (f"{one['cause']} {one['extraUsd'] / bill:.1%}" for one in answer["rebuilds"])
    report(f"{agent}: rebuilt caches", ", ".join(rebuilds))


def _forks(home: Path) -> None:
    homes = {count: home / f"{count}-forks" for count in (_FEW_FORKS, _MANY_FORKS)}
    for count, folder in homes.items():
        parent = ClaudeLog(folder)
        for number in range(100):
            parent.ask(f"fix bug {number}").command("pytest", 1, "1 failed")
        parent.save()
        for number in range(count):
            fork = ClaudeLog(folder, start=parent.now).wait(minutes=number)
            fork.records = [{**record, "sessionId": fork.session} for record in parent.records]
            fork.ask(f"try way {number}").command("pytest").save()
        _run(folder, "cost")
    # `savings` keeps its scores, so only its first run counts.
    for command in ("export", "savings"):
        runs = {str(count): partial(_run, folder, command) for count, folder in homes.items()}
        few, many = side_by_side(runs, rounds=1).values()
        figure = f"{many:.2f} s, {many / few:.1f} times {_FEW_FORKS} forks"
        report(f"{command} on {_MANY_FORKS} forks", figure, "at most 10 times", many <= 10 * few)


def _run(home: Path, *arguments: str) -> bytes:
    command = [THREESCORE, *arguments, "--since", "all"]
    return subprocess.check_output(command, env={**os.environ, "HOME": str(home)})
