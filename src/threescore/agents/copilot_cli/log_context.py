"""What each of Copilot CLI's events puts into the context, and which call it goes with."""

from threescore.agents.copilot_cli.log_records import CopilotRecord, CopilotToolResult, CopilotUsage, Data
from threescore.agents.copilot_cli.log_usage import Counted, UsageReconciler
from threescore.agents.reading.context import ResetKind
from threescore.agents.reading.context_tracker import ContextNews, ContextTracker
from threescore.agents.reading.tools import ToolNames
from threescore.agents.reading.transcript import Transcript

TOOLS = ToolNames(
    shell=("bash", "powershell"),
    edit=("edit", "create", "str_replace", "apply_patch"),
    read=("view",),
    search=("grep", "rg", "glob", "lsp"),
    web=("web_fetch", "web_search"),
    subagent=("task",),
    skill=("skill",),
    asking=("ask_user", "exit_plan_mode"),
    polling=("read_bash", "write_bash", "read_powershell", "write_powershell"),
)
_RESETS: dict[str | None, ResetKind] = {
    "session.truncation": "trimming",
    "session.context_cleared": "clearing",
}
CONTEXT_EVENTS = (
    "session.usage_record",
    "session.compaction_complete",
    "session.truncation",
    "session.context_cleared",
    "subagent.started",
    "system.notification",
)


def is_typed(message: Data) -> bool:
    """Skills and other agents write messages in the person's name."""
    source, text = str(message.source), str(message.content)
    return not source.startswith(("skill-", "agent-")) and not text.startswith("<skill-context")


def result_text(data: Data) -> str:
    return (data.result.content if isinstance(data.result, CopilotToolResult) else data.result) or ""


class CallNotes:
    """A call's usage is logged before its message, and its tool calls after that."""

    def __init__(self, log: Transcript, ledger: UsageReconciler) -> None:
        self._log, self._ledger = log, ledger
        self._latest: dict[str, Counted] = {}

    def take(self, id: str, record: CopilotRecord, data: Data, model: str | None) -> None:
        log, kind = self._log, record.type
        context = log.here.context(record.agent_id or data.parent_tool_call_id or "")
        if kind == "session.usage_record" and data.usage:
            self._ledger.add_record(self._call(id, data.usage, context))
        elif kind == "assistant.message":
            self._message(id, data, data.model or model, context)
        elif kind == "tool.execution_start":
            call, server = data.tool_call_id or "", data.mcp_server_name or ""
            TOOLS.note(context, call, data.tool_name, data.arguments, log.here.folder, server)
            self._add_to_latest(context)
        elif kind == "tool.execution_complete":
            context.add_result(data.tool_call_id or "", len(result_text(data) or str(data.error or "")))
        elif kind == "user.message" and isinstance(data.content, str):
            _note_told(data, data.content, context)
        elif kind == "system.notification":
            context.add("tools", len(str(data.content or "")), "notification")
        elif kind == "subagent.started" and context.name:
            context.subagent_type = data.agent_name
        elif kind == "session.compaction_complete":
            self._compacted(id, data, model, context)
        elif kind in _RESETS:
            log.reset(id, context, _RESETS[kind])

    def _call(self, id: str, usage: CopilotUsage, context: ContextTracker) -> Counted:
        purpose, now = usage.interaction_type or "", self._log.here.now
        if "compaction" in purpose or "background" in purpose:
            side = ContextNews(context.name)
            return Counted(id, now, usage, side, "compaction" if "compaction" in purpose else "other")
        context.send()
        call = self._latest[context.name] = Counted(id, now, usage, context.take())
        return call

    def _message(self, id: str, data: Data, model: str | None, context: ContextTracker) -> None:
        usage, latest = CopilotUsage(model, output_tokens=data.output_tokens), self._latest.get(context.name)
        # Older versions have no record of usage before the message.
        if latest is None or latest.acted:
            latest = self._call(f"{id}:output", usage, context)
        latest.acted = True
        self._ledger.add_message(Counted(f"{id}:output", self._log.here.now, usage, latest.news, acted=True))
        context.add("replies", len(data.reasoning_text or ""), "thinking")
        context.say(data.content if isinstance(data.content, str) else "")
        self._add_to_latest(context)

    def _add_to_latest(self, context: ContextTracker) -> None:
        more = context.take()
        if latest := self._latest.get(context.name):
            latest.news.used, latest.news.asked = (*latest.news.used, *more.used), more.asked

    def _compacted(self, id: str, data: Data, model: str | None, context: ContextTracker) -> None:
        if usage := data.compaction_tokens_used:
            latest = self._latest.get(context.name)
            usage.model, usage.is_byok = usage.model or model, latest.usage.is_byok if latest else None
            context.send()
            self._ledger.add_compaction(
                Counted(f"{id}:call", self._log.here.now, usage, context.take(), "compaction")
            )
        if data.success is not False:
            automatic = data.trigger != "manual" if data.trigger else None
            self._log.reset(id, context, automatic=automatic, tokens_before=data.pre_compaction_tokens)
            context.add("replies", len(data.summary_content or ""), "summary")


def _note_told(message: Data, text: str, context: ContextTracker) -> None:
    source = str(message.source)
    if source.startswith("skill-"):
        context.add("tools", len(text), f"skill:{source.removeprefix('skill-')}")
    elif is_typed(message) or context.name:
        context.add("prompts", len(text), "prompt")
    else:
        context.add("tools", len(text), "notification")
    context.add("fixed", len(message.transformed_content or "") - len(text), "reminders")
