"""The price of a cold cache: in the status line, on a resume, and at a prompt."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support.hook_payloads import sample
from tests.support.logs.claude_code import ClaudeLog
from tests.support.logs.codex import CodexLog
from tests.support.logs.opencode import OpenCodeLog
from threescore.agents.live.task_state import forget_tasks
from threescore.history.live.session import gauge_of_log

PROMPT = "src/mw/rate_limit.go, token bucket, 100 rps burst 20, tests must pass"
QUOTED = {"context_tokens": 150_000, "estimated_cache_write_usd": 1.5}
HOLD = "advice.hold_cold_prompts = true"


def ago(**pause):
    return datetime.now(UTC) - timedelta(**pause)


def claude_log(home, tokens=150_000, minutes=200, **reply):
    """Sonnet 4.5 costs $3 for a million tokens, $3.75 to cache them, and $6 to cache them for an hour."""
    log = ClaudeLog(home, start=ago(minutes=minutes)).prompt("go").reply(0, 0, 0, cache_write=20_000, **reply)
    log.wait(seconds=1).prompt("word " * 30_000)
    return log.reply(0, 20_000, 0, cache_write=tokens - 20_000, **reply).save()


def codex_log(home, minutes):
    log = CodexLog(home, start=ago(minutes=minutes)).prompt("go").reply(10_000, 0, 0)
    return log.wait(seconds=1).prompt("word " * 30_000).reply(90_000, 10_000, 0).save()


def gauge(log):
    return gauge_of_log(log.agent, log.session, str(log.path))


@pytest.fixture
def call(hook, monkeypatch):
    for module in ("cold", "figures"):  # A busy machine must not decide what is said.
        monkeypatch.setattr(f"threescore.agents.live.spend.{module}._PATIENCE_SECONDS", 300)

    def call(log, event, **fields):
        return hook(log.agent, event, {"session_id": log.session, "transcript_path": str(log.path), **fields})

    return call


@pytest.fixture
def attended(monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
    monkeypatch.setattr("threescore.agents.live.spend.attended.is_attended", lambda *_: True)


def test_a_resume_gives_the_price_of_going_on_and_of_starting_afresh(home, call):
    assert json.loads(call(claude_log(home), "SessionStart", source="resume")) == {
        "systemMessage": "threescore: After 3 hours the prompt cache is likely cold, and this session holds"
        " 150k tokens. Going on costs about $0.56, and starting afresh about $0.07."
        " For new work, /clear first."
    }


def test_an_unknown_price_is_left_out(home, call):
    log = claude_log(home, model="house-model")
    said = call(log, "SessionStart", source="resume", **QUOTED) + call(log, "statusLine")
    assert "holds 150k tokens" in said and "150k context · cache cold ·" in said and "$" not in said


def test_claude_codes_own_estimate_stands_in_for_a_model_that_the_list_lacks(home, call):
    said = call(claude_log(home, model="claude-next"), "SessionStart", source="resume", **QUOTED)
    assert "about $1.50, and starting afresh about $0.20" in said
    assert "next prompt ≈ $1.00" in call(claude_log(home, 100_000, model="claude-next"), "statusLine")
    assert "about $0.56" in call(claude_log(home), "SessionStart", source="resume", **QUOTED)


def test_a_small_warm_or_compacted_session_gets_no_message(home, call):
    compacted = claude_log(home).wait(minutes=1).compact().save()
    for log in (claude_log(home, tokens=45_000), claude_log(home, minutes=3), compacted):
        assert call(log, "SessionStart", source="resume") == ""


def test_advice_that_is_off_gives_no_message(home, call, set_settings):
    set_settings('advice.when = "off"')
    assert call(claude_log(home), "SessionStart", source="resume") == ""
    assert call(codex_log(home, 200), "UserPromptSubmit", prompt=PROMPT) == ""


def test_a_cache_of_an_hour_lasts_longer_and_costs_more_to_fill(home):
    lasting = {"usage": {"cache_creation": {"ephemeral_1h_input_tokens": 20_000}}}
    assert not gauge(claude_log(home, minutes=50, **lasting)).is_cold
    measured = gauge(claude_log(home, minutes=70, **lasting))
    assert measured.is_cold and measured.cold_usd == pytest.approx(0.90)


def test_each_price_is_at_the_rate_for_its_own_size(home):
    measured = gauge(claude_log(home, tokens=400_000))
    assert (measured.cold_usd, measured.fresh_usd) == pytest.approx((3.00, 0.075), rel=0.001)


def test_own_prices_count_and_an_unpriced_call_makes_the_cost_a_floor(home, set_settings):
    set_settings('[prices.models."house-model"]\ninput = 10\noutput = 10')
    log = claude_log(home, model="house-model")
    assert (gauge(log).cost, gauge(log).cold_usd) == ("$1.70", pytest.approx(1.5))
    assert gauge(log.reply(model="other-model").save()).cost == "≥ $1.70"


def test_a_subagent_and_a_session_with_no_cache_do_not_count(home):
    log = claude_log(home).wait(minutes=199).reply(5_000, isSidechain=True).save()
    assert gauge(log).is_cold and gauge(log).context_tokens == 150_000
    assert not gauge(ClaudeLog(home).prompt("go").reply(150_000, 0).save()).is_cold


def test_codex_is_told_once_with_the_first_prompt_after_an_hour(home, call):
    assert call(codex_log(home, 40), "UserPromptSubmit", prompt=PROMPT) == ""
    log = codex_log(home, 70)
    answer = json.loads(call(log, "UserPromptSubmit", prompt=PROMPT))
    assert list(answer) == ["systemMessage"] and "Going on costs about $0.18" in answer["systemMessage"]
    assert "cold" not in call(log, "UserPromptSubmit", prompt=PROMPT)


def test_one_session_is_read_from_opencodes_database(home):
    logs = [OpenCodeLog(home).prompt("go").reply(size, 1_000, 0).save() for size in (60_000, 90_000)]
    assert [gauge(log).context_tokens for log in logs] == [61_000, 91_000]


def test_no_prompt_is_held_by_default(home, call, attended):
    assert call(claude_log(home), "UserPromptSubmit", prompt=PROMPT) == ""


def test_a_prompt_is_held_once_in_each_pause_and_its_text_is_kept(home, call, attended, set_settings):
    set_settings(HOLD)
    log, prompt = claude_log(home), f"{PROMPT}\n" + "naïve line\n" * 5_000 + "the end"
    answer = json.loads(call(log, "UserPromptSubmit", prompt=prompt))
    copy = Path(answer["reason"].partition("a copy is in ")[2])
    assert answer["decision"] == "block" and copy.read_text() == prompt and copy.stat().st_mode & 0o77 == 0
    again = call(log, "UserPromptSubmit", prompt=prompt)
    assert "block" not in again and "blind retry" not in again

    forget_tasks()
    assert not copy.exists()
    log.wait(minutes=100).prompt(PROMPT).reply(0, 0, 0, cache_write=160_000).save()
    assert call(log, "UserPromptSubmit", prompt="/compact") == ""
    assert "block" in call(log, "UserPromptSubmit", prompt=PROMPT)


def test_no_prompt_is_held_with_nobody_at_a_terminal(home, call, set_settings):
    set_settings(HOLD)
    assert "block" not in call(codex_log(home, 200), "UserPromptSubmit", prompt=PROMPT)


def test_no_prompt_is_held_if_that_cannot_be_noted(home, call, attended, set_settings):
    set_settings(HOLD)
    (home / ".local/share/threescore").mkdir(parents=True)
    (home / ".local/share/threescore/hook-notes").touch()
    assert call(claude_log(home), "UserPromptSubmit", prompt=PROMPT) == ""


def test_the_status_line_prices_the_next_prompt_only_while_the_cache_is_cold(home, call):
    log = claude_log(home)
    usage = {"input_tokens": 1_000, "cache_read_input_tokens": 149_000}
    told = {"context_window": {"current_usage": usage}, "cost": {"total_cost_usd": 4.2}}
    start, end = "threescore · 150k context · $4.20 so far", "no commands yet\n"
    assert call(log, "statusLine", **told) == f"{start} · cache cold, next prompt ≈ $0.56 · {end}"
    assert call(log, "statusLine", **told, prompt_cache={"warm": True}) == f"{start} · {end}"
    log.wait(minutes=200).prompt("go on").reply(1_000, 149_000, 0).save()
    assert call(log, "statusLine", **told) == f"{start} · {end}"


def test_the_size_beside_a_price_is_the_one_that_was_priced(home, call):
    told = {"current_usage": {"input_tokens": 23_400}}
    assert "150k context" in call(claude_log(home), "statusLine", context_window=told)


def test_no_hook_loads_the_price_list_or_a_module_of_the_project(home, tmp_path):
    log = claude_log(home)
    (tmp_path / "msgspec.py").write_text("raise SystemExit")
    payload = sample("claude-code", "statusLine", transcript_path=str(log.path))
    command = [sys.executable, "-X", "importtime", Path(sys.executable).with_name("threescore"), "hook"]
    for event, fields in (("SessionStart", {"source": "resume"}), ("statusLine", {})):
        for _ in range(10):  # On a busy machine a hook stops waiting for the price, and the next has it.
            ran = subprocess.run(
                [*command, "claude-code", event],
                input=json.dumps(payload | fields),
                cwd=tmp_path,
                capture_output=True,
                text=True,
            )
            if "$0.56" in ran.stdout:
                break
        assert "$0.56" in ran.stdout and "genai_prices" not in ran.stderr and "msgspec" not in ran.stderr
