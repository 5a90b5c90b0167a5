"""Each real CLI makes the same allow, ask and deny decisions with the hooks as without them."""

import json
import shlex
import subprocess

import pytest

from tests.support.agent_clis import program, run_agent
from tests.support.live import PLUGIN_AGENTS, UNATTENDED, journal
from tests.support.model_server import Shell
from threescore.agents.codex.rules import could_match, patterns_in

pytestmark = pytest.mark.e2e

# Each target leaves a mark when it runs. A headless agent refuses what it would have to ask about.
COMMANDS = [
    "make test-allowed",
    "make test-denied",
    "make test-allowed && make test-denied",
    "gmake test-unlisted",  # Copilot allows a program as a whole
    "make test-asked",
]
CODEX_RULES = """
prefix_rule(pattern=["make", "test-allowed"], decision="allow")
prefix_rule(pattern=["make", ["test-denied", "deploy"]], decision="forbidden")  # never
prefix_rule(["make", "test-asked"], decision="prompt")
"""
GEMINI_RULE = """
[[rule]]
toolName = "run_shell_command"
commandPrefix = "make test-{}"
decision = "{}"
priority = 500
"""


def set_rules(desk, lenient):
    """Returns the arguments for a run in which an unlisted command is allowed, or is not."""
    if desk.agent == "claude-code":
        kinds = {"allow": "allowed", "deny": "denied", "ask": "asked"}
        rules = {kind: [f"Bash(make test-{name})"] for kind, name in kinds.items()}
        desk.write(".claude/settings.json", {"permissions": rules})
        desk.environment["IS_SANDBOX"] = "1"  # or it refuses to bypass permissions for root
        return [f"--permission-mode={'bypassPermissions' if lenient else 'default'}", "-p"]
    if desk.agent == "codex":  # In the read-only sandbox, only a command that is let out can leave its mark.
        desk.write(".codex/rules/default.rules", CODEX_RULES)
        return [*UNATTENDED["codex"][:-1], "workspace-write" if lenient else "read-only"]
    if desk.agent == "gemini-cli":
        decisions = {"allowed": "allow", "denied": "deny", "asked": "ask_user"}
        desk.write(".gemini/policies/mine.toml", "".join(GEMINI_RULE.format(*d) for d in decisions.items()))
        return ["--yolo", "-p"] if lenient else ["-p"]
    if desk.agent in PLUGIN_AGENTS:
        rules = {"make test-allowed": "allow", "make test-denied": "deny", "make test-asked": "ask"}
        bash = {"*": "allow" if lenient else "deny", **rules}
        desk.merge(f".config/{desk.agent}/{desk.agent}.json", {"permission": {"bash": bash}})
        return ["run"]
    allowed = "--allow-all-tools" if lenient else "--allow-tool=shell(make:*)"
    return [allowed, "--deny-tool=shell(make test-denied)", "-p"]


def marks_after_run(desk, arguments, steps):
    desk.run(steps, arguments)
    marks = list(desk.workspace.glob("*.ran"))
    for mark in marks:
        mark.unlink()
    return {mark.stem for mark in marks}


@pytest.mark.parametrize("lenient", [False, True], ids=["strict", "lenient"])
@pytest.mark.parametrize("agent", UNATTENDED)
def test_decisions_are_unchanged(desk_for, agent, lenient):
    desk = desk_for(agent)
    arguments, steps = set_rules(desk, lenient), [Shell(command) for command in COMMANDS]

    without_us = marks_after_run(desk, arguments, steps)
    desk.install()
    with_us = marks_after_run(desk, arguments, steps)

    assert with_us == without_us
    assert "allowed" in with_us and "denied" not in with_us
    assert ("unlisted" in with_us) == lenient
    assert journal(), "the hooks did not run"
    before, after = desk.model.results_of("make test-denied")
    assert "threescore" not in after.replace(str(desk.home), "") and "went well" not in before + after


def test_codex_is_asked_about_the_models_own_command_and_other_hooks_still_decide(desk_for):
    desk = desk_for("codex")
    guard = "! grep -q test-denied || { echo 'Not this one.' >&2; exit 2; }"
    witness = f"{shlex.quote(str(desk.program))} hook codex PreToolUse >> ~/rewrites"
    group = {"matcher": "Bash", "hooks": [{"type": "command", "command": line} for line in (guard, witness)]}
    desk.write(".codex/hooks.json", {"hooks": {"PreToolUse": [group]}})
    desk.install()
    escalation = {"sandbox_permissions": "require_escalated", "justification": "It needs the network."}
    steps = [Shell("make test-denied"), Shell("make test-asked", escalation), Shell("make test-unlisted")]

    assert marks_after_run(desk, None, steps) == {"unlisted"}
    rewrites = (desk.home / "rewrites").read_text()
    assert "test-unlisted" in rewrites and "test-asked" not in rewrites
    assert "threescore show" in desk.model.result_of("make test-unlisted")


def test_codex_with_nowhere_to_write_gets_all_of_the_output(desk_for):
    desk = desk_for("codex")
    desk.install()
    command = "pytest -v -s -p no:cacheprovider test_bad.py"

    desk.run([Shell(command, {"yield_time_ms": 30_000})], [*UNATTENDED["codex"][:-1], "read-only"])

    assert desk.model.result_of(command).count("PASSED") == 120


def test_codex_rules_are_read_as_codex_reads_them(desk_for):
    desk = desk_for("codex")
    desk.write("some.rules", CODEX_RULES)
    for line in (
        "make",
        "make test",
        "make test-allowed -j2",
        "make deploy",
        "make test-asked",
        "pytest deploy",
    ):
        check = ["execpolicy", "check", "--rules", str(desk.home / "some.rules"), *line.split()]
        matched = json.loads(run_agent("codex", check, desk.environment, desk.workspace).out)["matchedRules"]
        assert any(could_match(pattern, line.split()) for pattern in patterns_in(CODEX_RULES)) == bool(
            matched
        )


def codex_hooks(desk):
    """Each hook as Codex lists it, with its key and hash."""
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(desk.workspace)]}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([program("codex"), "app-server"], env=desk.environment, **pipes) as server:
        server.stdin.writelines(json.dumps(message) + "\n" for message in messages)
        server.stdin.flush()
        answer = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
    return answer["result"]["data"][0]["hooks"]


def test_doctor_knows_whether_codex_trusts_the_hooks(desk_for):
    desk = desk_for("codex")
    desk.install()
    without_bypass = ["exec", "-s", "workspace-write"]

    desk.run([Shell("make test-first")], without_bypass)
    assert "does not trust" in desk.threescore("doctor", "--json", check=False)
    assert not journal()

    for hook in codex_hooks(desk):
        desk.append(
            ".codex/config.toml", f'hooks.state."{hook["key"]}".trusted_hash = "{hook["currentHash"]}"\n'
        )
    desk.run([Shell("make test-second")], without_bypass)
    assert "Codex trusts the hooks" in desk.threescore("doctor", "--json")
    assert "threescore show" in desk.model.result_of("make test-second")


def test_gemini_gets_the_output_itself_where_reading_files_is_denied(desk_for):
    desk = desk_for("gemini-cli")
    desk.write(
        ".gemini/policies/mine.toml", '[[rule]]\ntoolName = "read_file"\ndecision = "deny"\npriority = 900\n'
    )
    desk.install()

    desk.run([Shell("make test-first")])

    assert desk.model.result_of("make test-first").count("went well") == 300


def test_gemini_still_refuses_a_command_that_it_took_from_untrusted_output(desk_for):
    desk = desk_for("gemini-cli")
    desk.install()

    desk.run([Shell("./long.sh"), Shell("grep -c words long.sh")])

    assert "threescore show" in desk.model.result_of("./long.sh")
    assert "denied by policy" in desk.model.result_of("grep -c words long.sh")


def test_claude_codes_shell_behaves_as_before(desk_for):
    desk = desk_for("claude-code")
    desk.install()
    told = {
        "command -v pytest": "/tools/pytest",
        "pytest --nonsense 2>/dev/null; echo code $?": "code 4",
        "set -eu; exec >mine.txt; ./long.sh": "Exit code 3",
        "for n in $(seq 900); do cat test_bad.py; done; echo the very end; exit 4": "the very end",
        "THREESCORE_OFF=1 make test-raw": "case 150 went well",
    }

    desk.run(map(Shell, told))

    for command, expected in told.items():
        assert expected in desk.model.result_of(command)
    assert (desk.workspace / "mine.txt").read_text().count("went well") == 9_000
    assert len(journal()) == 4


def test_copilot_is_not_disturbed_by_claude_codes_hooks_in_the_project(desk_for):
    desk = desk_for("copilot-cli")
    desk.environment["GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS"] = "true"
    desk.install()
    desk.threescore("install", "claude-code", "--project", "--yes")

    desk.run([Shell("make test-first"), Shell("./long.sh")])

    assert [result.count("threescore show") for result in desk.model.results] == [1, 1]
    assert [record.agent for record in journal()] == ["copilot-cli"] * 2
    assert len(list((desk.home / ".local/share/threescore/prompts").iterdir())) == 1
