"""Puts our hooks into Gemini CLI's settings."""

from collections.abc import Iterator
from pathlib import Path

from threescore.agents.gemini_cli.hooks import user_settings
from threescore.agents.gemini_cli.policy import file_limiting_reads, folder
from threescore.agents.live.setup.agent import AgentSetup, Diagnosis, project_root, read_document
from threescore.agents.live.setup.launcher import InstallRequest, program_in
from threescore.agents.live.setup.targets import SharedSettings

_EVENTS = {
    "BeforeAgent": None,
    "AfterTool": "^(run_shell_command|read_file|grep_search)$",
    "AfterAgent": None,
}


def _target(request: InstallRequest) -> SharedSettings:
    path = request.project / ".gemini" / "settings.json" if request.project else Path(user_settings())
    return SharedSettings(path, request, _EVENTS, timeout=30_000)


def _check(request: InstallRequest) -> Iterator[Diagnosis]:
    for path in dict.fromkeys((Path(user_settings()), project_root() / ".gemini" / "settings.json")):
        document = read_document(path)
        if document.get(("hooksConfig", "enabled")) is False:
            yield Diagnosis("problem", f"{path} turns all hooks off.", "Remove hooksConfig.enabled from it.")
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
