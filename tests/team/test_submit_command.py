"""`submit`, from logs and live commands to a real server and its database."""

import hashlib
import json
import os
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.support.logs.claude_code import ClaudeLog
from tests.support.team_load import audit
from threescore.base.errors import ThreescoreError
from threescore.base.folders import data_folder, settings_file
from threescore.history.store.database import open_store
from threescore.scoring.task_boundary import GAP_MS
from threescore.team.client import transport
from threescore.team.client.ledger import open_ledger
from threescore.team.store.reports import Period, finding_kinds_of_each, pulse_of, spend_of, today
from threescore.team.store.sessions import forget_person
from threescore.team.store.tokens import add_token, revoke_tokens

EVER = Period.of("all", today())
DELETED = "Sent 0 sessions; 1 deleted from the server, which only --resend brings back.\n"


@pytest.fixture
def logs(home, threescore, tmp_path):
    """Two sessions. threescore ran a command in the first."""
    project = tmp_path / "canary-repo"
    (project / ".git").mkdir(parents=True)
    (project / ".git/HEAD").write_text("ref: refs/heads/canary-branch\n")
    made = [ClaudeLog(home, folder=str(project), branch="canary-branch") for _ in range(2)]
    for log in made:
        log.prompt("fix canary-prompt in src/canary-file.py").read("src/canary-file.py")
        log.command("cat canary-command", output="canary-output " * 99).reply(output=100_000).save()
    in_the_first = {"CLAUDE_CODE_SESSION_ID": made[0].session}
    threescore("run", "--", "echo", "canary-argument", env=in_the_first, cwd=project)
    return made


@pytest.fixture
def submitted(logs, url, ada, submit):
    return submit("--server", url, "--token", ada.token, "--share-names")


def held(member):
    return member.get("/api/v1/me").json()["sessions"]


def names(member):
    return [(one["repo"], one["branch"]) for one in member.get("/api/v1/sessions").json()]


def test_a_first_submit_says_who_you_are_and_suggests_from_logs(submitted, submit, database):
    assert submitted.out == "Sent 1 session.\n"
    assert "You are ada" in submitted.err and "1 session known only from logs" in submitted.err
    assert tuple(submit()) == ("Sent 0 sessions; 1 unchanged.\n", "")
    assert submit("--dry-run").out == ""
    assert (spend_of(database, EVER, 1).spans, finding_kinds_of_each(database)) == ([], [])


def test_a_dry_run_shows_every_byte_and_none_is_a_prompt_a_command_or_a_path(logs, url, ada, submit):
    preview = submit("--dry-run", "--from-logs", "--server", url, "--token", ada.token).out
    assert not held(ada) and not os.path.exists(settings_file())
    assert "canary" not in preview and "/" not in preview
    live, logged, findings = map(json.loads, preview.splitlines())
    assert (live["savedAgainstShown"], len(live["tasks"][0]["prompts"]), list(findings)) == (0, 1, ["kinds"])
    assert logged.keys() == {"sessionId", "agent", "startedAt", "promptRulesVersion", "tasks", "spend"}

    submit("--from-logs", "--server", url, "--token", ada.token)
    stored = ada.get("/api/v1/me/holdings").json()["sessions"].values()
    previewed = (hashlib.sha256(line.encode()).hexdigest()[:32] for line in preview.splitlines()[:2])
    assert {one["digest"] for one in stored} == set(previewed)


def test_from_logs_is_remembered_never_ranked_and_can_be_taken_back(submitted, submit, ada, database, home):
    board = ada.get("/api/v1/leaderboard?since=all").json()
    assert submit("--from-logs").out == "Sent 2 sessions.\n"
    ClaudeLog(home).prompt("add a cart").reply(output=100_000).save()
    assert submit().out == "Sent 1 session; 2 unchanged.\n"
    assert ada.get("/api/v1/leaderboard?since=all").json() == board
    assert (pulse_of(database, EVER).tasks, len(finding_kinds_of_each(database))) == (3, 1)
    assert "$4.50" in ada.get("/me?since=all").text

    assert "2 sessions known only from logs" in submit("--no-from-logs", "--repo", "another").out
    assert (held(ada), spend_of(database, EVER, 1).spans, finding_kinds_of_each(database)) == (1, [], [])
    assert audit(database, []) == (0, 0)
    assert submit("--from-logs").out == "Sent 3 sessions.\n"


def test_a_cost_that_is_a_floor_here_is_one_on_the_server(home, url, ada, submit):
    ClaudeLog(home).ask("add a cart").compact().wait(seconds=5).reply().save()
    submit("--server", url, "--token", ada.token, "--from-logs")
    assert "The total is a floor" in ada.get("/me").text


@pytest.mark.parametrize("path", ["/api/v1/me", "/api/v1/sessions?sessionId={}"])
def test_a_deleted_session_returns_only_with_resend(submitted, submit, ada, logs, path):
    ada.request("DELETE", path.format(logs[0].session))
    assert submit("--no-share-names").out.endswith(DELETED)
    logs[0].prompt("and the cart too").reply().save()
    assert (submit().out, held(ada)) == (DELETED, 0)
    for page in ("/", "/me", "/me/sessions"):
        assert "threescore submit --resend" in ada.get(page).text
    assert submit("--resend").out == "Sent 1 session.\n"
    assert submit().out == "Sent 0 sessions; 1 unchanged.\n"


def test_a_deleted_session_stays_away_when_its_open_task_closes(
    home, url, ada, submit, database, monkeypatch
):
    log = ClaudeLog(home)
    log.now = datetime.now(UTC)
    log.prompt("add a cart").reply().save()
    submit("--server", url, "--token", ada.token, "--from-logs")
    assert pulse_of(database, EVER).open_tasks == 1
    assert submit("--delete", "--yes").out == "Deleted 1 session.\n"

    later = time.time() + 2 * GAP_MS / 1000
    monkeypatch.setattr(time, "time", lambda: later)
    monkeypatch.setattr(time, "time_ns", lambda: int(later * 1e9))
    assert (submit().out, finding_kinds_of_each(database)) == (DELETED, [])
    with open_store() as store:
        assert store.column("SELECT open FROM tasks") == [0]


def test_what_was_deleted_under_the_first_release_stays_deleted(logs, url, ada, bo, submit):
    with open_ledger(url), closing(sqlite3.connect(Path(data_folder(), "submitted.sqlite3"))) as old, old:
        sent = (url, hashlib.sha256(logs[0].session.encode()).hexdigest(), "any")
        old.execute("INSERT INTO acknowledged VALUES (?, ?, ?)", sent)
    assert submit("--server", url, "--token", ada.token).out == DELETED
    assert submit("--resend").out == submit("--token", bo.token).out == "Sent 1 session.\n"


def test_names_are_removed_also_from_sessions_that_are_filtered_out_or_forgotten(
    submitted, submit, ada, threescore
):
    assert "from 1 session" in submit("--no-share-names", "--repo", "another").out
    assert names(ada) == [(None, None)]
    submit("--share-names")
    assert names(ada) == [("canary-repo", "canary-branch")]
    threescore("forget", "--all", "--yes")
    submit("--no-share-names")
    assert names(ada) == [(None, None)]


def test_the_count_is_of_what_the_server_holds_for_this_token(submitted, submit, bo, database):
    assert submit("--token", bo.token).out == "Sent 1 session.\n"
    forget_person(database, "bo")
    assert submit("--token", add_token(database, "bo")).out == "Sent 1 session.\n"


def test_a_revoked_token_fails_with_nothing_to_send(submitted, submit, database):
    revoke_tokens(database, "ada")
    with pytest.raises(ThreescoreError, match="revoked"):
        submit()


def test_a_mistyped_token_or_server_is_not_saved(submitted, submit, url, ada):
    good = Path(settings_file()).read_text()
    for mistake in (
        ["--token", "tsk_0"],
        ["--server", f"{url}/x"],
        ["--server", f"{url}/x", "--token", ada.token],
    ):
        with pytest.raises(ThreescoreError):
            submit(*mistake)
        assert Path(settings_file()).read_text() == good


def test_opting_out_is_kept_while_the_server_is_away_and_says_what_is_left(
    submitted, submit, database, monkeypatch
):
    monkeypatch.setattr(transport, "BACK_OFF_SECONDS", ())
    with database.writing() as connection:
        connection.exec_driver_sql("ALTER TABLE tokens RENAME TO away")
    with pytest.raises(ThreescoreError, match="stays there until this same command succeeds"):
        submit("--no-share-names")
    assert "share_names = false" in Path(settings_file()).read_text()
    assert "shows every session" in submit("--dry-run").err
