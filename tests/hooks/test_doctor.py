import json
import sys
from pathlib import Path

import pytest

from threescore.agents import agents_with
from threescore.agents.live.setup.agent import setup_of
from threescore.agents.live.setup.changes import apply_change, plan_change
from threescore.agents.live.setup.diagnosis import check_agents, check_ourselves
from threescore.agents.live.setup.launcher import InstallRequest, find_program


@pytest.fixture(autouse=True)
def _no_agents_on_path(monkeypatch, home):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")


def install(agent, program=None, project=None):
    target = setup_of(agent).target(
        InstallRequest(agent, program or find_program(), project, allow_show=True)
    )
    apply_change(plan_change(target, install=True))
    return target.path


def problems(findings):
    return [f"{finding.message} {finding.fix}" for finding in findings if finding.status == "problem"]


def test_each_installed_hook_is_run_and_only_codexs_trust_is_wanting(home):
    for agent in agents_with("hooks"):
        install(agent)

    found = check_agents()

    assert all(
        any("answers a sample" in finding.message for finding in found[a]) for a in agents_with("hooks")
    )
    (problem,) = problems(finding for findings in found.values() for finding in findings)
    assert "does not trust" in problem and "/hooks" in problem
    assert not (home / ".local/share/threescore/journal").exists()


def test_a_program_that_is_gone():
    install("opencode", "/gone/threescore")
    (problem,) = problems(check_agents()["opencode"])
    assert "/gone/threescore, which is gone" in problem and "threescore install opencode" in problem


@pytest.mark.parametrize(
    ("agent", "edit", "expected"),
    [
        ("claude-code", lambda settings: settings["hooks"].pop("Stop"), "incomplete"),
        ("claude-code", lambda settings: settings.update(disableAllHooks=True), "Remove disableAllHooks"),
        (
            "gemini-cli",
            lambda settings: settings.update(hooksConfig={"enabled": False}),
            "turns all hooks off",
        ),
    ],
)
def test_settings_that_break_a_link(agent, edit, expected):
    path = install(agent)
    settings = json.loads(path.read_text())
    edit(settings)
    path.write_text(json.dumps(settings))
    (problem,) = problems(check_agents()[agent])
    assert expected in problem


@pytest.mark.parametrize(
    ("agent", "start"), [("claude-code", "// a\n"), ("codex", "// a\n"), ("codex", "\ufeff")]
)
def test_a_file_that_we_can_edit_but_the_agent_skips(agent, start):
    path = install(agent)
    path.write_text(start + path.read_text())
    assert f"skips {path}" in problems(check_agents()[agent])[0]


def test_hooks_are_optional(home):
    (home / ".gemini").mkdir()
    (note,) = check_agents()["gemini-cli"]
    assert note.status == "note" and "threescore install gemini-cli" in note.fix


@pytest.mark.parametrize(
    ("agent", "edit"),
    [
        ("codex", lambda hooks: hooks.pop("SessionStart")),
        ("copilot-cli", lambda hooks: hooks["postToolUse"][0].pop("matcher")),
    ],
)
def test_hooks_from_an_earlier_version_still_pass(agent, edit):
    path = install(agent)
    settings = json.loads(path.read_text())
    edit(settings["hooks"])
    path.write_text(json.dumps(settings, indent=2) + "\n")
    said = " ".join(finding.message for finding in check_agents()[agent])
    assert "has newer ones" in said and "answers a sample" in said and "out of date" not in said


def test_another_copy_whose_python_is_gone(home):
    (home / "threescore").write_text("#!/gone/python\n")
    (home / "threescore").chmod(0o755)
    install("opencode", str(home / "threescore"))
    assert "/gone/python is gone" in problems(check_agents()["opencode"])[0]


@pytest.mark.parametrize(
    ("rules", "is_trusted"),
    [
        ({}, False),
        ({".": "TRUST_FOLDER"}, True),
        ({"child": "TRUST_PARENT"}, True),
        ({"..": "TRUST_FOLDER", ".": "DO_NOT_TRUST"}, False),
    ],
)
def test_gemini_runs_hooks_only_in_a_folder_that_it_trusts(home, monkeypatch, rules, is_trusted):
    monkeypatch.delenv("GEMINI_CLI_TRUST_WORKSPACE")
    install("gemini-cli")
    trusted = {str(Path(name).resolve()): level for name, level in rules.items()}
    (home / ".gemini/trustedFolders.json").write_text(json.dumps(trusted))
    assert ("does not trust" not in str(problems(check_agents()["gemini-cli"]))) == is_trusted


@pytest.mark.parametrize(
    ("agent", "file", "text"),
    [
        ("copilot-cli", ".copilot/config.json", '{"trustedFolders": ["HERE"]}'),
        ("codex", ".codex/config.toml", 'projects."HERE".trust_level = "trusted"'),
    ],
)
def test_a_projects_hooks_need_its_folder_to_be_trusted(home, agent, file, text):
    install(agent, project=Path.cwd())
    assert "skips the hooks there" in str(problems(check_agents()[agent]))
    (home / file).parent.mkdir(exist_ok=True)
    (home / file).write_text(text.replace("HERE", str(Path.cwd())))
    assert "skips the hooks there" not in str(problems(check_agents()[agent]))


@pytest.mark.parametrize(
    ("agent", "file", "text", "expected"),
    [
        ("claude-code", "managed-settings.json", '{"allowManagedHooksOnly": true}', "runs no hook"),
        ("claude-code", "managed-settings.d/a.json", '{"disableAllHooks": true}', "runs no hook"),
        ("codex", "requirements.toml", "allow_managed_hooks_only = true", "runs no hook"),
        ("gemini-cli", "moved.json", '{"hooksConfig": {"enabled": false}}', "turns all hooks off"),
        ("gemini-cli", "moved.json", '{"tools": {"exclude": ["read_file"]}}', "may restrict read_file"),
    ],
)
def test_an_administrators_settings(home, monkeypatch, agent, file, text, expected):
    system = home / "system"
    monkeypatch.setattr("threescore.agents.claude_code.install._MANAGED_FOLDERS", [system])
    monkeypatch.setattr("threescore.agents.codex.policy._SYSTEM_FOLDER", str(system))
    monkeypatch.setenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH", str(system / "moved.json"))
    install(agent)
    (system / file).parent.mkdir(parents=True)
    (system / file).write_text(text)
    assert any(expected in one.message and file in one.message for one in check_agents()[agent])


def test_our_own_links(monkeypatch, home):
    (home / "a file").touch()
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "a file"))
    monkeypatch.setenv("THREESCORE_OFF", "1")
    unwritable, off = problems(check_ourselves())
    assert "Cannot write" in unwritable and "unset THREESCORE_OFF" in off


def test_the_command_reports_on_logs_and_exits_by_its_findings(threescore, home):
    log = home / ".claude/projects/-shop/s1.jsonl"
    log.parent.mkdir(parents=True)
    log.write_text('{"type": "from-the-future", "sessionId": "s1"}\n')

    assert "no agent has our hooks" in threescore("doctor", env={"COLUMNS": 200}).out
    install("claude-code")
    printed = threescore("doctor", env={"COLUMNS": 200}).out
    assert "from-the-future (1)" in printed and "No problems found." in printed
