import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.places import ROOT
from threescore.agents import agents_with
from threescore.agents.live.setup.agent import setup_of
from threescore.agents.live.setup.changes import apply_change, backups_folder, plan_change
from threescore.agents.live.setup.jsonc import Document
from threescore.agents.live.setup.launcher import InstallRequest, program_in
from threescore.base.errors import ThreescoreError

PROGRAM = '/opt/it\'s "a" $PLACE/threescore'
THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "audit --threescore"}]}
FULL = {"model": "é", "hooks": {"PostToolUse": [THEIRS], "Stop": []}, "permissions": {"allow": ["Read"]}}
SAVED_AS = {
    "two spaces": json.dumps(FULL, indent=2) + "\n",
    "tabs, no last newline": json.dumps(FULL, indent="\t", ensure_ascii=False),
    "one line": json.dumps(FULL, separators=(",", ":")),
    "Notepad": "\ufeff" + json.dumps(FULL, indent=4).replace("\n", "\r\n"),
    "comments": '// mine\n{\n  "url": "//a/*b", /* why */\n  "hooks": {\n    // none yet\n  } // last\n}\n',
    "empty object": "{}",
    "empty holders": '{\n  "hooks": {},\n  "permissions": {\n    "allow": []\n  }\n}\n',
    "the rule already": '{\n  "permissions": {\n    "allow": ["Bash(threescore show:*)"]\n  }\n}\n',
}


@pytest.fixture(autouse=True)
def _no_agents_on_path(monkeypatch, home):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))


def change(agent="claude-code", *, install=True, program=PROGRAM, project=None):
    return plan_change(setup_of(agent).target(InstallRequest(agent, program, project, True)), install=install)


def save(home, text, name=".claude/settings.json"):
    path = home / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def files_outside_our_folder(root):
    return {path for path in root.rglob("*") if ".local" not in path.parts}


@pytest.mark.parametrize("agent", ["claude-code", "codex", "gemini-cli"])
@pytest.mark.parametrize(
    "text", [*SAVED_AS.values(), "", "// only this"], ids=[*SAVED_AS, "empty", "comment"]
)
def test_install_only_inserts_and_uninstall_restores_every_byte(home, agent, text):
    path = save(home, text, change(agent).target.path)

    backup = apply_change(change(agent))

    characters = iter(path.read_bytes().decode())
    assert all(character in characters for character in text)
    assert ("\r\n" in text) == (
        b"\n" in path.read_bytes() and b"\n" not in path.read_bytes().replace(b"\r\n", b"")
    )
    assert backup.read_bytes() == text.encode() and stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert not change(agent).is_needed
    apply_change(change(agent, program="/moved/threescore"))
    assert change(agent).target.programs(path.read_text()) == {"/moved/threescore"}
    apply_change(change(agent, install=False))
    assert path.read_bytes() == text.encode()


@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_uninstall_keeps_what_was_edited_in_between(home, text):
    path = save(home, text)
    apply_change(change())
    save(home, path.read_bytes() + b"\n// added later\n")

    apply_change(change(install=False))

    assert path.read_bytes().decode() == text + "\n// added later\n"


def test_uninstall_needs_no_receipt_and_leaves_a_hook_that_joined_our_group(home):
    path = save(home, "{}")
    apply_change(change())
    settings = json.loads(path.read_text())
    settings["hooks"]["PostToolUse"][0]["hooks"] += THEIRS["hooks"]
    save(home, json.dumps(settings))
    shutil.rmtree(backups_folder())

    apply_change(change(install=False))

    assert json.loads(path.read_text()) == {"hooks": {"PostToolUse": [THEIRS]}}


@pytest.mark.parametrize("in_project", [False, True])
@pytest.mark.parametrize("agent", agents_with("hooks"))
def test_files_and_folders_that_we_made_are_removed(home, tmp_path, agent, in_project):
    project = tmp_path if in_project else None
    apply_change(change(agent, project=project))
    assert files_outside_our_folder(project or home)
    assert not change(agent, project=project).is_needed

    apply_change(change(agent, install=False, project=project))

    assert not files_outside_our_folder(home) and not files_outside_our_folder(tmp_path)


def test_a_link_and_the_mode_survive(home):
    real = save(home, "{}\n", "dotfiles/claude.json")
    real.chmod(0o664)
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").symlink_to(real)

    for install in (True, False):
        apply_change(change(install=install))
        assert (home / ".claude/settings.json").is_symlink()
        assert ("threescore" in real.read_text()) == install
        assert stat.S_IMODE(real.stat().st_mode) == 0o664


@pytest.mark.parametrize("in_project", [False, True])
def test_the_users_status_line_is_neither_replaced_nor_hidden(home, tmp_path, in_project):
    own = {"type": "command", "command": "mine; threescore hook claude-code statusLine 2>/dev/null || true"}
    save(home, json.dumps({"statusLine": own}))
    installed = Document(change(project=tmp_path if in_project else None).new)
    assert installed.get(("statusLine",)) == (None if in_project else own)


@pytest.mark.parametrize(
    "content",
    [b'{"a": ', b"[]", b'{"hooks": []}', b'{"hooks": {"Stop": {}}}', "{}".encode("utf-16"), b" " * 5_000_001],
    ids=lambda content: repr(content[:12]),
)
def test_a_file_that_we_cannot_edit_is_refused(home, content):
    save(home, content)
    with pytest.raises(ThreescoreError, match=r"Cannot use .*settings\.json"):
        change()


def test_a_strangers_file_with_our_name_is_kept(home):
    save(home, "export const Mine = 1\n", ".config/opencode/plugins/threescore.js")
    with pytest.raises(ThreescoreError, match="did not write it"):
        change("opencode")
    assert not change("opencode", install=False).is_needed


def test_a_file_that_changed_while_we_asked_is_not_overwritten(home):
    planned = change()
    path = save(home, '{"new": 1}')
    with pytest.raises(ThreescoreError, match="changed by something else"):
        apply_change(planned)
    assert path.read_text() == '{"new": 1}'


def test_the_first_receipt_format_still_opens_and_a_newer_one_is_refused(home):
    path = save(home, "{}")
    apply_change(change())
    (receipt,) = backups_folder().glob("*/receipt.json")
    frozen = (ROOT / "tests/hooks/samples/receipt-v1.json").read_text()

    receipt.write_text(frozen)
    assert json.loads(change(install=False).new) == {"hooks": {}}
    receipt.write_text(frozen.replace('"version":1', '"version":2'))
    with pytest.raises(ThreescoreError, match="newer"):
        change(install=False)
    assert "threescore" in path.read_text()


def test_the_command_line_succeeds_in_silence_once_the_program_is_gone():
    line = InstallRequest("codex", PROGRAM).command("PreToolUse")
    finished = subprocess.run(["/bin/sh", "-c", line], capture_output=True)
    assert (finished.returncode, finished.stdout, finished.stderr) == (0, b"", b"")
    assert program_in(line) == PROGRAM


def test_install_finds_agents_asks_first_and_offers_the_rule_apart(threescore, home):
    path = save(home, '{"env": {"API_KEY": "abcd1234efgh"}}')

    assert "hooks.PostToolUse (Bash)" in threescore("install", stdin="", expect=1).out
    assert "abcd1234efgh" not in threescore("install", "--dry-run").out
    assert "threescore" not in path.read_text()
    threescore("install", stdin="y\nn\n")
    assert set(json.loads(path.read_text())) == {"env", "hooks", "statusLine"}
    threescore("install", "--yes")
    assert json.loads(path.read_text())["permissions"] == {"allow": ["Bash(threescore show:*)"]}
    assert not (home / ".codex").exists()
    threescore("uninstall", "--yes")
    assert path.read_text() == '{"env": {"API_KEY": "abcd1234efgh"}}'


def test_one_broken_file_does_not_hold_up_the_other_agents(threescore, home):
    broken = save(home, '{\n  "a": nope\n}')

    finished = threescore("install", "claude-code", "codex", "--yes", expect=1)

    assert "line 2" in finished.err and broken.read_text() == '{\n  "a": nope\n}'
    assert "/hooks" in finished.out and (home / ".codex/hooks.json").exists()


def test_an_agents_own_variable_moves_its_settings(monkeypatch, home):
    for variable in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME", "COPILOT_HOME"):
        monkeypatch.setenv(variable, os.fspath(home / "moved"))
    assert all(change(agent).target.path.is_relative_to(home / "moved") for agent in agents_with("hooks"))


def test_a_hard_link_stays_one(home):
    path, twin = home / ".claude/settings.json", home / "dotfile.json"
    path.parent.mkdir()
    twin.write_text("{}")
    os.link(twin, path)
    apply_change(change())
    assert path.samefile(twin) and "hook claude-code" in twin.read_text()
    apply_change(change(install=False))
    assert path.samefile(twin) and twin.read_text() == "{}"


@pytest.mark.parametrize("name", [".claude", ".claude/settings.json"])
def test_a_dangling_link_is_named(home, name):
    (home / name).parent.mkdir(exist_ok=True)
    (home / name).symlink_to("/gone/dotfiles/claude")
    with pytest.raises(ThreescoreError, match=f"{name} is a link to /gone/dotfiles/claude"):
        change()
