"""Gives Copilot CLI a hooks file of our own."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from threescore.agents.copilot_cli.hooks import EVENTS, folder, user_settings
from threescore.agents.live.setup.agent import AgentSetup, Diagnosis, read_document
from threescore.agents.live.setup.changes import SettingsChange
from threescore.agents.live.setup.launcher import InstallRequest
from threescore.agents.live.setup.targets import OwnFile
from threescore.shell.storage.places import is_within

_WATCHED_TOOLS = "bash|view|grep|rg"  # The shell, and those that can read a raw output back.


def _target(request: InstallRequest) -> OwnFile:
    path = request.project / ".github/hooks/threescore.json" if request.project else Path(user_settings())
    hooks = {
        event: [{"type": "command", "bash": request.command(event), "timeoutSec": 30}] for event in EVENTS
    }
    hooks["postToolUse"][0]["matcher"] = _WATCHED_TOOLS
    return OwnFile(path, json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n")


def _lacks_only_matcher(change: SettingsChange) -> bool:
    return change.old == (change.new or "").replace(f',\n        "matcher": "{_WATCHED_TOOLS}"', "")


def _check(request: InstallRequest) -> Iterator[Diagnosis]:
    trusted = []
    for path in (Path(folder(), "settings.json"), Path(folder(), "config.json")):
        document = read_document(path)
        if document.get(("disableAllHooks",)):
            yield Diagnosis("problem", f"{path} turns all hooks off.", "Remove disableAllHooks from it.")
        listed = document.get(("trustedFolders",)) or document.get(("trusted_folders",))
        trusted += [os.path.realpath(str(name)) for name in listed] if isinstance(listed, list) else []
    is_trusted = any(is_within(os.getcwd(), name) for name in trusted)
    if request.project and not (is_trusted or os.environ.get("COPILOT_ALLOW_ALL") == "true"):
        message = f"Copilot CLI does not trust {request.project}, so it skips the hooks there."
        yield Diagnosis(
            "problem", message, "Start copilot in it, and have it remember the folder when it asks."
        )


def _probe(scratch: Path, output: str) -> tuple[str, dict[str, object]]:
    return "postToolUse", {
        "sessionId": "doctor",
        "toolName": "bash",
        "toolArgs": {"command": "pytest -v"},
        "toolResult": {"textResultForLlm": f"{output}<shellId: 0 completed with exit code 0>"},
    }


SETUP = AgentSetup("copilot", folder, _target, _probe, _check, _lacks_only_matcher)
