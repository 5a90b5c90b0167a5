import csv

import pytest

from tests.support.logs.claude_code import ClaudeLog
from tests.support.logs.codex import CodexLog
from tests.support.stored import EVERYTHING
from threescore.history.reports.cost import task_costs, total_cost
from threescore.history.reports.cost_groups import GROUPINGS, cost_by
from threescore.history.reports.rework import rework_cost
from threescore.history.store.database import open_store
from threescore.history.sync.update import sync


def report(query, *arguments):
    with open_store() as store:
        sync(store)
        return query(store, EVERYTHING, *arguments)


def test_each_kind_of_token_has_its_own_rate(home):
    hour = {"cache_creation": {"ephemeral_1h_input_tokens": 10_000}}
    ClaudeLog(home).prompt("go").reply(1_000, 100_000, 2_000, cache_write=30_000, usage=hour).save()
    per_million = 1_000 * 3 + 100_000 * 0.3 + 20_000 * 3.75 + 10_000 * 6 + 2_000 * 15
    assert report(total_cost).cost_usd == pytest.approx(per_million / 1e6)


def test_only_a_long_call_pays_the_long_context_rate(home):
    ClaudeLog(home).prompt("go").reply(150_000, 0, 0).reply(150_000, 0, 0).reply(250_000, 0, 0).save()
    assert report(total_cost).cost_usd == pytest.approx((300_000 * 3 + 250_000 * 6) / 1e6)


def test_an_unknown_price_is_never_zero(home):
    ClaudeLog(home).prompt("go").reply(100_000, 0, 0).reply(5, 0, 0, model="home-made").save()
    total = report(total_cost)
    assert (total.cost_usd, total.price) == (None, "≥ $0.30")
    assert [(row.name, row.price) for row in report(cost_by, "model")][1] == ("home-made", "unknown")


def test_an_unknown_count_is_never_zero(home):
    ClaudeLog(home).prompt("go").record("assistant", message={"id": "m", "content": "Done."}).save()
    total = report(total_cost)
    assert (total.tokens.input, total.tokens.complete, total.cost_usd) == (None, False, None)


@pytest.mark.parametrize("grouping", GROUPINGS)
def test_every_grouping_adds_up_to_the_total(home, grouping):
    ClaudeLog(home).reply().ask("fix it").wait(days=40).ask("and this").save()
    CodexLog(home, folder="/gone/api", branch="next").ask("fix it").save()
    rows = report(cost_by, grouping)
    total = report(total_cost)
    assert len(rows) > 1 or grouping == "file"
    assert total.tokens.total == 4 * 115
    assert sum(row.tokens.total for row in rows) == pytest.approx(4 * 115, abs=len(rows))
    assert sum(row.cost_usd for row in rows) == pytest.approx(total.cost_usd, abs=1e-5)


def test_rework_costs_only_the_tokens_of_corrections(home):
    log = ClaudeLog(home).ask("fix it")
    for _ in range(5):
        log.ask("still broken")
    log.save()
    assert report(rework_cost).tokens.total == 5 * 115


def test_text_in_csv_is_no_formula(home, threescore):
    ClaudeLog(home).ask('=HYPERLINK("http://x");@SUM(A1)').save()
    [row] = csv.DictReader(threescore("cost", "--by", "task", "--since", "all", "--csv").out.splitlines())
    assert (row["detail"], row["input"]) == ("'=HYPERLINK(\"http://x\");'@SUM(A1)", "10")


def test_a_task_has_the_cost_of_each_turn_and_its_models(home):
    log = ClaudeLog(home).prompt("fix it").reply(100_000, 0, 0)
    log.prompt("still broken").reply(100_000, 0, 0, model="claude-opus-4-8").save()
    [task] = report(lambda store, _: task_costs(store, [(1, 1), (1, 2)])).values()
    assert {turn: cost.cost_usd for turn, cost in task.turns.items()} == {1: 0.3, 2: 0.5}
    assert (task.cost_usd, task.models) == (0.8, ["claude-opus-4-8", "claude-sonnet-4-5-20250929"])
