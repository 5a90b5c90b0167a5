"""Payloads that the real CLIs sent, with the prompt, command or output changed."""

import json

from tests.support.places import ROOT

SAMPLES = ROOT / "tests" / "hooks" / "samples"
PROMPT_EVENTS = {
    "claude-code": "UserPromptSubmit",
    "codex": "UserPromptSubmit",
    "gemini-cli": "BeforeAgent",
    "opencode": "chat.message",
    "copilot-cli": "userPromptSubmitted",
}
TOOL_EVENTS = {
    "claude-code": "PostToolUse",
    "codex": "PostToolUse",
    "gemini-cli": "AfterTool",
    "opencode": "tool.execute.after",
    "copilot-cli": "postToolUse",
}
LONG_PASS = (
    "=== test session starts ===\ncollected 80 items\n\n"
    + "".join(f"tests/test_cart.py::test_total[{n}] PASSED [{n:3}%]\n" for n in range(80))
    + "\n=== 80 passed in 0.10s ===\n"
)


def sample(agent, name, **changes):
    return json.loads((SAMPLES / agent / f"{name}.json").read_text()) | changes


def prompt_payload(agent, prompt, folder):
    payload = sample(agent, PROMPT_EVENTS[agent])
    if agent == "opencode":
        payload["output"]["parts"][0]["text"] = prompt
        return payload | {"directory": str(folder)}
    return payload | {"prompt": prompt, "cwd": str(folder)}


def tool_payload(agent, command, output, folder):
    """A command that passed."""
    payload = sample(agent, TOOL_EVENTS[agent], cwd=str(folder))
    if agent == "opencode":
        payload["input"]["args"]["command"], payload["output"]["output"] = command, output
        return payload | {"directory": str(folder)}
    if agent == "copilot-cli":
        result = {"textResultForLlm": f"{output}<shellId: 0 completed with exit code 0>"}
        return payload | {"toolArgs": {"command": command}, "toolResult": result}
    if agent == "gemini-cli":
        payload["transcript_path"] = f"{folder}/chats/session.jsonl"
    framed = f"<untrusted_context>\nOutput: {output.rstrip()}\nProcess Group PGID: 141\n</untrusted_context>"
    responses = {"claude-code": {"stdout": output, "stderr": ""}, "gemini-cli": {"llmContent": framed}}
    return payload | {"tool_input": {"command": command}, "tool_response": responses.get(agent, output)}
