import sys
from datetime import UTC, datetime

import pytest

from tests.support.logs.claude_code import ClaudeLog
from tests.support.stored import EVERYTHING, commands, only_session
from threescore.history.demo.outputs import test_output as printed_by
from threescore.history.reports.session_summary import program_of
from threescore.history.reports.sessions import list_sessions, session_report
from threescore.history.reports.submittable import submittable
from threescore.history.store.database import open_store
from threescore.history.sync.update import sync
from threescore.shell.caller import Caller
from threescore.shell.report.observe import observe
from threescore.shell.storage.places import raw_id_in
from threescore.shell.storage.show import record_fetch

FAILING = printed_by("pytest", "cart.py", "discount")
PASSING = printed_by("pytest", "cart.py", None)


def only_report():
    with open_store() as store:
        sync(store)
        [session] = list_sessions(store, EVERYTHING)
        return session_report(store, session)


def offered():
    with open_store() as store:
        sync(store)
        return list(submittable(store, EVERYTHING))


def test_a_logged_session_gets_a_projected_score_that_outlives_its_log(home):
    log = ClaudeLog(home).prompt("fix it").command("pytest", 1, FAILING).read("cart.py").read("cart.py")
    log.edit("cart.py").command("pytest", 0, PASSING).command("pytest", 0, PASSING).save()
    report = only_report()
    totals = report.scored.totals
    assert report.projected
    assert (totals.commands, totals.cache_lookups, totals.cache_hits, totals.waste_patterns) == (3, 3, 1, 1)
    assert totals.saved_tokens > totals.raw_tokens / 2
    assert [waste.kind for waste in report.waste] == ["reread", "rerun"]
    assert offered() == []
    log.path.unlink()
    assert only_report().scored == report.scored


def test_a_rerun_after_the_person_spoke_is_no_waste(home):
    ClaudeLog(home).prompt("test").command("pytest", 0, PASSING).prompt("again").command(
        "pytest", 0, PASSING
    ).save()
    assert only_report().waste == []


def test_repeats_of_one_waste_pattern_are_printed_once(home, threescore):
    log = ClaudeLog(home).prompt("test")
    for _ in range(4):
        log.command("pytest", 0, PASSING)
    log.save()
    printed = threescore("score", "--session", log.session).out
    assert printed.count("Run again with nothing changed") == 1
    assert "3 times" in printed


def test_a_score_follows_a_growing_log(home):
    log = ClaudeLog(home).prompt("fix it").command("pytest", 1, FAILING).save()
    assert only_report().scored.totals.commands == 1
    log.command("ls", 0, "cart.py").save()
    assert only_report().scored.totals.commands == 2


def test_the_score_is_unknown_when_the_log_went_first(home, threescore):
    log = ClaudeLog(home).prompt("fix it").command("pytest", 1, FAILING).save()
    only_session()
    log.path.unlink()
    assert only_report().scored is None
    assert "is unknown" in threescore("score", "--session", log.session, expect=1).err


@pytest.mark.parametrize("log_first", [True, False])
def test_live_records_and_the_log_are_one_session(home, tmp_path, log_first):
    log = (
        ClaudeLog(home, start=datetime.now(UTC)).prompt("fix it").command("pytest", 1, FAILING, id="toolu_1")
    )
    if log_first:
        log.save()
        only_session()
    observe("pytest", FAILING, 1, caller=Caller(log.session, "claude-code", "toolu_1"), cwd=str(tmp_path))
    assert commands(only_session()) == [("pytest", 1)]
    log.save()
    assert (commands(only_session()), len(only_session()["prompts"])) == ([("pytest", 1)], 1)
    [session] = offered()
    assert (session.scored.totals.commands, len(session.tasks), only_report().projected) == (1, 1, False)


def test_fetching_back_lowers_the_saving(tmp_path):
    answer = observe("pytest", FAILING, 1, caller=Caller("s1", "codex", "c1"), cwd=str(tmp_path))
    saved = only_report().scored.totals.saved_tokens
    record_fetch(raw_id_in(answer.splitlines()[-1]), 100)
    assert only_report().scored.totals.saved_tokens == saved - 100


def test_run_then_score_then_score_from(threescore, tmp_path):
    assert "no session to score" in threescore("score", expect=1).err
    for _ in range(3):
        threescore(
            "run", "--", sys.executable, "-c", "print('same line\\n' * 500)", env={"THREESCORE_SESSION": "s1"}
        )
    done = threescore("score", "--json")
    document = done.json
    assert (document["sessionId"], document["totals"]["totalCommands"], document["projected"]) == (
        "s1",
        3,
        False,
    )
    assert "same line" not in done.out
    (tmp_path / "s1.json").write_text(done.out)
    assert threescore("score", "--from", "s1.json", "--json").json["score"] == document["score"]
    assert "Savings rate" in threescore("score", "--session", "s").out
    assert "Latest sessions" in threescore().out


def test_savings_keep_projected_apart_from_live(home, threescore):
    ClaudeLog(home).prompt("fix it").command("pytest", 1, FAILING).command("cat a.py", 0, "x = 1\n").save()
    found = threescore("savings", "--since", "all", "--json").json
    assert (found["live"]["sessions"], found["projected"]["sessions"]) == (0, 1)
    assert [(row["name"], row["summarized"]) for row in found["projected"]["families"]] == [
        ("test", 1),
        ("files", 0),
    ]
    assert "would have saved" in threescore("savings", "--since", "all").out


@pytest.mark.parametrize(
    ("line", "program"),
    [
        ("cd web && CI=1 npm run test -- cart", "npm run test"),
        (".venv/bin/python -m pytest tests", "python -m pytest"),
        ("git diff main", "git diff"),
        ("cat notes", "cat"),
        ("timeout 60 go test ./...", "go test"),
        ("(cd web && npx vitest run) | tail", "npx vitest"),
        ("# Let's see\ngit -C web status", "git status"),
        ("for f in $(ls); do echo $f; wc -l $f; done", "wc"),
        ("sleep 5", "sleep"),
        ("", ""),
    ],
)
def test_commands_are_grouped_by_program(line, program):
    assert program_of(line) == program
