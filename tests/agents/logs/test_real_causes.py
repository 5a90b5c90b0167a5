"""`cost --by cause` on sessions of the real CLIs, against what the scripted model was really sent."""

import json
import sys
from collections import Counter

import pytest

from tests.support.live import DELEGATION, Desk
from tests.support.model_meter import Meter
from tests.support.model_server import SUBTASK, ModelServer, Say, Shell, Tool

pytestmark = pytest.mark.e2e

PROMPTS = ("Why is the total wrong? " * 80 + "Fix it.", "Now round the tax, as agreed. " * 50 + "Thanks.")
REPLY = "The discount was taken off twice, and now is not. " * 60 + "Done."
SUMMARY = "We fixed the discount in the cart. " * 60 + "Next is the tax."
CAUSES = {
    "sed -n 1,300p cart.py": "files",
    "cat tax.py": "files",
    "grep -n return cart.py": "search",
    "seq -f 'case %g went well' 400": "commands",
    "seq -f 'step %g is done' 200": "commands",
}
MCP_SERVER = """
import json, sys
for message in map(json.loads, sys.stdin):
    tool = {"name": "issue", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}
    hello = {"capabilities": {"tools": {}}, "serverInfo": {"name": "tracker", "version": "1"}}
    result = {
        "initialize": {**hello, "protocolVersion": message.get("params", {}).get("protocolVersion")},
        "tools/list": {"tools": [tool]},
        "tools/call": {"content": [{"type": "text", "text": "The total is off by a cent. " * 200}]},
    }.get(message["method"], {})
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
"""


def cause_of(step):
    return CAUSES[step.command] if isinstance(step, Shell) else "files" if step.name == "Read" else "tools"


def furnish(desk):
    for name, count in (("cart.py", 200), ("tax.py", 80)):
        functions = (f"def rule_{number}(price):\n    return price + {number}\n" for number in range(count))
        (desk.workspace / name).write_text("".join(functions))
    for name in ("CLAUDE.md", "AGENTS.md"):
        (desk.workspace / name).write_text("Keep changes small.\n" * 100)
    desk.write("tracker.py", MCP_SERVER)
    return {"command": sys.executable, "args": [str(desk.home / "tracker.py")]}


def work_with_claude_code(desk, server):
    read, whole, search, first, second = map(Shell, CAUSES)
    options = [
        f"--mcp-config={json.dumps({'mcpServers': {'tracker': server}})}",
        "--allowedTools=Bash,Agent,Read,mcp__tracker",
    ]
    tools = [Tool("Read", {"file_path": str(desk.workspace / "tax.py")}), Tool("mcp__tracker__issue", {})]
    steps = [read, search, first, *tools, *DELEGATION[desk.agent], Say(REPLY)]
    yield desk.run(steps, [*options, "-p"], [second, Say(REPLY)], PROMPTS[0])
    yield desk.run([second, Say(REPLY), Say(REPLY)], [*options, "-c", "-p"], prompt=PROMPTS[1])
    yield desk.run([Say(f"<summary>{SUMMARY}</summary>")], [*options, "-c", "-p"], prompt="/compact")
    yield desk.run([whole, second], [*options, "-c", "-p"], prompt=PROMPTS[1])


def work_with_codex(desk, server):
    read, whole, search, first, second = map(Shell, CAUSES)
    settings = ", ".join(f"{name} = {json.dumps(value)}" for name, value in server.items())
    desk.append(".codex/config.toml", f"mcp_servers.tracker = {{ {settings} }}\n")
    options = ["exec", "-s", "workspace-write"]
    steps = [read, search, first, Tool("issue", {}, "mcp__tracker"), *DELEGATION[desk.agent], Say(REPLY)]
    yield desk.run(steps, options, [second, Say(REPLY)], PROMPTS[0])
    yield desk.run([second, Say(REPLY)], [*options, "resume", "--last"], prompt=PROMPTS[1])
    last = desk.model.meter.calls[-1]
    nearly_full = f"model_auto_compact_token_limit={last.cached.total() + last.uncached.total() - 100}"
    steps = [Say(SUMMARY), whole, second]
    yield desk.run(steps, [*options, "-c", nearly_full, "resume", "--last"], prompt=PROMPTS[1])


@pytest.mark.parametrize(
    ("agent", "work"),
    [("claude-code", work_with_claude_code), ("codex", work_with_codex)],
    ids=["claude-code", "codex"],
)
def test_each_cause_is_within_a_tenth_of_what_the_model_was_sent(agent, work, home, tmp_path):
    meter = Meter({*PROMPTS, SUBTASK}, (REPLY, SUMMARY), cause_of)
    with ModelServer(meter=meter) as model:
        desk = Desk(agent, home, tmp_path, model)
        for finished in work(desk, furnish(desk)):
            assert finished.code == 0, finished

    rows = json.loads(desk.threescore("cost", "--by", "cause", "--json", "--since", "all"))["rows"]
    found = {
        row["name"]: sum(row["tokens"][kind] or 0 for kind in ("input", "cacheRead", "cacheWrite", "output"))
        for row in rows
    }
    sent = sum((call.cached + call.uncached for call in meter.calls), Counter())
    sent["output"] = sum(call.output for call in meter.calls)
    assert sum(found.values()) == pytest.approx(sent.total(), abs=len(rows))
    assert found.pop("unexplained") <= 0.01 * sent.total()
    assert found == pytest.approx(dict(sent), rel=0.1)
