"""The four wire protocols that agent CLIs speak to their models, as far as a scripted model needs them."""

import json
from dataclasses import dataclass

INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 1000, 400, 50  # of a reply; the input includes the cached


@dataclass
class Billed:
    """What a reply reports as its usage."""

    input: int = INPUT_TOKENS
    cached: int = CACHED_TOKENS
    output: int = OUTPUT_TOKENS


@dataclass
class Say:
    """The model ends its turn."""

    text: str


@dataclass
class Shell:
    """The model runs a command with whichever shell tool the agent offers. `extra` adds arguments."""

    command: str
    extra: dict | None = None


@dataclass
class Tool:
    """The model calls a tool by the agent's own name for it."""

    name: str
    arguments: dict
    namespace: str | None = None


def _text_of(content):
    if isinstance(content, list):
        return "\n".join(part.get("text", "") for part in content)
    return content or ""


def _described(step):
    return {"command": step.command, "description": "Run a command", **(step.extra or {})}


def _stream(events, named=False):
    lines = (
        (f"event: {event['type']}\n" if named else "") + f"data: {json.dumps(event)}\n\n" for event in events
    )
    return "text/event-stream", "".join(lines)


class Messages:
    """Claude Code."""

    def __init__(self, body):
        self.body = body
        self.offers_shell = any(tool.get("name") == "Bash" for tool in body.get("tools", ()))
        self.user_turns = [turn["content"] for turn in body["messages"] if turn["role"] == "user"]

    def results(self):
        blocks = (block for turn in self.user_turns if isinstance(turn, list) for block in turn)
        return {b["tool_use_id"]: _text_of(b.get("content")) for b in blocks if b["type"] == "tool_result"}

    def reply(self, step, call_id, tokens):
        if isinstance(step, Shell):
            step = Tool("Bash", _described(step))
        if isinstance(step, Tool):
            block = {"type": "tool_use", "id": call_id, "name": step.name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}
        usage = {
            "input_tokens": tokens.input - tokens.cached,
            "cache_read_input_tokens": tokens.cached,
            "output_tokens": tokens.output,
        }
        message = {"id": f"msg_{call_id}", "type": "message", "role": "assistant", "content": []}
        stop_reason = "tool_use" if isinstance(step, Tool) else "end_turn"
        events = [
            {"type": "message_start", "message": {**message, "model": self.body["model"], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
            {"type": "message_stop"},
        ]
        return _stream(events, named=True)


class Responses:
    """Codex. In code mode the model writes JavaScript that calls the tools."""

    def __init__(self, body):
        self.items = body["input"]
        self.calls_directly = any(tool.get("name") == "exec_command" for tool in body.get("tools") or ())
        wants_title = "format" in (body.get("text") or {})
        self.offers_shell = "exec_command" in json.dumps(body) and not wants_title
        self.user_turns = [
            item for item in self.items if item.get("role") == "user" or item.get("type") == "agent_message"
        ]

    def results(self):
        outputs = (item for item in self.items if item.get("type", "").endswith("call_output"))
        return {item["call_id"]: _text_of(item["output"]) for item in outputs}

    def reply(self, step, call_id, tokens):
        usage = {
            "input_tokens": tokens.input,
            "input_tokens_details": {"cached_tokens": tokens.cached},
            "output_tokens": tokens.output,
            "total_tokens": tokens.input + tokens.output,
        }
        events = [
            {"type": "response.created", "response": {"id": f"resp_{call_id}"}},
            {"type": "response.output_item.done", "item": self._item(step, call_id)},
            {"type": "response.completed", "response": {"id": f"resp_{call_id}", "usage": usage}},
        ]
        return _stream(events, named=True)

    def _item(self, step, call_id):
        if isinstance(step, Say):
            content = [{"type": "output_text", "text": step.text}]
            return {"type": "message", "role": "assistant", "id": f"msg_{call_id}", "content": content}
        if isinstance(step, Shell):
            step = Tool("exec_command", {"cmd": step.command, **(step.extra or {})})
            if not self.calls_directly:
                script = f"text(await tools.exec_command({json.dumps(step.arguments)}));"
                return {"type": "custom_tool_call", "call_id": call_id, "name": "exec", "input": script}
        call = {"call_id": call_id, "name": step.name, "arguments": json.dumps(step.arguments)}
        return {"type": "function_call", **call, **({"namespace": step.namespace} if step.namespace else {})}


class GenerateContent:
    """Gemini CLI."""

    def __init__(self, body):
        self.offers_shell = "run_shell_command" in json.dumps(body.get("tools", ()))
        self.user_turns = [turn["parts"] for turn in body["contents"] if turn["role"] == "user"]

    def results(self):
        answers = (p["functionResponse"] for turn in self.user_turns for p in turn if "functionResponse" in p)
        return {answer["id"]: "\n".join(map(str, answer["response"].values())) for answer in answers}

    def reply(self, step, call_id, tokens):
        if isinstance(step, Shell):
            step = Tool("run_shell_command", _described(step))
        if isinstance(step, Tool):
            part = {"functionCall": {"id": call_id, "name": step.name, "args": step.arguments}}
        else:
            part = {"text": step.text}
        usage = {
            "promptTokenCount": tokens.input,
            "cachedContentTokenCount": tokens.cached,
            "candidatesTokenCount": tokens.output,
            "totalTokenCount": tokens.input + tokens.output,
        }
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return _stream([{"candidates": [candidate], "usageMetadata": usage}])


class ChatCompletions:
    """Every other agent."""

    SHELL_TOOLS = ("bash", "run_shell_command", "run_commands")

    def __init__(self, body):
        self.body = body
        offered = {tool.get("function", {}).get("name") for tool in body.get("tools") or ()}
        self.shell = next((name for name in self.SHELL_TOOLS if name in offered), None)
        self.offers_shell = self.shell is not None
        self.user_turns = [turn["content"] for turn in body["messages"] if turn["role"] == "user"]

    def results(self):
        answers = (turn for turn in self.body["messages"] if turn["role"] == "tool")
        return {answer["tool_call_id"]: _text_of(answer["content"]) for answer in answers}

    def reply(self, step, call_id, tokens):
        if isinstance(step, Shell):
            takes_many = self.shell == "run_commands"
            step = Tool(self.shell, {"commands": [step.command]} if takes_many else _described(step))
        if isinstance(step, Tool):
            function = {"name": step.name, "arguments": json.dumps(step.arguments)}
            call = {"index": 0, "id": call_id, "type": "function", "function": function}
            message, reason = {"role": "assistant", "content": "", "tool_calls": [call]}, "tool_calls"
        else:
            message, reason = {"role": "assistant", "content": step.text}, "stop"
        usage = {
            "prompt_tokens": tokens.input,
            "prompt_tokens_details": {"cached_tokens": tokens.cached},
            "completion_tokens": tokens.output,
            "total_tokens": tokens.input + tokens.output,
        }
        head = {"id": f"chatcmpl-{call_id}", "model": self.body["model"], "created": 0}
        if not self.body.get("stream"):
            choice = {"index": 0, "message": message, "finish_reason": reason}
            whole = {**head, "object": "chat.completion", "choices": [choice], "usage": usage}
            return "application/json", json.dumps(whole)
        kind, text = _stream(
            [
                {**head, "choices": [{"index": 0, "delta": message}]},
                {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage},
            ]
        )
        return kind, text + "data: [DONE]\n\n"


PROTOCOLS = {
    "/messages": Messages,
    "/responses": Responses,
    ":streamGenerateContent": GenerateContent,
    "/chat/completions": ChatCompletions,
}
