"""What each item of a Codex rollout puts into the context."""

import re

import msgspec

from threescore.agents.codex.log_records import CodexPart, Execution, Payload, text_of
from threescore.agents.codex.log_tools import SHELL_TOOLS, command_line, patch_in
from threescore.agents.reading.context_tracker import IMAGE_CHARACTERS, ContextTracker, ToolKind
from threescore.agents.reading.documents import first_text, object_in
from threescore.agents.reading.shell_results import full_path, kind_of_command
from threescore.agents.reading.tools import mcp_server, patched_files
from threescore.agents.reading.transcript import Transcript

DEFAULT_SUBAGENT = "default"
_SUBAGENT_TOOLS = ("wait_agent", "send_input", "close_agent", "resume_agent", "followup_task", "send_message")
_SUMMARY = "Another language model started to solve this problem"
_REMINDERS = ("<environment_context>", "<turn_aborted>", "<user_action>", "<image ", "</image>")
_INSTRUCTIONS = re.compile(r"# AGENTS\.md instructions(?: for (.+))?|<user_instructions>")
_LISTED_SKILL = re.compile(r"^- ([\w:.-]+): .*SKILL\.md.*", re.MULTILINE)
_LISTED_SERVER = re.compile(r"^- mcp__([\w-]+)\b.*", re.MULTILINE)
_SKILL_NAME = re.compile(r"<name>([^<\n]+)</name>")
_SCRIPTED = re.compile(r'\bcmd"?: ?("(?:[^"\\]|\\.)*+")')
_MOST_SCRIPT_STEPS = 100


class ScriptMemory(msgspec.Struct):
    """In code mode one call runs a script, whose `steps` are logged apart, each with its size."""

    steps: list[tuple[ToolKind, int]] = []
    call: str | None = None
    last_subagent: str = DEFAULT_SUBAGENT


class ContextItems:
    def __init__(self, log: Transcript, context: ContextTracker, memory: ScriptMemory) -> None:
        self._log, self._context, self._memory = log, context, memory

    def note(self, item: Payload) -> None:
        """Any item but a tool call or its result."""
        context = self._context
        if item.role == "assistant":
            context.say(text_of(item.content))
        elif item.type == "web_search_call":
            context.add_as(context.use("web", "web_search"), len(str(item.action or "")))
        elif item.type in ("compaction", "compaction_summary"):
            context.add("replies", len(item.encrypted_content) * 3 // 4, "summary")
        elif item.tools:
            context.add("fixed", len(item.tools), "system")
        elif item.type == "agent_message":
            # A thread's first message is its brief. Later ones are mostly its subagents' answers.
            is_brief = bool(context.name) and not context.last_call
            context.add_as(
                ToolKind("prompts", "prompt") if is_brief else self._answer(), size_of(item.content)
            )
        elif item.role:
            for part in item.content if isinstance(item.content, list) else [item.content]:
                self._told(item.role, text_of(part), size_of(part))

    def _told(self, role: str, text: str, size: int) -> None:
        context = self._context
        if role != "user":
            context.add("fixed", size, "system")
            for kind, listed in (("skill", _LISTED_SKILL), ("mcp", _LISTED_SERVER)):
                for entry in listed.finditer(text) if text.startswith("<") else ():
                    context.load("skill" if kind == "skill" else "mcp", entry[1], len(entry[0]))
        elif opening := _INSTRUCTIONS.match(text):
            context.add_instructions(full_path("AGENTS.md", opening[1] or self._log.here.folder), size)
        elif text.startswith("<skill>") and (name := _SKILL_NAME.search(text)):
            context.add_as(context.use("skill", name[1]), size)
        elif text.startswith("<subagent_notification>"):
            context.add_as(self._answer(), size)
        elif text.startswith("<user_shell_command>"):
            context.add("commands", size, "shell escape")
        elif text.startswith(_SUMMARY):
            context.add("replies", size, "summary")
        elif text.startswith(_REMINDERS):
            context.add("fixed", size, "reminders")
        else:
            context.add("prompts", size, "prompt")

    def request(self, call: Payload, given: dict[str, object]) -> None:
        call_id, name = call.call_id or call.id or "", call.name or "shell"
        written = call.arguments or call.input or call.action or ""
        self._context.call_tool(call_id, self._kind_of(name, call, given), len(str(written)))
        self._context.asked = name.startswith("request_user_input") or call.namespace == "message_user"
        if name in ("exec", "wait"):
            self._memory.call, self._memory.steps = call_id, []

    def _kind_of(self, name: str, call: Payload, given: dict[str, object]) -> ToolKind:
        if (patch := patch_in(call, given)) is not None:
            paths = (full_path(path, self._log.here.folder) for path in patched_files(patch))
            return ToolKind("replies", "apply_patch", tuple(paths))
        if name in SHELL_TOOLS:
            return self._command(given.get("cmd") or given.get("command"), name, first_text(given, "workdir"))
        if server := mcp_server(call.namespace or name):
            return self._server(server)
        if name == "spawn_agent":
            self._memory.last_subagent = first_text(given, "agent_type") or DEFAULT_SUBAGENT
            return self._context.use("subagent", self._memory.last_subagent)
        if name in _SUBAGENT_TOOLS:
            return self._answer()
        if name in ("view_image", "read_file") and (path := first_text(given, "path", "file_path")):
            return ToolKind("files", name, (full_path(path, self._log.here.folder),))
        script = text_of(call.input)
        # A copy of a parent's history has the script, but not its steps.
        if lines := [first_text(object_in(f'{{"cmd":{line}}}'), "cmd") for line in _SCRIPTED.findall(script)]:
            return self._command("\n".join(lines), name, "")
        runs = name in ("write_stdin", "wait") or "exec_command" in script or "write_stdin" in script
        return ToolKind("commands" if runs else "tools", name)

    def step_ended(self, step: Execution) -> None:
        """Something that a script did. What was called directly is known from its request."""
        memory = self._memory
        if memory.call is None or len(memory.steps) >= _MOST_SCRIPT_STEPS:
            return
        if step.type == "CommandExecution":
            kind = self._command(step.command, "exec_command", (step.cwd or "").removeprefix("file://"))
            memory.steps.append((kind, len(step.aggregated_output or "")))
        elif step.type == "McpToolCall":
            memory.steps.append((self._server(step.server or ""), len(step.result)))
        elif step.type == "WebSearch":
            memory.steps.append((self._context.use("web", "web_search"), len(step.result)))
        elif step.type == "FileChange":
            memory.steps.append((ToolKind("files", "apply_patch"), 0))

    def result(self, result: Payload) -> None:
        call_id, size, memory = result.call_id or "", size_of(result.output), self._memory
        steps = memory.steps if call_id == memory.call else []
        whole = sum(printed + 1 for _, printed in steps)
        for kind, printed in steps:
            self._context.add_as(kind, size * (printed + 1) // whole)
        self._context.add_result(call_id, 0 if steps else size)
        if call_id == memory.call:
            memory.call, memory.steps = None, []

    def _command(self, command: object, tool: str, folder: str) -> ToolKind:
        here = self._log.here.folder
        kind = kind_of_command(command_line(command), tool, full_path(folder, here) if folder else here)
        for path in kind.paths:
            # Codex has no tool for skills: the model reads the file.
            if path.endswith("/SKILL.md"):
                self._context.use("skill", path.split("/")[-2])
        return kind

    def _server(self, name: str) -> ToolKind:
        return self._context.use("mcp", name.replace("-", "_"))

    def _answer(self) -> ToolKind:
        return ToolKind("tools", f"subagent:{self._memory.last_subagent}")


def size_of(content: object) -> int:
    if isinstance(content, list):
        return sum(map(size_of, content))
    if isinstance(content, CodexPart):
        return IMAGE_CHARACTERS if content.image_url else len(content.text or content.encrypted_content)
    if isinstance(content, dict) and content.get("image_url"):
        return IMAGE_CHARACTERS
    return len(text_of(content))
