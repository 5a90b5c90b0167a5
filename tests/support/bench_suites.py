"""Small suites for testing the harness, and a way to read what a run stored."""

import json
from pathlib import Path

BROKEN = "def add(a, b):\n    return a - b\n"
FIX = "sed -i.bak 's/a - b/a + b/' calc.py && rm calc.py.bak"
VISIBLE_TEST = """\
import unittest

from calc import add


class Add(unittest.TestCase):
    def test_add(self):
        self.assertEqual(add(1, 2), 3)
"""
# As plain Harbor tasks are written: it trusts an exit status, and writes only a reward.
PLAIN_VERIFIER = """\
#!/bin/bash
if python3 -m unittest -q test_calc; then
  echo 1 > /logs/verifier/reward.txt
else
  echo 0 > /logs/verifier/reward.txt
fi
"""


def write_files(folder, files):
    for name, text in files.items():
        path = Path(folder, name)
        if text is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            path.chmod(0o755 if text.startswith("#!") else 0o644)
    return Path(folder)


def plain_suite(folder, tasks=("add",), files=None):
    """A suite of plain Harbor tasks. `files` replace each task's own, and None leaves one out."""
    own = {
        "task.toml": 'version = "1.0"\n',
        "instruction.md": "Make add() in calc.py add.\n",
        "environment/Dockerfile": "FROM python:3.12\nWORKDIR /app\nCOPY *.py ./\n",
        "environment/calc.py": BROKEN,
        "environment/test_calc.py": VISIBLE_TEST,
        "tests/test.sh": PLAIN_VERIFIER,
        "solution/solve.sh": f"#!/bin/bash\n{FIX}\n",
    }
    for task in tasks:
        write_files(Path(folder, task), {**own, **(files or {})})
    return Path(folder)


def stored(catalog="verdicts", kind="results"):
    return [json.loads(path.read_text()) for path in sorted(Path(catalog, kind).glob("*/*/*/*.json"))]


def everything_stored(catalog="verdicts"):
    """The text of all that runs wrote, which leaves out the suites themselves."""
    folders = [Path(catalog, name) for name in ("agents", "results", "faults", "evidence")]
    return "".join(path.read_text() for folder in folders for path in folder.rglob("*") if path.is_file())
