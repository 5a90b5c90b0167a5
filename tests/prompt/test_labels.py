"""The detectors against model-labelled prompts. Each batch was labelled before it was first scored."""

import json
from pathlib import Path

import pytest

from threescore.scoring.prompt import score_prompt

BATCHES = sorted((Path(__file__).parent / "labelled").glob("*.jsonl"))


@pytest.mark.parametrize("batch", BATCHES, ids=lambda batch: batch.stem)
def test_nearly_every_label_is_right(batch):
    labels, wrong = 0, []
    for line in batch.read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        score = score_prompt(case["prompt"], case["history"])
        found = {signal.id for signal in score.signals} | {score.kind}
        expected = dict.fromkeys(case["present"], True) | dict.fromkeys(case["absent"], False)
        expected["approval"] = case["approval"]
        labels += len(expected)
        wrong += [(case["prompt"], label) for label, there in expected.items() if (label in found) != there]
    assert len(wrong) <= labels * 0.005, wrong
