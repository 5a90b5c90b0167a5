import json
import shlex
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.hook_payloads import sample
from threescore.agents.codex.rules import patterns_in
from threescore.base.command_line.plain import plain_commands

READ_ALL = {"path": {"type": "special", "value": {"kind": "root"}}, "access": "read"}


@pytest.fixture
def wrapped(hook, tmp_path):
    """What `threescore` is given in place of a command, or None if the command is left alone."""

    def call(command, policy="on-request", entries=(READ_ALL,), then=""):
        context = {"approval_policy": policy, "permission_profile": {"file_system": {"entries": entries}}}
        log = tmp_path / "rollout.jsonl"
        if policy:
            row = json.dumps({"type": "turn_context", "payload": context}, separators=(",", ":"))
            log.write_text(f"{row}\n{then}")
        changes = {"cwd": str(tmp_path), "transcript_path": str(log), "tool_input": {"command": command}}
        printed = hook("codex", "PreToolUse", sample("codex", "PreToolUse", **changes))
        return (
            shlex.split(json.loads(printed)["hookSpecificOutput"]["updatedInput"]["command"])[1:]
            if printed
            else None
        )

    return call


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize(
    "line",
    [
        "pytest -k 'a or b'",
        "uv run mypy",
        "python -m pytest",
        "git diff",
        "rg 'a|b' src",
        r'grep -R "a\|b" .',
    ],
)
def test_a_plain_command_of_a_known_family_is_wrapped(wrapped, line):
    assert wrapped(line) == ["run", "--", *shlex.split(line)]


@pytest.mark.parametrize("line", ["cd app && npm test", "pytest 2>&1 | tail -40", "ruff check .; mypy"])
def test_a_chain_or_pipeline_of_them_is_wrapped_whole(wrapped, line):
    assert wrapped(line) == ["run", "--", "bash", "-c", line]


@pytest.mark.parametrize(
    "line",
    [
        *("rm -rf build", "pytest && rm -rf build", "git push", "git -c a=b status", "find . -delete"),
        *(
            "sudo pytest",
            "env pytest",
            "bash -c pytest",
            "A=1 pytest",
            "pytest > out",
            "pytest $(ls)",
            "pytest &",
        ),
        *(
            "pytest\nrm x",
            "pytest *.py",
            "cat a.py",
            "npm run dev",
            "threescore run -- pytest",
            "pytest |",
            "",
        ),
    ],
)
def test_anything_else_is_left_alone(wrapped, line):
    assert wrapped(line) is None


@pytest.mark.parametrize(
    ("rule", "is_wrapped"),
    [
        ('prefix_rule(pattern=["npm", "test"], decision="allow")', False),
        ('prefix_rule(pattern=[["yarn", "/usr/bin/npm"]], decision="forbidden")', False),
        ('prefix_rule(pattern=["tail"], decision="prompt")', False),
        ('prefix_rule(pattern=["threescore"], decision="allow")', False),
        ('prefix_rule(pattern=["/bin/zsh", "-lc"], decision="prompt")', False),
        ('prefix_rule(pattern=["bash", "-lc", "npm test 2>&1 | tail"], decision="allow")', False),
        ('prefix_rule(pattern=["n" + "pm"])', False),
        ('for name in ["npm"]:\n    prefix_rule(pattern=[name])', False),
        ("prefix_rule(", False),
        ('prefix_rule(pattern=["npm", "publish"], decision="forbidden", match=["npm publish"])', True),
        ('prefix_rule(pattern=["bash", "-lc", "curl x > y"], decision="allow")', True),
    ],
)
@pytest.mark.parametrize("scope", ["user", "project"])
def test_a_rule_that_could_apply_before_or_after_stops_the_rewrite(
    wrapped, home, tmp_path, scope, rule, is_wrapped
):
    write((home if scope == "user" else tmp_path) / ".codex/rules/default.rules", rule)
    assert bool(wrapped("npm test 2>&1 | tail")) == is_wrapped


def test_a_hook_that_answers_permission_requests_stops_it(wrapped, home):
    write(home / ".codex/hooks.json", '{"hooks": {"PermissionRequest": []}}')
    assert wrapped("pytest") is None


def test_the_turns_settings_can_stop_it(wrapped):
    assert wrapped("pytest", policy=None) and not wrapped("git status", policy=None)
    assert not wrapped("pytest", policy="untrusted")
    assert not wrapped("pytest", entries=[READ_ALL, {"path": "/home/dev/.local", "access": "deny"}])
    assert not wrapped("pytest", entries=[])
    escalation = '{"arguments":"sandbox_permissions"}\n'
    assert not wrapped("pytest", then=escalation)
    assert wrapped("pytest", then=escalation + '{"type":"function_call_output"}\n')


def test_show_is_given_its_full_path(wrapped):
    assert wrapped("threescore show 123456789 --grep 'a b'") == ["show", "123456789", "--grep", "a b"]


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from(["w", "w a", " ", "'", '"', "&&", "&", ";", "'x;y'", "\\", "#", "$"]), max_size=7
    )
)
def test_a_line_is_split_as_the_shell_splits_it(pieces):
    commands = plain_commands(line := "".join(pieces))
    if commands and all(argv[0] == "w" for argv in commands):
        printed = subprocess.check_output(
            ["bash", "-c", f"w() {{ printf '<%s>' w \"$@\"; echo; }}; {line}"], text=True
        )
        assert printed.splitlines() == ["".join(f"<{word}>" for word in argv) for argv in commands]


@settings(max_examples=80)
@given(st.lists(st.sampled_from(["prefix_rule(", "pattern=", "[", "]", ")", '"a"', ",", "\n", "\0", "x"])))
def test_any_rules_text_is_read_or_refused(pieces):
    with suppress(ValueError):
        assert all(isinstance(words, list) for pattern in patterns_in("".join(pieces)) for words in pattern)


def test_a_read_is_wrapped_only_if_it_may_repeat_one_and_does_nothing_else(wrapped):
    items = [
        {"name": "exec_command", "call_id": "1", "arguments": '{"cmd": "cat src/a.py"}'},
        {"call_id": "1", "output": "Output:\nimport os"},
        {"name": "exec_command", "call_id": "2", "arguments": "{}"},
    ]
    log = "".join(json.dumps({"type": "response_item", "payload": item}) + "\n" for item in items)
    for line in ("sed -n '1,80p;90,$p' src/a.py", "head -50 src/a.py", "nl -ba b.py | sed -n 1,9p"):
        assert wrapped(line, then=log)
        assert not wrapped(line, then=log, policy="untrusted")
    for line in ("cat b.py", "tail -f a.py", "sed -n '1w p' a.py", "sed -n 1p -i a.py", "sed -n '1e p' a.py"):
        assert not wrapped(line, then=log)


def test_the_note_for_run_holds_no_command(wrapped, home):
    assert wrapped("pytest --db-password hunter2plum")
    [note] = (home / ".local/share/threescore/hook-notes").iterdir()
    assert "hunter2plum" not in note.read_text()
