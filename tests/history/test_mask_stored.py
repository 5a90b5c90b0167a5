"""What an older version stored unmasked is masked on upgrade."""

from pathlib import Path
from unittest.mock import patch

import pytest

from tests.history.test_forget import stored_bytes
from tests.support.logs.claude_code import ClaudeLog
from tests.support.shell import commands, pytest_output
from tests.support.stored import EVERYTHING, exported, texts
from threescore.agents.live.turns import LiveSession, prompt_submitted
from threescore.history.reports.sessions import list_sessions, session_report
from threescore.history.store.database import open_store
from threescore.history.sync.update import catch_up, sync
from threescore.shell.caller import Caller
from threescore.shell.report.observe import observe
from threescore.shell.storage.places import find_raw

SECRET = "DB_PASS=hunter2plum"


@pytest.mark.parametrize("update", [sync, catch_up])
def test_no_byte_of_a_secret_is_left_and_nothing_else_is_lost(home, update):
    log = ClaudeLog(home).ask(f"connect with {SECRET} please").command(f"{SECRET} psql")
    log.call("Bash", {"command": f"{SECRET} sleep 9"}).save()
    caller = Caller("s1", "codex")
    with patch("threescore.base.redaction._names_with_values", return_value=[]), open_store() as store:
        observe(f"{SECRET} pytest", pytest_output(f"test_login[{SECRET}]"), 1, caller=caller, cwd=".")
        prompt_submitted(caller, f"use {SECRET}", ".", LiveSession(log=""))
        sync(store)
        for session in list_sessions(store, EVERYTHING):
            session_report(store, session)
        store.db.execute("DELETE FROM meta WHERE name = 'masked_with'")
    Path(find_raw(commands()[0].raw_id)).unlink()  # Raw output is kept byte for byte.
    assert b"hunter2" in stored_bytes()

    with open_store() as store:
        update(store)
        assert b"hunter2" not in stored_bytes()
        with patch("threescore.history.sync.update.mask_stored", side_effect=AssertionError("twice")):
            update(store)
    logged, live = exported()
    assert texts(logged) == ["connect with DB_PASS=[redacted] please"]
    assert (len(logged["commands"]), len(live["commands"])) == (2, 1)
    assert [record.command for record in commands()] == ["DB_PASS=[redacted] pytest"]
