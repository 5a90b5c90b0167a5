"""Reports a tool call by what it does, for agents whose tools differ only in their names."""

import re
from dataclasses import dataclass

from threescore.agents.reading.context_tracker import ContextTracker, ToolKind
from threescore.agents.reading.documents import first_text, object_in
from threescore.agents.reading.shell_results import full_path, kind_of_command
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
_SUBAGENT_TYPE_NAMES = ("subagent_type", "agent_type", "agent_name")
_RANGE_NAMES = ("offset", "limit", "view_range", "start_line", "end_line")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class ToolNames:
    shell: tuple[str, ...]
    edit: tuple[str, ...]
    read: tuple[str, ...]
    search: tuple[str, ...] = ()
    web: tuple[str, ...] = ()
    subagent: tuple[str, ...] = ()
    skill: tuple[str, ...] = ()
    asking: tuple[str, ...] = ()
    # These give more of a running command's output.
    polling: tuple[str, ...] = ()

    def note(
        self,
        context: ContextTracker,
        id: str,
        name: str | None,
        arguments: object,
        folder: str | None,
        server: str = "",
    ) -> None:
        """Tells `context` of a call, whose result goes to `add_result` under `id`. `server` is an MCP one."""
        name, given = name or "", object_in(arguments)
        if server := server or mcp_server(name):
            kind = context.use("mcp", server)
        elif name in self.shell:
            kind = kind_of_command(first_text(given, "command"), name, folder)
        elif name in self.read or name in self.edit:
            paths = tuple(full_path(path, folder) for path in _paths_in(arguments))
            kind = ToolKind("files" if name in self.read else "replies", name, paths)
        elif name in self.subagent:
            kind = context.use("subagent", first_text(given, *_SUBAGENT_TYPE_NAMES) or name)
        elif name in self.skill:
            kind = context.use("skill", first_text(given, "skill", "name"))
        elif name in self.web:
            kind = context.use("web", name)
        elif name in self.search or name in self.polling:
            kind = ToolKind("search" if name in self.search else "commands", name)
        else:
            kind = ToolKind("prompts" if name in self.asking else "tools", name)
        context.call_tool(id, kind, len(str(arguments or "")))
        context.asked = name in self.asking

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
            edits = {f"{id}:{number}": one for number, one in enumerate(_paths_in(arguments))}
            for edit_id, edited in edits.items():
                log.file_use(edit_id, "edit", edited)
            return list(edits) or [id]
        return [id]


def _paths_in(arguments: object) -> list[str]:
    given = object_in(arguments)
    if path := first_text(given, *_PATH_NAMES):
        return [path]
    bare = arguments if isinstance(arguments, str) else ""
    return patched_files(first_text(given, "patchText", "patch", "input") or bare)


def patched_files(patch: str) -> list[str]:
    return [path.strip() for path in _PATCHED_FILE.findall(patch)]


def mcp_server(tool: str) -> str:
    """`github` for `mcp__github__search`, and nothing for a tool of the agent's own."""
    return tool.split("__")[1] if tool.startswith("mcp__") else ""
