"""The prompt scorer: its start-up, its pace, and that its time is linear in a prompt's size."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.support import ROOT, report, side_by_side
from threescore.scoring.prompt import score_prompt

_FIRST_SCORE = "from threescore.scoring.prompt import score_prompt; score_prompt('fix the rate limiter')"
_FILLERS = {
    "prose": "please fix the limiter and do not touch the schema. ",
    "trace": '  File "/srv/app/jobs.py", line 41, in run\n',
    "one word": "a/",
    "Chinese": "不要修改",
}


def main(home: Path) -> None:
    runs = {
        code: partial(subprocess.run, [sys.executable, "-c", code], check=True)
        for code in ("pass", _FIRST_SCORE)
    }
    seconds = side_by_side(runs, rounds=15)
    report(
        "Start, import and score a prompt", f"{seconds[_FIRST_SCORE] / seconds['pass']:.1f} × python -c pass"
    )

    lines = (ROOT / "tests/prompt/labelled/samples.jsonl").read_text(encoding="utf-8").splitlines()
    prompts = [json.loads(line)["prompt"] for line in lines]
    total = side_by_side({"all": partial(_score_all, prompts)}, rounds=9)["all"]
    report("Score a short prompt", f"{total / len(prompts) * 1e6:.0f} µs")

    for name, filler in _FILLERS.items():
        sizes = {"small": 250_000, "large": 1_000_000}
        texts = {size: filler * (length // len(filler)) for size, length in sizes.items()}
        seconds = side_by_side({size: partial(_score_all, [text]) for size, text in texts.items()}, rounds=3)
        growth = seconds["large"] / seconds["small"]
        figure = f"{seconds['large']:.2f} s, {growth:.1f} × a quarter of it"
        report(f"Score 1 MB of {name}", figure, "linear", growth < 6)


def _score_all(prompts: list[str]) -> None:
    for prompt in prompts:
        score_prompt(prompt)
