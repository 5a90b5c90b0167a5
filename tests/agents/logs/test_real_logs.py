"""Logs that the real agents wrote, against figures that do not come from our readers."""

import json
import shutil
from collections import Counter

import pytest

from tests.support.stored import exported, synced, texts, tokens
from threescore.history.store.database import open_store
from threescore.history.sync.update import sync

RECORDED = ["claude-code", "codex", "gemini-cli", "opencode", "copilot-cli"]
MARK_SCRIPTS = ("claude-code", "codex", "opencode")
LOG_NO_BRANCH = ("gemini-cli", "opencode")
COUNT_COMPACTION = ("claude-code", "copilot-cli")
TOKEN_KINDS = ("input_uncached", "cache_read", "cache_write", "output")


def as_logged(agent, command):
    """Two facts of the script are nowhere in the logs, once another tool's hook has stepped in."""
    line = command.get("rewritten_to", command["command"]) if agent == "opencode" else command["command"]
    lost_its_code = agent == "gemini-cli" and "output_replaced_with" in command
    return line, None if lost_its_code else command["exit_code"]


@pytest.mark.parametrize("agent", RECORDED)
def test_recorded_sessions_match_the_script_that_made_them(agent, shared, home):
    recorded = shared / "data/logs-recorded" / agent
    shutil.copytree(recorded, home, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for folder in (home, *(path for path in home.rglob("*") if path.is_dir())):
        folder.chmod(0o700)
    assert synced().skipped() is None
    sessions = {session["id"]: session for session in exported()}
    expected = json.loads((recorded / "expected.json").read_text())["sessions"]
    assert sessions.keys() == {one["id"] for one in expected}
    for want in expected:
        got = sessions[want["id"]]
        assert texts(got) == want["prompts"]
        assert got["scripted"] == (agent in MARK_SCRIPTS and not want.get("interactive"))
        assert [path.rpartition("/")[2] for path in got["editedFiles"]] == want["edited_files"]
        for prompt, branch in zip(got["prompts"], want["branch_at_prompt"], strict=True):
            assert prompt["branch"] == branch or (agent in LOG_NO_BRANCH and prompt["branch"] is None)
        for subagent, key in ((False, "commands"), (True, "subagent_commands")):
            ran = [
                (one["command"], one["exitCode"]) for one in got["commands"] if one["subagent"] == subagent
            ]
            assert ran == [as_logged(agent, one) for one in want.get(key, [])]
        spent = Counter(want.get("tokens_with_logged_compaction", want["tokens"]))
        spent.update(want.get("subagent_tokens", {}))
        if agent in COUNT_COMPACTION:
            spent.update(want.get("title_or_compaction_tokens", {}))
        assert tokens(got) == tuple(spent[kind] for kind in TOKEN_KINDS)


@pytest.mark.parametrize(
    ("agent", "folder", "totals"),
    [
        ("claude-code", "claude", (64_597, 114_714_747, 6_370_432, 274_920)),
        ("codex", "codex", (163_821, 370_944, 0, 15_014)),
        ("gemini-cli", "gemini", (170_112, 83_407, 0, 258_629 - 170_112 - 83_407)),
        ("opencode", "opencode", (31_901, 214_656, 0, 2_354)),
        ("copilot-cli", "copilot", (35_071, 151_738, 0, 2_848)),
        ("cursor", "cursor", None),
        ("aider", "aider", None),
    ],
)
def test_public_logs_are_read_with_ccusages_totals(agent, folder, totals, shared):
    with open_store() as store:
        assert sync(store, folders={agent: [shared / "data/logs-public" / folder]}).skipped() is None
    sessions = exported()
    assert any(map(texts, sessions))
    assert totals in (None, tokens(*sessions))
