import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.hook_payloads import (
    LONG_PASS,
    PROMPT_EVENTS,
    SAMPLES,
    TOOL_EVENTS,
    prompt_payload,
    tool_payload,
)
from tests.support.live import journal
from threescore.agents import load_part
from threescore.agents.live.dispatch import failure_file

MALFORMED = [b"", b"nope", b"[]", b"null", b"{}", b'{"a":', b"\xff\xfe\x00", b"[" * 100_000]


def event_of(path):
    name = path.stem.removeprefix("event.")
    return next(
        (e for e in load_part(path.parent.name, "hooks").EVENTS if f"{name}.".startswith(f"{e}.")), name
    )


@pytest.mark.parametrize("agent", TOOL_EVENTS)
def test_malformed_input_gets_no_answer(hook, agent):
    for event in [*load_part(agent, "hooks").EVENTS, "AnEventFromTheFuture"]:
        for content in MALFORMED:
            assert hook(agent, event, content, may_give_up=True) == "" or event == "statusLine"
    assert not journal()


@settings(max_examples=80)
@given(st.sampled_from(sorted(SAMPLES.glob("*/*.json"))), st.data())
def test_a_field_of_any_other_type_still_exits_0_with_json_or_nothing(hook, path, data):
    payload = json.loads(path.read_text())
    payload[data.draw(st.sampled_from(sorted(payload)))] = data.draw(
        st.sampled_from([None, 7, "\ud800\0", [], {}])
    )
    printed = hook(path.parent.name, event_of(path), payload, may_give_up=True)
    assert not printed or path.stem == "statusLine" or isinstance(json.loads(printed), dict)


def test_every_recorded_payload_is_understood(hook, shared):
    paths = sorted((shared / "data" / "hook-payloads").glob("*/*.json"))
    for path in paths:
        hook(path.parent.name, event_of(path), path.read_bytes())
    assert {record.agent for record in journal()} == set(TOOL_EVENTS)


@pytest.mark.parametrize("arguments", [[], ["codex"], ["nobody", "Stop"], ["codex", "--bad", "x"]])
def test_wrong_usage_exits_0_too(threescore, arguments):
    assert threescore("hook", *arguments).out == ""


@pytest.mark.parametrize("agent", TOOL_EVENTS)
def test_one_variable_turns_everything_off(hook, monkeypatch, home, tmp_path, agent):
    monkeypatch.setenv("THREESCORE_OFF", "1")
    assert hook(agent, TOOL_EVENTS[agent], tool_payload(agent, "pytest -v", LONG_PASS, tmp_path)) == ""
    assert hook(agent, PROMPT_EVENTS[agent], prompt_payload(agent, "fix it", tmp_path)) == ""
    assert not list(home.iterdir())


@pytest.mark.parametrize("agent", TOOL_EVENTS)
def test_on_a_full_disk_the_output_is_left_alone(tmp_path, agent):
    finished = subprocess.run(
        [
            "sh",
            "-c",
            'ulimit -f 0; exec "$0" -B -m threescore hook "$@"',
            sys.executable,
            agent,
            TOOL_EVENTS[agent],
        ],
        input=json.dumps(tool_payload(agent, "pytest -v", LONG_PASS, tmp_path)).encode(),
        capture_output=True,
    )
    assert (finished.returncode, finished.stdout) == (0, b"")


def test_a_closed_stdout_is_no_failure(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    payload = json.dumps(prompt_payload("codex", "fix it", tmp_path)).encode()
    command = [sys.executable, "-m", "threescore", "hook", "codex", "UserPromptSubmit"]
    assert subprocess.run(command, input=payload, stdout=writer, stderr=writer).returncode == 0
    os.close(writer)


def test_a_failure_is_noted_for_doctor_without_the_prompt(hook, monkeypatch, tmp_path):
    monkeypatch.setattr("threescore.scoring.prompt.score_prompt", lambda text, earlier: int(text))
    hook("codex", "UserPromptSubmit", prompt_payload("codex", "my private plan", tmp_path), may_give_up=True)
    with open(failure_file()) as file:
        noted = file.read()
    assert "ValueError" in noted and "private" not in noted


@pytest.mark.parametrize("agent", TOOL_EVENTS)
def test_a_short_command_loads_nothing_slow(tmp_path, agent):
    code = "import sys, threescore.agents.live.dispatch as d; d.handle(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code, agent, TOOL_EVENTS[agent]],
        input=json.dumps(tool_payload(agent, "git status", "clean\n", tmp_path)),
        capture_output=True,
        text=True,
    ).stdout.split()
    assert len(journal()) == 1
    assert not {"re", "json", "typing", "pathlib", "subprocess", "dataclasses", "click"} & set(loaded)
    needless = {"turns", "intent", "fingerprints", "claims", "tidy"}
    assert not needless & {name.rpartition(".")[2] for name in loaded}
