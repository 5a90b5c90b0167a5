"""The notes on spend have no version, since they can be measured again. The samples are never edited."""

import json
from pathlib import Path

import pytest

from threescore.agents.live.spend.gauges import BudgetGauge, SessionGauge


@pytest.mark.parametrize(("kind", "name"), [(SessionGauge, "session"), (BudgetGauge, "budget")])
def test_a_note_from_before_an_upgrade_keeps_its_figures(kind, name):
    stored = json.loads(Path(__file__).with_name("samples").joinpath(f"{name}-gauge.json").read_text())
    assert stored.items() <= kind.from_json(stored).to_json().items()
