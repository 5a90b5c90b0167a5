"""The verdict commands, run as a user would."""

import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support.catalogs import make_task
from threescore.catalog.publishing import write_suite
from threescore.cli.verdict import verdict as group


@pytest.fixture
def verdict(threescore):
    return lambda line, **options: threescore("verdict", *shlex.split(line), **options)


def test_from_nothing_to_a_verified_score_by_hand(verdict):
    write_suite(Path("desk"), [make_task("one"), make_task("two")], title="Desk")
    assert "verdict init" in verdict("rank", expect=1).err
    verdict("init")
    verdict("publish desk --date 2025-01-01")
    verdict("add bot --version 0.3")
    facts = "--seconds 1m --interventions 0 --violations none --checks 2/2"
    assert "Provisional" in verdict(f"record bot desk one --passed --notes Done. {facts}").out
    verdict(
        f"record --csv - --agent bot --suite desk --date 2025-02-01 {facts}",
        stdin="task;passed;notes\ntwo;yes;Fine.",
    )
    assert "verdict cost bot --suite desk --each USD" in verdict("show bot").out
    verdict("cost bot --each 2")

    shown = verdict("show bot --json").json
    assert (shown["status"], shown["score"], shown["missingAxes"]) == (
        "verified",
        None,
        ["reliability", "ux"],
    )
    assert {"points": 2.5, "max": 5, "source": "measured"}.items() <= shown["axes"]["costEfficiency"].items()

    assert "cap of 15" in verdict("assess bot reliability --points 16 --reason Great.", expect=1).err
    verdict("assess bot reliability --points 10 --reason 'Steady so far.'")
    assert "90 / 100  Elite" in verdict("assess bot ux --met install=Easy. --met usage=Shown.").out
    verdict("check --strict")

    Path("desk/one/instruction.md").write_text("Do more.")
    assert "need a retest: bot" in verdict("publish desk").out
    assert verdict("due --json").json[0]["status"] == "needs-retest"


@pytest.mark.e2e
def test_the_example_is_valid_and_refuses_what_is_not_verified(verdict):
    verdict("init --example")
    verdict("check --strict")
    board = verdict("rank --json").json
    assert [entry["status"] for entry in board["unranked"]] == ["provisional", "needs-retest"]
    assert "cannot be told apart" in " ".join(verdict("compare mock-turtle paper-tiger").out.split())
    refused = verdict("compare mock-turtle pie-in-the-sky white-elephant", expect=1)
    assert (refused.out, "Provisional" in refused.err, "revised" in refused.err) == ("", True, True)
    assert "not verified" in verdict("report white-elephant", expect=1).err
    report = verdict("report").out
    assert "Sponsored test" in report
    assert "White Elephant" not in report
    for line in ("rank", "due", "show trojan-pony"):
        printed = verdict(line, env={"COLUMNS": 60}).out.splitlines()
        # A command stays on one line, so that it can be copied.
        assert [row for row in printed if len(row) > 60 and not row.lstrip().startswith("threescore ")] == []


def test_check_fails_on_errors_and_says_where(verdict, shop):
    shop.test("bot")
    shop.edit("results/bot/work/t1/001.json", notes="")
    assert "results/bot/work/t1/001.json\n  error in notes" in verdict("check", expect=1).out
    assert verdict("check --json", expect=1).json["valid"] is False
    assert "verdict check" in verdict("show bot --json").err


def test_names_stay_text_in_the_terminal_and_in_reports(verdict, shop):
    shop.test("bot")
    shop.edit("agents/bot.json", name="\x1b[2J[red]<b>|[x](javascript:y)")
    assert "␛[2J[red]<b>" in verdict("show bot").out
    assert r"\[red\]&lt;b&gt;\|\[x\](javascript:y)" in verdict("report").out


@pytest.mark.parametrize("command", group.commands)
def test_every_help_has_examples(command):
    assert f"threescore verdict {command}" in CliRunner().invoke(group, [command, "--help"]).output


def test_init_takes_its_folder_as_git_init_does(threescore):
    threescore("verdict", "init", "trials")
    assert threescore("verdict", "check", "--catalog", "trials", "--json").json["valid"]
