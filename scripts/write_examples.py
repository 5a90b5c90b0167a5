"""Runs the manual's `console` examples on the sample history, and rewrites what they are shown to print.

    python -m scripts.write_examples [PAGE...]

A line of `…` stands for lines left out. Each excerpt between them keeps its length, and starts at the printed
line that is most like its first. A test fails while any is stale.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

from threescore.base.times import day_of, now_ms, start_of
from threescore.history.demo.story import sample_sessions

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

_LOG_FOLDERS = {"claude-code": ".claude/projects", "codex": ".codex/sessions"}
_GAP = "…"
_BLOCK = re.compile(r"(?<=```console\n).*?(?=```)", re.DOTALL)
_EXAMPLE = re.compile(r"^\$ (.+)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
# Dates, timings and the ids of raw output differ from run to run.
_VARYING = re.compile(
    r"\d{4}-\d\d-\d\d|\b\d\d:\d\d\b|\b\d\d? (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b(?: \d{4})?"
    r"|\b\d+\.\d+ ?s\b|(?<=threescore show )\d+"
)


def make_sample_home(home: Path) -> None:
    """The logs of `threescore demo`, where their agents keep them, and a small project to run commands in."""
    for session in sample_sessions(start_of(day_of(now_ms()))):
        session.log.save(home / _LOG_FOLDERS[session.agent])
    shutil.copytree(ROOT / "tests/manual_project", home / "project")


def refreshed(page: str, home: Path) -> str:
    def rerun(example: re.Match[str]) -> str:
        command, shown = example[1], example[2].splitlines()
        printed = _printed_by(command, home)
        lines = _excerpts(printed, like=shown) if _GAP in shown else printed
        is_current = _steady(lines) == _steady(shown)
        return example[0] if is_current else "".join(f"{line}\n" for line in [f"$ {command}", *lines])

    return _BLOCK.sub(lambda block: _EXAMPLE.sub(rerun, block[0]), page)


def _printed_by(command: str, home: Path) -> list[str]:
    programs = str(Path(sys.executable).parent)
    path = os.pathsep.join([programs, os.environ["PATH"]])
    zone = {"TZ": os.environ["TZ"]} if "TZ" in os.environ else {}
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=home / "project",
        env={"HOME": str(home), "PATH": path, "LANG": "C.UTF-8", "COLUMNS": "100", **zone},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    # Beside data, stderr has only notices of progress, which depend on the machine's speed.
    text = (done.stdout or done.stderr).replace(str(home), "~").replace(programs, "~/.local/bin")
    return [line.rstrip() for line in text.strip("\n").splitlines()]


def _excerpts(printed: list[str], like: list[str]) -> list[str]:
    lines: list[str] = []
    for is_gap, group in groupby(like, key=lambda line: line == _GAP):
        excerpt = list(group)
        if not is_gap:
            likeness = [SequenceMatcher(None, excerpt[0], line).ratio() for line in printed]
            start = likeness.index(max(likeness)) if likeness else 0
            excerpt, printed = printed[start : start + len(excerpt)], printed[start + len(excerpt) :]
        lines += excerpt
    return lines


def _steady(lines: list[str]) -> list[list[str]]:
    return [_VARYING.sub("*", line).split() for line in lines]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        make_sample_home(Path(folder))
        for path in [Path(name) for name in sys.argv[1:]] or PAGES:
            path.write_text(refreshed(path.read_text("utf-8"), Path(folder)), "utf-8")
