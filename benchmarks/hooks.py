"""How long each agent waits for our hooks, beside `python -c pass` and the release."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from benchmarks.support import THREESCORE, released_program, report_start_up, side_by_side
from tests.support.hook_payloads import (
    LONG_PASS,
    PROMPT_EVENTS,
    TOOL_EVENTS,
    prompt_payload,
    sample,
    tool_payload,
)

ROUNDS = 100
TOOL_LIMIT, PROMPT_LIMIT = 3, 5
SESSION_COMMANDS = 200
PROMPT = "The cart total is wrong when a discount applies, can you fix it and keep the tests passing"
RULES = 'prefix_rule(pattern=["git", "push"], decision="prompt")\n' * 20
_SESSIONS = count()

# What is timed, the agent, the event, the payload, the most times Python's start, and part of the answer.
Case = tuple[str, str, str, dict, int | None, str]


def main(home: Path) -> None:
    project = home / "project"
    subprocess.run(["git", "init", "-q", project], check=True)
    for number in range(100):
        (project / f"module_{number}.py").write_text("pass\n")
    (home / ".codex/rules").mkdir(parents=True)
    (home / ".codex/rules/default.rules").write_text(RULES)

    programs = {"now": THREESCORE, "release": released_program(home / "release")}

    for what, agent, event, payload, limit, expected in _cases(project):
        hooks = {name: _hook(agent, event, payload, project, program) for name, program in programs.items()}
        for hook in hooks.values():
            assert expected in hook(), f"{agent} {event} did not answer with {expected!r}"
        report_start_up(f"{agent}: {what}", side_by_side({"python": _python, **hooks}, ROUNDS), limit)


def _cases(project: Path) -> Iterator[Case]:
    for agent, event in TOOL_EVENTS.items():
        short = tool_payload(agent, "git status --short", " M cart.py\n", project)
        yield "hook on short output", agent, event, short, TOOL_LIMIT, ""
        if agent != "codex":
            long = tool_payload(agent, "pytest -v", LONG_PASS, project)
            yield "hook that summarises a test run", agent, event, long, TOOL_LIMIT, "threescore"
    before = sample("codex", "PreToolUse", cwd=str(project), tool_input={"command": "pytest -v"})
    yield "hook that checks 20 rules and rewrites", "codex", "PreToolUse", before, TOOL_LIMIT, "run --"
    for agent, event in PROMPT_EVENTS.items():
        yield "prompt hook", agent, event, prompt_payload(agent, PROMPT, project), PROMPT_LIMIT, "threescore"

    for number in range(SESSION_COMMANDS):
        payload = tool_payload("claude-code", f"git log -{number}", "ok\n", project) | {"session_id": "long"}
        _hook("claude-code", "PostToolUse", payload | {"tool_use_id": str(number)}, project)()
    status = sample("claude-code", "statusLine", session_id="long")
    yield f"status line, {SESSION_COMMANDS} commands", "claude-code", "statusLine", status, None, "grade"


def _hook(
    agent: str, event: str, payload: dict, project: Path, program: str = THREESCORE
) -> Callable[[], str]:
    """Each call is in a session of its own, so that none is answered as a repeat of the one before."""
    text = json.dumps(payload)
    session = payload.get("session_id") or payload.get("sessionId") or payload["input"]["sessionID"]

    def call() -> str:
        fresh = text if session == "long" else text.replace(session, f"{session}-{next(_SESSIONS)}")
        command = [program, "hook", agent, event]
        return subprocess.run(command, input=fresh, cwd=project, capture_output=True, text=True).stdout

    return call


def _python() -> None:
    subprocess.run([sys.executable, "-c", "pass"], input="", capture_output=True, text=True)
