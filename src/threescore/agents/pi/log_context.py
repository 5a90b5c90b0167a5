"""What pi's entries put into the context, and what is left of it after a compaction or a change of branch."""

import re

from threescore.agents.pi.log_records import PiEntry, PiMessage
from threescore.agents.reading.context_tracker import ContextTracker
from threescore.agents.reading.tools import ToolNames

TOOLS = ToolNames(
    shell=("bash", "powershell"),
    edit=("edit", "write"),
    read=("read",),
    search=("grep", "find", "ls"),
    subagent=("subagent",),
)
# `/skill:NAME words` is logged as the skill's text, and then the words.
SKILL = re.compile(r'<skill name="([^"\n]+)" location="[^"\n]+">\n.*?\n</skill>\s*', re.DOTALL)
_ATTACHED = re.compile(r'(?:<file name="[^"\n]+">.*?</file>\s*)*+', re.DOTALL)
_INSTRUCTIONS = re.compile(r'<project_instructions path="([^"\n]+)">([^<]*+(?:<(?!/?project_instr)[^<]*+)*+)')


def typed_text(message: PiMessage) -> str:
    """Files that were named with `@` on the command line come before it."""
    return _ATTACHED.sub("", message.text(), count=1)


def note_entry(entry: PiEntry, context: ContextTracker, folder: str | None) -> None:
    message = entry.message
    if message is None:
        _note_system(entry.system_message or PiMessage(), context)
        context.add("replies", len(entry.summary or ""), "summary")
        context.add("fixed", entry.size(), "reminders")
    elif message.role == "assistant":
        for block in message.blocks("thinking"):
            context.add("replies", len(block.thinking or " "), "thinking")
        context.say(message.text())
        for call in message.blocks("toolCall"):
            TOOLS.note(context, call.id or "", call.name, call.arguments, folder)
    elif message.role == "toolResult":
        context.add_result(message.tool_call_id or "", message.size())
    elif message.role == "user":
        typed = typed_text(message)
        context.add("files", message.size() - len(typed), "attachment")
        if skill := SKILL.match(typed):
            context.add_as(context.use("skill", skill[1]), skill.end())
        context.add("prompts", len(typed) - (skill.end() if skill else 0), "prompt")
    elif message.role == "system":
        _note_system(message, context)
    elif message.role != "bashExecution":
        context.add("fixed", message.size(), "reminders")
    elif not message.exclude_from_context:
        context.add("commands", len(message.command or "") + len(message.output or ""), "bash")


def _note_system(message: PiMessage, context: ContextTracker) -> None:
    text = message.text() + "".join(filter(None, (message.sections or {}).values()))
    files = _INSTRUCTIONS.findall(text)
    for path, content in files:
        context.add_instructions(path, len(content))
    rest = len(text) - sum(len(content) for _, content in files)
    context.add("fixed", rest + len(str(message.tools_added or "")), "system")


def refill(
    leaf: PiEntry | None, tree: dict[str, PiEntry], context: ContextTracker, folder: str | None
) -> None:
    """Notes all that the model is sent from `leaf`, in a context that has just started again."""
    used = list(context.used)
    for entry in _in_context(leaf, tree):
        note_entry(entry, context, folder)
    context.used, context.asked = used, False


def _in_context(leaf: PiEntry | None, tree: dict[str, PiEntry]) -> list[PiEntry]:
    """The latest compaction on the way to `leaf`, the entries that it kept, and those since."""
    entries: list[PiEntry] = []
    entry, compaction, seen = leaf, None, set()
    while entry and entry.id not in seen:
        seen.add(entry.id)
        if entry.type == "compaction":
            compaction = compaction or entry
        elif not (compaction and entry.message and entry.message.role == "system"):
            entries.append(entry)
        if compaction and compaction.first_kept_entry_id in (entry.id, None):
            break
        entry = tree.get(entry.parent_id or "")
    return [*filter(None, [compaction]), *reversed(entries)]
