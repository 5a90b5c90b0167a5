"""Puts our hooks into Gemini CLI's settings."""

import os
from collections.abc import Iterator
from pathlib import Path

from threescore.agents.gemini_cli.hooks import user_settings
from threescore.agents.gemini_cli.policy import file_limiting_reads, folder, system_settings
from threescore.agents.live.setup.agent import AgentSetup, Diagnosis, project_root, read_document
from threescore.agents.live.setup.jsonc import Document
from threescore.agents.live.setup.launcher import InstallRequest, program_in
from threescore.agents.live.setup.targets import SharedSettings
from threescore.shell.storage.places import is_within

_EVENTS = {
    "BeforeAgent": None,
    "AfterTool": "^(run_shell_command|read_file|grep_search)$",
    "AfterAgent": None,
}


def _target(request: InstallRequest) -> SharedSettings:
    path = request.project / ".gemini" / "settings.json" if request.project else Path(user_settings())
    return SharedSettings(path, request, _EVENTS, timeout=30_000)


def _check(request: InstallRequest) -> Iterator[Diagnosis]:
    defaults, system = map(Path, system_settings())
    project = project_root() / ".gemini" / "settings.json"
    documents = {path: read_document(path) for path in (defaults, Path(user_settings()), project, system)}
    if not _is_trusted([documents[path] for path in (defaults, Path(user_settings()), system)]):
        message = f"Gemini CLI does not trust {os.getcwd()}, so it runs no hooks there."
        yield Diagnosis(
            "problem", message, "Start gemini in each project, and trust the folder when it asks."
        )
    switches = {path: document.get(("hooksConfig", "enabled")) for path, document in documents.items()}
    deciding = [path for path, switch in switches.items() if switch is not None]
    if deciding and switches[deciding[-1]] is False:
        yield Diagnosis(
            "problem", f"{deciding[-1]} turns all hooks off.", "Remove hooksConfig.enabled from it."
        )
    for path, document in documents.items():
        disabled = document.get(("hooksConfig", "disabled"))
        if isinstance(disabled, list) and any(map(program_in, disabled)):
            yield Diagnosis(
                "problem", f"{path} turns our hooks off.", "In Gemini CLI, run: /hooks enable-all"
            )
    if limiting := file_limiting_reads(str(project_root())):
        yield Diagnosis(
            "note",
            f"{limiting} may restrict read_file, which carries the summaries, so output is left as it is.",
        )


def _is_trusted(settings: list[Document]) -> bool:
    """Whether the current folder is. Of the rules that cover it, the one with the longest path decides."""
    if forced := os.environ.get("GEMINI_CLI_TRUST_WORKSPACE"):
        return forced == "true"
    switches = [document.get(("security", "folderTrust", "enabled")) for document in settings]
    if [switch for switch in switches if switch is not None][-1:] == [False]:
        return True
    file = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or os.path.join(folder(), "trustedFolders.json")
    rules = read_document(Path(file)).value
    for path in sorted(rules, key=len, reverse=True):
        covered = os.path.dirname(path) if rules[path] == "TRUST_PARENT" else path
        if is_within(os.getcwd(), os.path.realpath(covered)):
            return rules[path] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False


def _probe(scratch: Path, output: str) -> tuple[str, dict[str, object]]:
    (scratch / "chats").mkdir()
    return "AfterTool", {
        "session_id": "doctor",
        "transcript_path": str(scratch / "chats" / "session.jsonl"),
        "tool_name": "run_shell_command",
        "tool_input": {"command": "pytest -v"},
        "tool_response": {"llmContent": f"Output: {output}\nProcess Group PGID: 1"},
    }


SETUP = AgentSetup("gemini", folder, _target, _probe, _check)
