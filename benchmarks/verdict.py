"""Checks and builds a catalogue of 100 agents and 30,000 results, beside merely parsing its files."""

import json
import random
import subprocess
from pathlib import Path

from benchmarks.support import THREESCORE, report, side_by_side
from threescore.catalog.dates import timestamp
from threescore.catalog.files import encode
from threescore.catalog.publishing import publish_suite, write_suite
from threescore.catalog.records import Agent, Assessment, Checks, Result, Suite, SuiteTask
from threescore.catalog.store import create_catalog, save_agent

AGENTS, TASKS, ATTEMPTS = 100, 100, 3
TARGET_SECONDS = 15


def main(home: Path) -> None:
    root = home / "verdicts"
    fill(root, home / "suite")

    def verdict(*arguments: str) -> None:
        subprocess.run([THREESCORE, "verdict", *arguments], cwd=home, check=True, stdout=subprocess.DEVNULL)

    seconds = side_by_side(
        {
            "parse": lambda: [json.loads(path.read_bytes()) for path in root.rglob("*.json")],
            "check": lambda: verdict("check", "--strict"),
            "site": lambda: verdict("site", "--out", "site"),
            "show": lambda: verdict("show", "agent-1"),
        },
        rounds=3,
    )
    report("json.loads on every file (baseline)", f"{seconds['parse']:.2f} s")
    for command in ("check", "site", "show"):
        report(
            f"verdict {command}",
            f"{seconds[command]:.2f} s, {seconds[command] / seconds['parse']:.1f}x baseline",
        )
    both = seconds["check"] + seconds["site"]
    what = f"check then site, {AGENTS} agents, {AGENTS * TASKS * ATTEMPTS:,} results"
    report(what, f"{both:.2f} s", f"within {TARGET_SECONDS} s", both <= TARGET_SECONDS)


def fill(root: Path, suite_folder: Path) -> None:
    create_catalog(root)
    tasks = [
        SuiteTask(
            id=f"task-{number}", description="Do the job.", expected_outcome="Done.", failure_tags=["timeout"]
        )
        for number in range(TASKS)
    ]
    write_suite(suite_folder, tasks, title="Large suite")
    suite = publish_suite(root, suite_folder).suite
    dice = random.Random(1)
    ux = Assessment(axis="ux", points=3, reason="Made up.")
    for number in range(AGENTS):
        agent = Agent(name=f"Agent {number}", version="1.0", score_status="verified", assessments=[ux])
        save_agent(root, f"agent-{number}", agent)
        skill, price = dice.uniform(0.3, 1), 10 ** dice.uniform(-2, 0.5)
        for task in tasks:
            folder = root / "results" / f"agent-{number}" / suite.name / task.id
            folder.mkdir(parents=True)
            for attempt in range(1, ATTEMPTS + 1):
                (folder / f"{attempt:03}.json").write_bytes(encode(_result(dice, suite, skill, price)))


def _result(dice: random.Random, suite: Suite, skill: float, price: float) -> Result:
    passed = dice.random() < skill
    return Result(
        passed=passed,
        notes="Edited two files, ran the tests, and reported what it had changed. " * 3,
        cost_usd=price * dice.uniform(0.5, 1.5),
        seconds=dice.uniform(20, 900),
        tested_at=timestamp(),
        failure_tags=[] if passed else ["timeout"],
        revision=suite.revision,
        agent_version="1.0",
        checks=Checks(passed=8 if passed else dice.randrange(8), total=8),
        interventions=0,
        violations=[],
        id=f"{dice.getrandbits(64):x}",
    )
