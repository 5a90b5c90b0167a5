"""Puts our hooks into Codex's hooks.json. Trusting them is the user's act, so we only check it."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from threescore.agents.codex.hooks import user_settings
from threescore.agents.codex.policy import folder, managed_files
from threescore.agents.live.payload import dig, read_file
from threescore.agents.live.setup.agent import AgentSetup, Diagnosis, read_document
from threescore.agents.live.setup.changes import SettingsChange
from threescore.agents.live.setup.launcher import InstallRequest
from threescore.agents.live.setup.targets import SharedSettings, our_commands
from threescore.base.checkouts import main_checkout
from threescore.base.settings import read_toml

_EVENTS = {
    "SessionStart": None,
    "UserPromptSubmit": None,
    "PreToolUse": "Bash",
    "PostToolUse": "Bash",
    "Stop": None,
}
_TRUST_THEM = "Start codex and trust the threescore hooks when it asks, or under /hooks."
_DEFAULT_TIMEOUT = 600


def _target(request: InstallRequest) -> SharedSettings:
    path = request.project / ".codex" / "hooks.json" if request.project else Path(user_settings())
    return SharedSettings(path, request, _EVENTS, timeout=30)


def _check(request: InstallRequest) -> Iterator[Diagnosis]:
    config_path, path = Path(folder(), "config.toml"), _target(request).path
    config = read_toml(str(config_path)) if config_path.exists() else {}
    for feature in ("hooks", "codex_hooks"):
        if dig(config, "features", feature) is False:
            yield Diagnosis(
                "problem", f"{config_path} turns all hooks off.", f"Remove features.{feature} from it."
            )
    for managed in managed_files():
        if re.search(
            r"(?:^|\\n|[\"{,])\s*allow_managed_hooks_only\W*[=:]\s*true", read_file(managed), re.MULTILINE
        ):
            message = f"{managed} sets allow_managed_hooks_only, so Codex runs no hook of yours."
            yield Diagnosis("problem", message, "Ask your administrator to allow them.")
    if request.project and not _is_trusted(request.project, config):
        message = f"Codex does not trust {request.project}, so it skips the hooks there."
        yield Diagnosis("problem", message, "Start codex in it, and trust the folder when it asks.")
    document = read_document(path)
    if document.has_comments or document.text.startswith("\ufeff"):
        fix = "Save it with no comments and no byte-order mark."
        yield Diagnosis("problem", f"Codex skips {path}, because it is not plain JSON.", fix)
    if untrusted := list(_untrusted_events(path, config)):
        message = f"Codex does not trust these hooks, so it skips them: {', '.join(untrusted)}."
        yield Diagnosis("problem", message, _TRUST_THEM)
    else:
        yield Diagnosis("ok", "Codex trusts the hooks.")


def _is_trusted(project: Path, config: dict[str, Any]) -> bool:
    """A worktree is trusted with its main checkout."""
    folders = (os.getcwd(), str(project), main_checkout(str(project)))
    levels = (dig(config, "projects", name, "trust_level") for name in folders)
    return next(filter(None, levels), None) == "trusted"


def _untrusted_events(path: Path, config: dict[str, Any]) -> Iterator[str]:
    document = read_document(path)
    for place in our_commands(document):
        _, event, group, _, index = place
        name = re.sub(r"\B(?=[A-Z])", "_", str(event)).lower()
        wanted = _trust_hash(name, document.get((*place[:3], "matcher")), document.get(place))
        spellings = (path, path.parent.resolve() / path.name)
        states = [dig(config, "hooks", "state", f"{file}:{name}:{group}:{index}") for file in spellings]
        if not any(dig(s, "trusted_hash") == wanted and dig(s, "enabled") is not False for s in states):
            yield str(event)


def _trust_hash(event: str, matcher: str | None, handler: dict[str, object]) -> str:
    """What Codex stores when a hook is trusted. An end-to-end test holds this to Codex's own answer."""
    filled_in = {"async": False, "timeout": _DEFAULT_TIMEOUT, **handler}
    identity = {"event_name": event, "hooks": [filled_in], **({"matcher": matcher} if matcher else {})}
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(canonical.encode(errors='replace')).hexdigest()}"


def _probe(scratch: Path, output: str) -> tuple[str, dict[str, object]]:
    return "PreToolUse", {"session_id": "doctor", "tool_name": "Bash", "tool_input": {"command": "pytest -v"}}


def _lacks_only_session_start(change: SettingsChange) -> bool:
    return all(line.startswith("hooks.SessionStart") for line in change.added + change.removed)


SETUP = AgentSetup("codex", folder, _target, _probe, _check, _lacks_only_session_start)
