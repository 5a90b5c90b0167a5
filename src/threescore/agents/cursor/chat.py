"""One Cursor chat. It can be in a transcript and in the editor's database, and neither has the other's ids.

So events are numbered by kind and order, which both agree on.
"""

from collections import Counter

from threescore.agents.reading.tools import ToolNames
from threescore.agents.reading.transcript import Transcript

TOOLS = ToolNames(
    shell=("Shell", "run_terminal_cmd", "run_terminal_command_v2"),
    edit=(
        "Write",
        "StrReplace",
        "Edit",
        "Delete",
        "ApplyPatch",
        "write",
        "search_replace",
        "edit_file",
        "edit_file_v2",
        "apply_patch",
        "delete_file",
    ),
    read=("Read", "ReadFile", "read_file", "read_file_v2"),
)


class Chat:
    def __init__(self, log: Transcript, id: str) -> None:
        self._log, self._id, self._counts = log, id, Counter[str]()

    def prompt(self, text: str) -> None:
        if text.strip():
            self._log.prompt(self._next_id("prompt"), text)

    def reply(self, model: str | None = None) -> None:
        """Cursor keeps no usable token counts, so a turn is one response of unknown size."""
        self._log.response(f"{self._id}:reply:{self._counts['prompt']}", model)

    def tool(self, name: str | None, arguments: object) -> list[str]:
        kinds = {"command": TOOLS.shell, "edit": TOOLS.edit, "read": TOOLS.read}
        kind = next((kind for kind, names in kinds.items() if name in names), None)
        return TOOLS.report(self._log, self._next_id(kind), name, arguments) if kind else []

    def _next_id(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{self._id}:{kind}:{self._counts[kind]}"
