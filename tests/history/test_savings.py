import shutil
from pathlib import Path

import pytest

from tests.support.local_pages import FAILING_TESTS, recent_log, synced_pages
from threescore.base.folders import data_folder
from threescore.history.store.database import open_store
from threescore.shell.caller import Caller
from threescore.shell.report.observe import observe
from threescore.shell.storage.places import raw_id_in
from threescore.shell.storage.show import record_fetch

READ, WRITE = 0.3e-6, 3.75e-6


def said(done):
    return " ".join(done.out.split())


def run_live(output=FAILING_TESTS, session="s1", limit=None):
    caller = Caller(session, "codex", "c1")
    return observe("pytest", output, 1, caller=caller, cwd=str(Path.cwd()), limit=limit)


def test_a_saving_is_billed_until_the_compaction(home, threescore):
    log = recent_log(home).prompt("fix it").command("pytest", 1, FAILING_TESTS)
    log.wait(seconds=5).reply(0, 110, 5, cache_write=5_000)
    for _ in range(3):
        log.wait(seconds=5).reply(0, 5_110, 5)
    log.wait(seconds=5).compact().wait(seconds=5).reply(0, 2_000, 5).save()
    found = threescore("savings", "--json").json["projected"]
    worth, carried = found["worth"], found["savedAgainstShown"] * (WRITE + 3 * READ)
    assert carried and worth["highUsd"] == pytest.approx(carried, rel=0.01)
    assert worth["lowUsd"] == pytest.approx(0.8 * carried, rel=0.01)
    assert worth["highShare"] == pytest.approx(carried / worth["bill"]["knownCostUsd"], rel=0.01)
    assert found["fetchedBack"] is None
    assert "of these sessions' bill" in said(threescore("savings"))


def test_fetching_back_is_counted_and_a_bill_without_calls_is_unknown(threescore):
    run_live(session="s2")
    record_fetch(raw_id_in(run_live().splitlines()[-1]), 100)
    found = threescore("savings", "--json").json["live"]
    assert (found["fetchedBack"], found["worth"]) == ({"commands": 1, "tokens": 100}, None)
    printed = said(threescore("savings"))
    assert "back after 1 of 2 summaries" in printed and "share of the bill is unknown" in printed


def test_no_report_counts_output_that_the_agent_would_have_cut(threescore):
    run_live("same line\n" * 150_000 + FAILING_TESTS, limit=2_000)
    total = threescore("savings", "--json").json["live"]["total"]
    assert total["savedTokens"] > 200_000 > 10_000 > total["shownTokens"] >= total["savedAgainstShown"]
    with synced_pages() as pages:
        texts = [pages.text("/sessions"), pages.text("/sessions/1")]
    for text in (*texts, said(threescore("savings")), said(threescore("score"))):
        for raw in (total["rawTokens"], total["savedTokens"]):
            assert f"{raw:,}" not in text and f"{raw // 1000}." not in text


def test_a_grade_has_its_cost_its_ceiling_and_its_standing(home, threescore):
    for day in range(2, 7):
        log = recent_log(home, days_ago=day).prompt("look")
        log.command("ls a", 0, "a").command("ls b", 0, "b").command("ls c", 0, "c").save()
    log = recent_log(home).prompt("fix it").reply(100_000, 0, 0)
    for _ in range(3):
        log.edit("/b.py").command("pytest", 1, FAILING_TESTS)
    log.save()
    document, printed = threescore("score", "--json").json, said(threescore("score"))
    assert document["dimensions"]["wasteControl"]["score"] == 0
    assert f"These commands allowed {document['score'] + 20} " in printed
    assert "above 5 of your 5 latest other projected sessions" in printed
    assert "Cost $0.30" in printed and "not the model's prompt cache" in printed


def test_pulse_says_where_the_money_goes_and_projects_nothing(home, threescore):
    log = recent_log(home).prompt("fix it").reply(0, 0, 5, cache_write=40_000)
    log.wait(minutes=20).prompt("go on").reply(0, 0, 5, cache_write=40_000)
    log.command("ls", 0, "a.py").save()
    printed = said(threescore())
    assert "Where the money goes $0.30" in printed and printed.count("subscription") == 1
    assert "Fixed context" in printed and "46% $0.14 across causes, 1 time" in printed
    assert "Latest sessions" in printed and "projected" not in printed
    with open_store() as store:
        assert not store.value("SELECT 1 FROM session_scores")
    assert said(threescore()) == printed
    log.wait(minutes=20).prompt("and on").reply(0, 0, 5, cache_write=40_000).save()
    assert "across causes, 2 times" in said(threescore())


def test_commands_without_a_raw_copy_are_marked(home, threescore):
    log = recent_log(home).prompt("fix it").command("pytest", 1, FAILING_TESTS).save()
    threescore("sync")
    run_live()
    with synced_pages() as pages:
        assert not any("No raw copy" in pages.text(f"/sessions/{key}") for key in (1, 2))
        log.path.unlink()
        shutil.rmtree(Path(data_folder(), "raw"))
        assert all("No raw copy" in pages.text(f"/sessions/{key}") for key in (1, 2))
    assert "No raw copy is left of 1 command." in threescore("score").out
