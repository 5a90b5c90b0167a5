"""Gives Copilot CLI a hooks file of our own, and our status line in its settings."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from threescore.agents.copilot_cli.hooks import EVENTS, folder, user_settings
from threescore.agents.live.setup.agent import AgentSetup, Diagnosis, read_document
from threescore.agents.live.setup.changes import SettingsChange
from threescore.agents.live.setup.jsonc import Document
from threescore.agents.live.setup.launcher import InstallRequest, program_in
from threescore.agents.live.setup.targets import OwnFile, SharedSettings, Target
from threescore.base.errors import ThreescoreError
from threescore.shell.storage.places import is_within

_WATCHED_TOOLS = "bash|view|grep|rg"  # The shell, and those that can read a raw output back.


def _target(request: InstallRequest) -> Target:
    if request.status_line:
        path = Path(folder(), "settings.json")
        return SharedSettings(path, request, {}, timeout=0, status_line=not _has_own_status_line())
    path = request.project / ".github/hooks/threescore.json" if request.project else Path(user_settings())
    hooks = {
        event: [{"type": "command", "bash": request.command(event), "timeoutSec": 30}]
        for event in EVENTS
        if event != "statusLine"
    }
    hooks["postToolUse"][0]["matcher"] = _WATCHED_TOOLS
    return OwnFile(path, json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n")


def _status_lines() -> list[Document]:
    """Older versions keep their settings in config.json."""
    documents = []
    for name in ("settings.json", "config.json"):
        with suppress(ThreescoreError):  # `_check` names such a file
            documents.append(read_document(Path(folder(), name)))
    return [document for document in documents if document.get(("statusLine",))]


def _has_own_status_line() -> bool:
    return any(not program_in(document.get(("statusLine", "command"))) for document in _status_lines())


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
    if _has_own_status_line():
        yield Diagnosis(
            "note",
            "You have a status line of your own, so ours is not shown.",
            "Yours can pass its input to: threescore hook copilot-cli statusLine",
        )
    elif not (request.project or _status_lines()):
        yield Diagnosis("note", "The status line is not installed.", "Run: threescore install copilot-cli")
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


SETUP = AgentSetup(
    "copilot", folder, _target, _probe, _check, _lacks_only_matcher, has_status_line_apart=True
)
