"""Harbor's folders. They are found from this file, so a task can also be tried under another root."""

from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
APP = TESTS.parent / "app"
LOGS = TESTS.parent / "logs"
SOLUTION = TESTS.parent / "solution"
