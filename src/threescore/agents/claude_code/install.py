"""Puts our hooks, status line and one allow rule into Claude Code's settings."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from threescore.agents.claude_code.hooks import folder, user_settings
from threescore.agents.live.setup.agent import AgentSetup, Diagnosis, project_root, read_document
from threescore.agents.live.setup.jsonc import Document
from threescore.agents.live.setup.launcher import InstallRequest, program_in
from threescore.agents.live.setup.targets import SharedSettings
from threescore.base.errors import ThreescoreError

SHOW_RULE = "Bash(threescore show:*)"
_MANAGED_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
_EVENTS = {
    "SessionStart": None,
    "UserPromptSubmit": None,
    "PostToolUse": "Bash",
    "PostToolUseFailure": "Bash",
    "Stop": None,
}


def _target(request: InstallRequest) -> SharedSettings:
    # A project's hooks go in the personal file, because they hold a path on this machine.
    path = _settings_files(request.project)[-1]
    # That file outranks the others, so a status line in it would hide one in them.
    status_line = not _has_own_status_line(request.project)
    return SharedSettings(path, request, _EVENTS, timeout=30, status_line=status_line, show_rule=SHOW_RULE)


def _settings_files(project: Path | None) -> list[Path]:
    names = ("settings.json", "settings.local.json")
    return [Path(user_settings()), *(project / ".claude" / name for name in names if project)]


def _documents(project: Path | None) -> Iterator[tuple[Path, Document]]:
    for path in _settings_files(project):
        with suppress(ThreescoreError):  # Claude Code skips such a file too
            yield path, read_document(path)


def _has_own_status_line(project: Path | None) -> bool:
    return any(
        document.get(("statusLine",)) and not program_in(document.get(("statusLine", "command")))
        for _, document in _documents(project)
    )


def _managed_bans() -> Iterator[Diagnosis]:
    paths = [Path(folder(), "remote-settings.json")]
    for managed in map(Path, _MANAGED_FOLDERS):
        paths += [managed / "managed-settings.json", *sorted(managed.glob("managed-settings.d/*.json"))]
    for switch in ("allowManagedHooksOnly", "disableAllHooks"):
        deciding = [path for path in paths if read_document(path).get((switch,)) is not None]
        if deciding and read_document(deciding[-1]).get((switch,)):
            message = f"{deciding[-1]} sets {switch}, so Claude Code runs no hook of yours."
            yield Diagnosis("problem", message, "Ask your administrator to allow them.")


def _check(request: InstallRequest) -> Iterator[Diagnosis]:
    documents = dict(_documents(project_root()))
    yield from _managed_bans()
    path = _settings_files(request.project)[-1]
    if read_document(path).has_comments:
        yield Diagnosis("problem", f"Claude Code skips {path}, because it has comments.", "Remove them.")
    switch = ("disableAllHooks",)
    deciding = [path for path, document in documents.items() if document.get(switch) is not None]
    if deciding and documents[deciding[-1]].get(switch):
        yield Diagnosis("problem", f"{deciding[-1]} turns all hooks off.", "Remove disableAllHooks from it.")
    if not any(SHOW_RULE in str(document.get(("permissions", "allow"))) for document in documents.values()):
        yield Diagnosis(
            "note",
            "The agent must ask before it fetches raw output.",
            "To allow that, run: threescore install claude-code --allow-show",
        )
    if _has_own_status_line(project_root()):
        yield Diagnosis(
            "note",
            "You have a status line of your own, so ours is not shown.",
            "Yours can pass its input to: threescore hook claude-code statusLine",
        )


def _probe(scratch: Path, output: str) -> tuple[str, dict[str, object]]:
    return "PostToolUse", {
        "session_id": "doctor",
        "tool_name": "Bash",
        "tool_use_id": "probe",
        "tool_input": {"command": "pytest -v"},
        "tool_response": {"stdout": output},
    }


SETUP = AgentSetup("claude", folder, _target, _probe, _check)
