"""Which agent is running a command, with its limits from its own folder."""

from __future__ import annotations

import os

from threescore.agents import agents_with
from threescore.shell.caller import NO_AGENT, Caller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.shell.report.repeats import ShownOutput

SESSION_VARIABLES = {
    "codex": "CODEX_SESSION_ID",
    "copilot-cli": "COPILOT_AGENT_SESSION_ID",
    "claude-code": "CLAUDE_CODE_SESSION_ID",
}


def caller_for(agent: str, session: str, call_id: str = "") -> Caller:
    if agent not in agents_with("hooks"):
        return Caller(session, agent, call_id)
    folder = __import__(f"threescore.agents.{agent.replace('-', '_')}", fromlist=["OUTPUT_LIMITS"])
    return Caller(session, agent, call_id, folder.OUTPUT_LIMITS)


def current_caller() -> Caller:
    """Going by the variables that agents set for their commands."""
    present = [agent for agent, variable in SESSION_VARIABLES.items() if os.environ.get(variable)]
    agent = os.environ.get("THREESCORE_AGENT") or (present[0] if present else NO_AGENT)
    session = os.environ.get("THREESCORE_SESSION") or os.environ.get(SESSION_VARIABLES.get(agent, ""), "")
    return caller_for(agent, session, os.environ.get("CODEX_TOOL_CALL_ID", "") if agent == "codex" else "")


def recent_outputs_for(argv: list[str]) -> list[ShownOutput]:
    """Only Codex's hook sends whole commands through `run`, so only there does all output go to the model."""
    caller = current_caller()
    if caller.agent != "codex" or not caller.call_id:
        return []
    from threescore.agents.codex.shown import recent_outputs_of_call

    return recent_outputs_of_call(caller.call_id, argv)
