import json
import shutil
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from tests.support.logs.claude_code import ClaudeLog
from tests.support.places import SHARED
from tests.support.stored import EVERYTHING
from threescore.base.errors import ThreescoreError
from threescore.base.folders import settings_file
from threescore.history.reports.cost_report import cost_json, cost_report
from threescore.history.store.database import open_store
from threescore.history.store.own_prices import load_own_prices, price_of
from threescore.history.store.price_list import PriceKey
from threescore.history.sync.update import sync


def per_million(model, day="2026-11-20", **terms):
    price = price_of(PriceKey(model, day, **terms), load_own_prices())
    return price and [round(rate * 1e6, 4) for rate in price.rates]


def settings(text):
    path = Path(settings_file())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def report(by="cause"):
    with open_store() as store:
        sync(store)
        return cost_report(store, EVERYTHING, by)


@pytest.mark.parametrize(
    ("model", "terms", "input_and_output"),
    [
        ("claude-opus-4-8", {}, [5, 25]),
        ("claude-opus-4-8", {"tier": "fast"}, [10, 50]),
        ("claude-opus-4-8", {"tier": "fast", "region": "us"}, [11, 55]),
        ("claude-opus-4-8-fast", {"provider": "anthropic"}, [10, 50]),
        ("claude-opus-4.8-fast", {"provider": "github-copilot"}, [10, 50]),
        ("claude-opus-4.8-fast", {"provider": "github-copilot", "tier": "fast"}, [10, 50]),
        ("gpt-6-sol", {"tier": "priority"}, [4, 20]),
        ("gpt-6-sol", {"tier": "flex"}, [1, 5]),
        ("gpt-5.5-high-fast", {}, [12.5, 75]),
        ("gpt-5.6-sol", {"provider": "github-copilot"}, [4, 20]),
        ("gpt-5.5", {"provider": "our-proxy"}, [5, 30]),
        ("glm-4.7", {"provider": "zai"}, [0.6, 2.2]),
        ("glm-4.7", {"provider": "zai-coding-plan"}, [0.6, 2.2]),
    ],
)
def test_the_price_follows_the_provider_the_speed_and_the_region(model, terms, input_and_output):
    assert per_million(model, **terms)[::4] == input_and_output


@pytest.mark.parametrize("effort", ["-xhigh", "-minimal", ":high", " (medium)", "-thinking-high"])
def test_an_effort_is_no_other_model(effort):
    assert per_million(f"gpt-5.2-codex{effort}") == per_million("gpt-5.2-codex") is not None


def test_a_model_that_is_named_like_a_mode_keeps_its_own_price():
    assert per_million("mistral-medium") != per_million("mistral")
    assert not price_of(PriceKey("grok-4-fast", "2026-03-01"), {}).floor


@pytest.mark.parametrize("terms", [("gpt-6-sol", ""), ("claude-opus-4.8", "github-copilot")])
def test_a_lasting_cache_write_costs_twice_the_input(terms):
    uncached, _, _, lasting, _ = per_million(terms[0], provider=terms[1])
    assert lasting == 2 * uncached


def test_a_speed_with_no_price_is_a_floor(home):
    ClaudeLog(home).prompt("go").reply(100_000, 0, 0, usage={"speed": "fast"}).save()
    found = report()
    assert (found.total.price, found.rows[0].price) == ("≥ $0.30", "≥ $0.30")
    assert found.gaps.tiers == ["claude-sonnet-4-5-20250929 (fast)"]


def test_a_change_of_the_settings_prices_stored_calls_anew(home):
    ClaudeLog(home).prompt("go").reply(50_000, 50_000, 0, model="Home-Made").save()
    assert cost_json(report())["unpricedModels"] == ["Home-Made"]
    for given, dollars in (("input = 2\noutput = 8", 0.2), ('like = "claude-opus-4-8"', 0.275)):
        settings(f"[prices.models.home-made]\n{given}")
        found = report()
        assert found.total.cost_usd == pytest.approx(sum(row.cost_usd for row in found.rows)) == dollars
    settings("")
    assert report().total.price == "unknown"


def test_what_an_own_price_leaves_out_follows_the_list():
    settings('[prices.models."claude-opus-4-8"]\ninput = 4\noutput = 10')
    assert per_million("claude-opus-4-8") == [4, 0.4, 5, 8, 10]
    assert per_million("claude-opus-4-8", tier="fast") == [8, 0.8, 10, 16, 20]


@pytest.mark.parametrize(
    "given",
    [
        "input = 1",
        "input = -1\noutput = 1",
        "input = nan\noutput = 1",
        'input = "1"',
        "inptu = 1",
        'like = "x"',
    ],
)
def test_a_mistake_in_a_price_is_named(given):
    settings(f"[prices.models.mine]\n{given}")
    with pytest.raises(ThreescoreError, match="the price of 'mine'"):
        per_million("mine")


@pytest.mark.parametrize(
    "home_of_case", sorted(SHARED.glob("data/faults/*/home")), ids=lambda p: p.parent.name
)
def test_the_sample_faults_are_gone(shared, home, threescore, home_of_case):
    shutil.copytree(home_of_case, home, dirs_exist_ok=True)
    case = json.loads(home_of_case.with_name("case.json").read_text())
    answer = threescore(*case["args"]).json
    assert {path: reduce(getitem, path.split("."), answer) for path in case["expect"]} == case["expect"]
