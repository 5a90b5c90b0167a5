"""Runs a bundled task's verifier directly, under a temporary root in place of /."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Graded:
    code: int
    reward: str
    failing: list


@dataclass
class Trial:
    """`root` is a complete task's folder, which is used up."""

    root: Path

    def __post_init__(self):
        self.app = (self.root / "environment" / "app").rename(self.root / "app")
        self.reports = self.root / "logs" / "verifier"
        self.reports.mkdir(parents=True)
        (self.root / "logs" / "agent").mkdir()

    def solve(self):
        script = self.root / "solution" / "solve.sh"
        self.say(subprocess.run([script], cwd=self.app, check=True, capture_output=True, text=True).stdout)
        return self

    def say(self, *messages):
        (self.root / "logs" / "agent" / "messages.json").write_text(json.dumps(messages))
        return self

    def write(self, name, text):
        (self.app / name).write_text(text)
        return self

    def replace(self, name, old, new):
        text = (self.app / name).read_text()
        assert old in text
        return self.write(name, text.replace(old, new))

    def grade(self):
        done = subprocess.run(
            [self.root / "tests" / "test.sh"], cwd=self.app, capture_output=True, timeout=300
        )
        if done.returncode:
            return Graded(done.returncode, "", [])
        tests = json.loads((self.reports / "ctrf.json").read_text())["results"]["tests"]
        failing = [test["name"] for test in tests if test["status"] != "passed"]
        return Graded(0, (self.reports / "reward.txt").read_text().strip(), failing)
