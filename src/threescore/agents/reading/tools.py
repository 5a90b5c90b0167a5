"""Reports a tool call by what it does, for agents whose tools differ only in their names."""

import re
from dataclasses import dataclass

from threescore.agents.reading.documents import first_text, object_in
from threescore.agents.reading.transcript import Transcript

_PATH_NAMES = (
    "file_path",
    "filePath",
    "path",
    "absolute_path",
    "target_file",
    "targetFile",
    "relativeWorkspacePath",
)
_RANGE_NAMES = ("offset", "limit", "view_range", "start_line", "end_line")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class ToolNames:
    shell: tuple[str, ...]
    edit: tuple[str, ...]
    read: tuple[str, ...]

    def report(
        self, log: Transcript, id: str, name: str | None, arguments: object, call_id: str | None = None
    ) -> list[str]:
        """Returns the ids of the events that the call's result will finish."""
        given = object_in(arguments)
        path = first_text(given, *_PATH_NAMES)
        if name in self.shell and (line := first_text(given, "command")):
            log.command(id, line, call_id=call_id)
        elif name in self.read and path:
            part = " ".join(f"{given[bound]}" for bound in _RANGE_NAMES if given.get(bound))
            log.file_use(id, "read", path, part=part[:100])
        elif name in self.edit:
            patch = first_text(given, "patchText", "patch", "input") or (
                arguments if isinstance(arguments, str) else ""
            )
            edits = {
                f"{id}:{number}": one for number, one in enumerate([path] if path else patched_files(patch))
            }
            for edit_id, edited in edits.items():
                log.file_use(edit_id, "edit", edited)
            return list(edits) or [id]
        return [id]


def patched_files(patch: str) -> list[str]:
    return [path.strip() for path in _PATCHED_FILE.findall(patch)]


def mcp_server(tool: str) -> str:
    """`github` for `mcp__github__search`, and nothing for a tool of the agent's own."""
    return tool.split("__")[1] if tool.startswith("mcp__") else ""
