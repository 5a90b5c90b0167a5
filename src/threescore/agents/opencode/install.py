"""Gives OpenCode, which has no command hooks, a plugin that calls ours."""

import json
from pathlib import Path

from threescore.agents.live.setup.agent import AgentSetup
from threescore.agents.live.setup.launcher import InstallRequest
from threescore.agents.live.setup.targets import OwnFile
from threescore.agents.opencode.hooks import HOOKS, PluginHooks


def plugin_setup(hooks: PluginHooks) -> AgentSetup:
    def target(request: InstallRequest) -> OwnFile:
        in_project = request.project and request.project / f".{hooks.agent}/plugins/threescore.js"
        commands = json.dumps({event: request.command(event) for event in hooks.events}, indent=2)
        template = Path(__file__).with_name("plugin.js").read_text(encoding="utf-8")
        text = template.replace("const COMMANDS = {}", f"const COMMANDS = {commands}")
        return OwnFile(in_project or Path(hooks.user_settings()), text)

    return AgentSetup(hooks.agent, hooks.folder, target, _probe)


def _probe(scratch: Path, output: str) -> tuple[str, dict[str, object]]:
    return "tool.execute.after", {
        "input": {"tool": "bash", "sessionID": "doctor", "callID": "probe", "args": {"command": "pytest -v"}},
        "output": {"output": output, "metadata": {"exit": 0}},
    }


SETUP = plugin_setup(HOOKS)
