"""The contract that every driver keeps, shown on what the real CLIs printed."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.bench_suites import write_files
from threescore.agents import agents_with, load_part
from threescore.agents.driving import AgentTurn, TurnRequest
from threescore.base.errors import ThreescoreError
from threescore.bench.conversation import AgentDialogue
from threescore.scoring.usage import Tokens

SAMPLES = Path(__file__).with_name("samples")
AGENTS = agents_with("headless")
RECORDED = sorted(folder.name for folder in SAMPLES.iterdir())
ENVIRONMENT = {
    **dict.fromkeys(("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "COPILOT_GITHUB_TOKEN"), "key"),
    **dict.fromkeys(("GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY"), "unrelated"),
}


def driver(agent):
    return load_part(agent, "headless").DRIVER


def turns(agent, home):
    texts = [(SAMPLES / agent / f"{name}-turn.jsonl").read_text() for name in ("first", "resumed")]
    return [driver(agent).read(f"Warning: not JSON\n{text}", home) for text in texts]


@pytest.mark.parametrize("agent", RECORDED)
def test_closing_words_and_session(agent, home):
    first, resumed = turns(agent, home)
    assert [first.closing, resumed.closing] == [
        "One test fails. Is the discount a percentage?",
        "Same failure.",
    ]
    assert first.session == resumed.session is not None
    assert first.error is None
    assert any(
        first.session in word for word in driver(agent).arguments(TurnRequest("Do", "Yes", None, [first]))
    )


@pytest.mark.parametrize("agent", sorted(set(RECORDED) - {"copilot-cli"}))
def test_tokens_count_once_across_a_resume(agent, home):
    dialogue = AgentDialogue(False, driver(agent).running_totals, turns(agent, home))
    expected = {"claude-code": Tokens(810, 8100, 300, 141), "opencode": Tokens(870, 8700, 0, 147)}
    assert dialogue.tokens == expected.get(agent, Tokens(810, 8100, 0, 141))
    cost = {"claude-code": 0.00918, "opencode": 0.007425}.get(agent)
    assert dialogue.cost_usd == (cost and pytest.approx(cost))


@pytest.mark.parametrize("agent", sorted(set(RECORDED) - {"claude-code"}))
def test_commands_and_their_output(agent, home):
    commands = [step for step in turns(agent, home)[0].steps if step.kind == "command"]
    assert [step.text for step in commands] == ["pytest -q", "cat cart.py"]
    assert "assert 190 == 180" in commands[0].output


def test_copilot_s_tokens_are_unknown_without_its_log(home):
    assert turns("copilot-cli", home)[0].tokens is None


def test_gemini_s_thinking_counts_as_output(home):
    stats = {"total_tokens": 180, "input_tokens": 100, "output_tokens": 30, "cached": 40}
    turn = driver("gemini-cli").read(json.dumps({"type": "result", "stats": stats}), home)
    assert turn.tokens == Tokens(60, 40, 0, 80)


def test_codex_recovers_from_a_dropped_connection(home):
    dropped = '{"type": "error", "message": "Reconnecting... 1/5"}\n'
    assert driver("codex").read(dropped, home).error == "Reconnecting... 1/5"
    assert (
        driver("codex").read(dropped + (SAMPLES / "codex/first-turn.jsonl").read_text(), home).error is None
    )


@pytest.mark.parametrize("agent", AGENTS)
def test_it_gets_one_credential_and_no_other(agent, home):
    connection = driver(agent).connect(ENVIRONMENT, home, "anthropic/model")
    assert connection.signed_in and connection.urls
    values = list(connection.variables.values())
    assert (values.count("key"), values.count("unrelated")) == (1, 0)
    assert not driver(agent).connect({}, home, "anthropic/model").signed_in


@pytest.mark.parametrize("agent", AGENTS)
def test_a_prompt_is_never_taken_for_an_option(agent):
    arguments = driver(agent).arguments(TurnRequest("--help", "--help", "m"))
    assert "--help" not in arguments
    assert driver(agent).prompt_on_stdin or any(word.endswith("=--help") for word in arguments)


@pytest.mark.parametrize("agent", AGENTS)
def test_silence_is_unknown_and_not_zero(agent, home):
    assert driver(agent).read("", home) == AgentTurn()


FIELDS = st.sampled_from(["type", "message", "content", "item", "part", "data", "usage", "error", "stats"])
VALUES = st.recursive(
    st.sampled_from([None, -1, "result", "assistant", "item.completed", "tool_use", "turn.failed", "\ud800"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=4),
    max_leaves=8,
)


@settings(max_examples=60)
@given(st.lists(st.dictionaries(FIELDS, VALUES, max_size=4), max_size=4))
def test_no_output_breaks_a_driver(events):
    text = "\n".join([*map(json.dumps, events), "[" * 5000])
    assert all(isinstance(driver(agent).read(text, Path("absent")), AgentTurn) for agent in AGENTS)


def test_only_codex_s_choice_of_provider_is_carried_over(home):
    settings = """
        model = "m"
        model_provider = "own"
        model_providers.own = { base_url = "http://localhost:8000/v1", env_key = "OWN" }
        mcp_servers.mail = { command = "private" }
    """
    write_files(home, {".codex/config.toml": settings})
    connection = driver("codex").connect({"OWN": "k", **ENVIRONMENT}, home, None)
    assert (connection.model, connection.urls, connection.variables) == (
        "m",
        ["http://localhost:8000/v1"],
        {"OWN": "k"},
    )
    assert "private" not in str(connection.home_files)


def test_opencode_s_settings_may_have_comments(home):
    settings = """{"model": "own/m", /* mine */ "mcp": {"private": {}},
        "provider": {"own": {"options": {"baseURL": "http://localhost:8000", "apiKey": "{env:OWN}"}}, // last
    }}"""
    write_files(home, {".config/opencode/opencode.jsonc": settings})
    connection = driver("opencode").connect({"OWN": "k"}, home, None)
    assert (connection.urls, connection.variables["OWN"]) == (["http://localhost:8000"], "k")
    assert "private" not in str(connection.home_files)
    write_files(home, {".config/opencode/opencode.jsonc": "{"})
    with pytest.raises(ThreescoreError, match=r"opencode\.jsonc"):
        driver("opencode").connect({}, home, None)
