"""Recorded outputs of tools, each with the model-labelled facts that a summary must keep."""

import json
from dataclasses import dataclass
from pathlib import Path

from threescore.summaries import as_bytes, summarize
from threescore.summaries.screen import without_colour

FOLDER = Path(__file__).resolve().parents[1] / "summaries"
HINT = "threescore show 3fa9c1"


@dataclass(frozen=True)
class Sample:
    name: str
    command: str
    exit_code: int
    family: str
    must_keep: list[str]
    output: bytes

    def summary(self):
        return summarize(self.output, self.command, self.exit_code, raw_hint=HINT, read_small=True)

    def printed(self):
        text = self.summary().text
        return (self.output if text is None else as_bytes(text)).decode("utf-8", "replace")

    def lost_facts(self):
        printed = without_colour(self.printed())
        return [fact for fact in self.must_keep if fact not in printed]


def samples_in(*sets):
    return [_sample(case) for name in sets for case in sorted((FOLDER / name).glob("*/case.json"))]


def all_samples():
    return samples_in("outputs", "more_outputs")


def sample(name):
    return _sample(next(FOLDER.glob(f"*/{name}/case.json")))


def shown(output, command="./tool", exit_code=0, **options):
    """What the reader would see."""
    return summarize(output, command, exit_code, raw_hint=HINT, **options).text or output


def _sample(path):
    case = json.loads(path.read_text(encoding="utf-8"))
    output = path.with_name("output.txt").read_bytes()
    return Sample(
        path.parent.name, case["command"], case["exit_code"], case["family"], case["must_keep"], output
    )
