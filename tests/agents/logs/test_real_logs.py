"""Logs that the real agents wrote, against figures that do not come from our readers."""

import json
import shutil
from collections import Counter

import pytest

from tests.support.stored import exported, synced, texts, tokens

RECORDED = ["claude-code", "codex"]
TOKEN_KINDS = ("input_uncached", "cache_read", "cache_write", "output")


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
        assert got["scripted"] != want.get("interactive", False)
        assert [path.rpartition("/")[2] for path in got["editedFiles"]] == want["edited_files"]
        for prompt, branch in zip(got["prompts"], want["branch_at_prompt"], strict=True):
            assert prompt["branch"] == branch
        for subagent, key in ((False, "commands"), (True, "subagent_commands")):
            ran = [
                (one["command"], one["exitCode"]) for one in got["commands"] if one["subagent"] == subagent
            ]
            assert ran == [(one["command"], one["exit_code"]) for one in want.get(key, [])]
        spent = Counter(want.get("tokens_with_logged_compaction", want["tokens"]))
        spent.update(want.get("subagent_tokens", {}))
        assert tokens(got) == tuple(spent[kind] for kind in TOKEN_KINDS)


@pytest.mark.parametrize(
    ("variable", "folder", "totals"),
    [
        ("CLAUDE_CONFIG_DIR", "claude", (64_597, 114_714_747, 6_370_432, 274_920)),
        ("CODEX_HOME", "codex", (163_821, 370_944, 0, 15_014)),
    ],
)
def test_public_totals_equal_ccusages(variable, folder, totals, shared, monkeypatch):
    monkeypatch.setenv(variable, str(shared / "data/logs-public" / folder))
    assert tokens(*exported()) == totals
