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


def install(agent, program=None):
    target = setup_of(agent).target(InstallRequest(agent, program or find_program(), allow_show=True))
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


def test_an_agent_without_hooks_is_a_problem_only_while_none_has_them(home):
    (home / ".gemini").mkdir()
    assert "threescore install gemini-cli" in problems(check_agents()["gemini-cli"])[0]
    install("opencode")
    assert not problems(check_agents()["gemini-cli"])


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

    assert threescore("doctor", "--json", expect=1).json["problems"] == 1
    install("claude-code")
    printed = threescore("doctor", env={"COLUMNS": 200}).out
    assert "from-the-future (1)" in printed and "No problems found." in printed
