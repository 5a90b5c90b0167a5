"""Gives Copilot CLI a hooks file of our own."""

import json
from collections.abc import Iterator
from pathlib import Path

from threescore.agents.copilot_cli.hooks import EVENTS, folder, user_settings
from threescore.agents.live.setup.agent import AgentSetup, Diagnosis, read_document
from threescore.agents.live.setup.launcher import InstallRequest
from threescore.agents.live.setup.targets import OwnFile


def _target(request: InstallRequest) -> OwnFile:
    path = request.project / ".github/hooks/threescore.json" if request.project else Path(user_settings())
    hooks = {
        event: [{"type": "command", "bash": request.command(event), "timeoutSec": 30}] for event in EVENTS
    }
    return OwnFile(path, json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n")


def _check(request: InstallRequest) -> Iterator[Diagnosis]:
    for path in (Path(folder(), "settings.json"), Path(folder(), "config.json")):
        if read_document(path).get(("disableAllHooks",)):
            yield Diagnosis("problem", f"{path} turns all hooks off.", "Remove disableAllHooks from it.")


def _probe(scratch: Path, output: str) -> tuple[str, dict[str, object]]:
    return "postToolUse", {
        "sessionId": "doctor",
        "toolName": "bash",
        "toolArgs": {"command": "pytest -v"},
        "toolResult": {"textResultForLlm": f"{output}<shellId: 0 completed with exit code 0>"},
    }


SETUP = AgentSetup("copilot", folder, _target, _probe, _check)
