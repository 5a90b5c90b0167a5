"""Real CLIs, in a terminal, show what a cold session will cost. The model is sent none of it."""

import re
import sqlite3
import time
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from tests.support.live import PLUGIN_AGENTS, UNATTENDED
from tests.support.model_protocols import Billed
from tests.support.model_server import Say, Shell
from tests.support.terminal import AgentTerminal

pytestmark = pytest.mark.e2e

SESSION = "3e11898d-2859-4bc1-a454-64d6522cf0d6"
FIRST_RUN = {"claude-code": ["--session-id", SESSION]}
RESUME = {
    "claude-code": ["--resume", SESSION],
    "codex": ["--dangerously-bypass-hook-trust", "resume", "--last", "--include-non-interactive"],
    "gemini-cli": ["--resume", "latest"],
    "copilot-cli": ["--continue"],
    "opencode": ["--continue"],
    "kilo": ["--continue"],
}
RESUME_HEADLESS = {
    "claude-code": ["--resume", SESSION, "-p"],
    "codex": [*UNATTENDED["codex"], "resume", "--last"],
    "gemini-cli": ["--resume", "latest", *UNATTENDED["gemini-cli"]],
    "copilot-cli": ["--continue", *UNATTENDED["copilot-cli"]],
}
LOGS = (".claude/projects", ".codex/sessions", ".gemini/tmp", ".copilot/session-state")
PROMPT = "now round the cart total in cart.py"
OUR_WORDS = ("likely cold", "cache cold", "held this prompt", "afresh", "150k context", "of $50")
PAUSE = timedelta(hours=3, minutes=30)


class GrowingContext:
    """20,000 tokens at first, and 150,000 once the commands have run."""

    def bill(self, body, step, call_id):
        return Billed(150_000, 100_000, 10) if "END-6" in str(body) else Billed(20_000, 0, 10)


@pytest.fixture
def desk(desk_for, agent):
    """A large session from before the hooks were installed, whose last call was three hours ago."""
    desk = desk_for(agent)
    desk.model.meter = GrowingContext()
    if agent == "claude-code":
        trusted = {str(desk.workspace): {"hasTrustDialogAccepted": True}}
        keys = {"approved": ["dummy"]}
        desk.merge(
            ".claude.json",
            {"hasCompletedOnboarding": True, "customApiKeyResponses": keys, "projects": trusted},
        )
    if agent == "copilot-cli":
        desk.merge(".copilot/config.json", {"trustedFolders": [str(desk.workspace)]})
    for number in range(1, 7):
        (desk.workspace / f"{number}.txt").write_text(f"{'apples and pears ' * 100}\n" * 10 + f"END-{number}")
    steps = [*(Shell(f"cat {number}.txt") for number in range(1, 7)), Say("FIRST-REPLY")]
    assert "FIRST-REPLY" in desk.run(steps, [*FIRST_RUN.get(agent, ()), *UNATTENDED[agent]]).out
    backdate(desk.home)
    desk.install()
    desk.model.play([Say("SECOND-REPLY")] * 2)  # Codex asks for a title as it does for a reply.
    yield desk
    assert not [words for words in OUR_WORDS if any(words in sent for sent in desk.model.requests)]


def backdate(home):
    def earlier(time):
        return (datetime.fromisoformat(time[0]) - PAUSE).isoformat()

    def earlier_ms(time):
        return str(int(time[0]) - PAUSE // timedelta(milliseconds=1))

    for log in (log for folder in LOGS for log in (home / folder).rglob("*.jsonl")):
        log.write_text(re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d", earlier, log.read_text()))
    for database in (path for name in PLUGIN_AGENTS for path in home.glob(f".local/share/{name}/{name}.db")):
        with closing(sqlite3.connect(database)) as db, db:
            db.create_function("backdated", 1, lambda text: re.sub(r"(?<=:)\d{13}\b", earlier_ms, text))
            for table in ("message", "part"):
                db.execute(f"UPDATE {table} SET data = backdated(data)")
        time.sleep(5)  # Its id says when a session was made, and a new one is not looked at.


def settings(desk, text):
    desk.write(".config/threescore/settings.toml", text)


def was_sent(desk):
    return any(PROMPT in sent for sent in desk.model.requests)


@pytest.mark.parametrize("agent", ["claude-code"])
def test_claude_code_gives_both_prices_before_anything_is_typed(desk):
    with AgentTerminal(desk, *RESUME["claude-code"]) as terminal:
        screen = terminal.wait_for("After 3 hours the prompt cache is likely cold")
        # Claude Code's own estimate for these 150,010 tokens is $0.7501.
        assert "holds 150k tokens. Going on costs about $0.75, and starting afresh about $0.10." in screen
        assert re.search(r"150k context · \$\S+ so far", terminal.wait_for("cache cold, next prompt ≈ $0.75"))
        terminal.send(PROMPT)
        terminal.wait_for("SECOND-REPLY")
        terminal.wait_for("so far · prompt")


@pytest.mark.parametrize("agent", ["copilot-cli"])
def test_copilot_shows_the_status_line(desk):
    settings(desk, "budget.monthly = 50")
    with AgentTerminal(desk, *RESUME["copilot-cli"]) as terminal:
        # gpt-4.1 costs $2 for a million tokens, and a quarter of that from the cache.
        terminal.wait_for("threescore · 150k context · $0.39 so far · cache cold, next prompt ≈ $0.30")
        terminal.send(PROMPT)
        terminal.wait_for("SECOND-REPLY")
        terminal.wait_for(" of $50")


@pytest.mark.parametrize("agent", ["codex", "gemini-cli", "copilot-cli", *PLUGIN_AGENTS])
def test_the_others_give_the_prices_with_the_first_prompt(desk, agent):
    settings(desk, '[prices.models."m1"]\ninput = 2\noutput = 8')
    with AgentTerminal(desk, *RESUME[agent]) as terminal:
        terminal.wait_for("FIRST-REPLY")
        terminal.send(PROMPT)
        assert "afresh" in terminal.wait_for("After 3 hours")
        terminal.wait_for("SECOND-REPLY")


@pytest.mark.parametrize("agent", RESUME_HEADLESS)
def test_a_cold_prompt_is_held_once_and_can_be_brought_back(desk, agent):
    settings(desk, "advice.hold_cold_prompts = true")
    with AgentTerminal(desk, *RESUME[agent]) as terminal:
        terminal.wait_for("FIRST-REPLY")
        terminal.send(PROMPT)
        assert "Going on costs about $" in terminal.wait_for("Up brings it back")
        assert not was_sent(desk)
        time.sleep(1)
        terminal.press("Up")
        terminal.enter()
        terminal.wait_for("SECOND-REPLY")
    assert was_sent(desk)


@pytest.mark.parametrize("agent", RESUME_HEADLESS)
def test_a_headless_run_is_not_held_even_in_a_terminal(desk, agent):
    settings(desk, "advice.hold_cold_prompts = true")
    with AgentTerminal(desk, *RESUME_HEADLESS[agent], PROMPT) as terminal:
        assert "held this prompt" not in terminal.wait_for("SECOND-REPLY")
    assert was_sent(desk)
