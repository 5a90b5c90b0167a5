"""Gives OpenCode, which has no command hooks, a plugin that calls ours."""

import json
from pathlib import Path

from threescore.agents.live.setup.agent import AgentSetup
from threescore.agents.live.setup.launcher import InstallRequest
from threescore.agents.live.setup.targets import OwnFile
from threescore.agents.opencode.hooks import EVENTS, folder, user_settings


def _target(request: InstallRequest) -> OwnFile:
    path = request.project / ".opencode/plugins/threescore.js" if request.project else Path(user_settings())
    commands = json.dumps({event: request.command(event) for event in EVENTS}, indent=2)
    template = Path(__file__).with_name("plugin.js").read_text(encoding="utf-8")
    return OwnFile(path, template.replace("const COMMANDS = {}", f"const COMMANDS = {commands}"))


def _probe(scratch: Path, output: str) -> tuple[str, dict[str, object]]:
    return "tool.execute.after", {
        "input": {"tool": "bash", "sessionID": "doctor", "callID": "probe", "args": {"command": "pytest -v"}},
        "output": {"output": output, "metadata": {"exit": 0}},
    }


SETUP = AgentSetup("opencode", folder, _target, _probe)
