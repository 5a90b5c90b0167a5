import json
import os
import shutil
import stat
import time

import pytest

from tests.support.hook_payloads import (
    LONG_PASS,
    PROMPT_EVENTS,
    SAMPLES,
    prompt_payload,
    sample,
    tool_payload,
)
from threescore.agents.live.task_state import forget_tasks

WEAK, OTHER_WEAK = "fix the rate limiter", "add a dark mode"
STRONG = "src/mw/rate_limit.go, token bucket, 100 rps burst 20, tests must pass"


@pytest.fixture
def ask(hook, tmp_path):
    return lambda text, cwd=tmp_path: hook(
        "claude-code", "UserPromptSubmit", prompt_payload("claude-code", text, cwd)
    )


@pytest.fixture
def states(home):
    return lambda: list(home.glob(".local/share/threescore/prompts/*"))


def make_idle(path, minutes):
    os.utime(path, (time.time() - minutes * 60,) * 2)


def set_advice(home, when):
    (home / ".config/threescore").mkdir(parents=True)
    (home / ".config/threescore/settings.toml").write_text(f'advice.when = "{when}"')


@pytest.mark.parametrize("agent", PROMPT_EVENTS)
def test_advice_is_one_line_in_the_field_that_only_the_user_sees(hook, tmp_path, agent):
    answer = json.loads(hook(agent, PROMPT_EVENTS[agent], prompt_payload(agent, WEAK, tmp_path)))
    fields = {"opencode": ["toast"], "copilot-cli": ["type", "message"]}.get(agent, ["systemMessage"])
    assert list(answer) == fields
    assert answer[fields[-1]].startswith("threescore: Risk (22). ") and "\n" not in answer[fields[-1]]


def test_only_a_first_ask_and_a_blind_retry_are_spoken_to(ask):
    assert ask(WEAK)
    assert not ask(OTHER_WEAK)
    assert not ask("yes")
    assert "blind retry" in ask("try again")


@pytest.mark.parametrize(
    "text",
    ["yes", "continue", "how does the limiter work?", STRONG, "/compact", "  ", "<task-notification>fix it"],
)
def test_silence(ask, text):
    assert not ask(text)


def test_only_requests_for_work_are_spoken_to_even_when_advice_is_always_on(ask, home):
    set_advice(home, "always")
    notice = '{"task_id": "b7", "task_type": "local_bash"}'
    turns = (WEAK, "why is it a token bucket?", "option 2, but keep it short", "open a draft PR", notice)
    assert [bool(ask(text)) for text in turns] == [True, False, False, False, False]
    assert "Name the file" not in ask(OTHER_WEAK)


def test_a_prompt_that_a_timer_sent_is_not_the_users(hook, tmp_path):
    payload = prompt_payload("claude-code", WEAK, tmp_path) | {"source": "loop_wakeup"}
    assert not hook("claude-code", "UserPromptSubmit", payload)


def test_an_approval_or_a_slash_command_does_not_use_up_the_first_ask(ask):
    turns = ("/model opus", "rebase onto develop", "continue", WEAK)
    assert [bool(ask(text)) for text in turns] == [False, False, False, True]


def test_a_subagents_prompt_is_not_the_users(hook):
    assert not hook(
        "copilot-cli",
        "userPromptSubmitted",
        sample("copilot-cli", "userPromptSubmitted.subagent", prompt=WEAK),
    )
    assert not hook(
        "opencode", "chat.message", sample("opencode", "chat.message.subagent", rootSessionID="ses_1")
    )


@pytest.mark.parametrize(("minutes", "is_new_task"), [(29, False), (31, True)])
def test_a_gap_starts_a_task(ask, states, minutes, is_new_task):
    ask(WEAK)
    make_idle(*states(), minutes)
    assert bool(ask(OTHER_WEAK)) == is_new_task


@pytest.mark.parametrize("event", ["Stop", "PostToolUse"])
def test_the_gap_runs_from_the_agents_last_activity(ask, hook, states, event):
    ask(WEAK)
    make_idle(*states(), 45)
    hook("claude-code", event, sample("claude-code", event))
    assert not ask(OTHER_WEAK)


def test_another_branch_or_repository_starts_a_task_but_an_unknown_branch_does_not(ask, tmp_path):
    def ask_on(repo, head):
        (tmp_path / repo / ".git").mkdir(parents=True, exist_ok=True)
        (tmp_path / repo / ".git/HEAD").write_text(head + "\n")
        return bool(ask(f"make the {next(nouns)} faster", tmp_path / repo))

    nouns = iter(["cart", "search", "login", "export"])
    assert ask_on("shop", "ref: refs/heads/main")
    assert not ask_on("shop", "0123abcd" * 5)
    assert ask_on("shop", "ref: refs/heads/fix/cart")
    assert ask_on("blog", "ref: refs/heads/fix/cart")


def test_always(ask, home):
    set_advice(home, "always")
    assert [bool(ask(text)) for text in (WEAK, OTHER_WEAK, STRONG, "yes")] == [True, True, True, False]


def test_off(ask, home):
    set_advice(home, "off")
    assert not ask(WEAK) and not ask("try again")


def test_what_is_remembered_is_private_masked_small_and_expires(ask, hook, states):
    for number in range(9):
        ask(f"use ghp_{'a1' * 18} for job {number} " + "and so on " * 900)
    (state,) = states()
    assert stat.S_IMODE(state.stat().st_mode) == 0o600
    assert "ghp_" not in state.read_text() and state.stat().st_size < 13_000
    make_idle(state, 7 * 60)
    hook("codex", "Stop", sample("codex", "Stop"))
    assert not states()


def test_forgetting_by_repository(ask, states, tmp_path):
    ask(WEAK)
    forget_tasks(folder="/somewhere/else")
    assert states()
    forget_tasks(folder=str(tmp_path))
    assert not states()


def test_the_first_state_format_still_opens_and_a_newer_one_is_left_alone(ask, states):
    ask(STRONG)
    (state,) = states()
    shutil.copyfile(SAMPLES / "task-v1.json", state)
    assert not ask(OTHER_WEAK, "/home/dev/shop")

    state.write_text('{"version": 2}')
    ask(WEAK)
    assert state.read_text() == '{"version": 2}'


def test_the_status_line_has_the_band_the_saving_and_the_grade(ask, hook, threescore, tmp_path):
    session = sample("claude-code", "PostToolUse")["session_id"]

    def status():
        return hook("claude-code", "statusLine", sample("claude-code", "statusLine", session_id=session))

    assert status() == "threescore · no commands yet\n"
    ask(WEAK)
    for number in range(3):
        payload = tool_payload("claude-code", f"pytest -v tests/{number}", LONG_PASS, tmp_path)
        hook("claude-code", "PostToolUse", payload | {"tool_use_id": f"call{number}"})

    scored = threescore("score", "--json").json
    saved = round(scored["totals"]["totalSavedTokens"] / 100) / 10
    assert status() == f"threescore · prompt Risk · {saved:g}k tokens saved · grade {scored['grade']}\n"


@pytest.mark.parametrize("source", ["loop_wakeup", "schedule_wakeup", "system"])
def test_a_prompt_that_nobody_typed_gets_no_advice_and_is_no_turn(hook, tmp_path, source):
    payload = prompt_payload("claude-code", "fix the thing", tmp_path)
    assert not hook("claude-code", "UserPromptSubmit", payload | {"source": source})
    assert "Risk" in hook("claude-code", "UserPromptSubmit", payload | {"source": "user"})
