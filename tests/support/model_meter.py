"""Bills a scripted model's requests by what they really hold, and keeps the true cause of every token.

It shares no code with the readers. A test names the cause of each tool's result, and says what was typed
and what the model replied.
"""

import json
from collections import Counter
from dataclasses import dataclass

from tests.support.model_protocols import Billed, Say, Shell

CHARACTERS_PER_TOKEN = 4


@dataclass
class MeteredCall:
    """Tokens by cause: those that the cache had, and those that it lacked."""

    cached: Counter
    uncached: Counter
    output: int


class Meter:
    """For Claude Code's and Codex's protocols. Its cache holds every prefix of every earlier request."""

    def __init__(self, prompts, replies, cause_of):
        self.calls = []
        self._prompts, self._replies, self._cause_of = prompts, replies, cause_of
        self._result_causes, self._prefixes = {}, set()

    def bill(self, body, step, call_id):
        if not isinstance(step, Say):
            self._result_causes[call_id] = self._cause_of(step)
        call, prefix = MeteredCall(Counter(), Counter(), _tokens(_written(step))), 0
        for cause, text in self._parts(body):
            prefix = hash((prefix, text))
            (call.cached if prefix in self._prefixes else call.uncached)[cause] += _tokens(text)
            self._prefixes.add(prefix)
        self.calls.append(call)
        return Billed(call.cached.total() + call.uncached.total(), call.cached.total(), call.output)

    def _parts(self, body):
        yield "fixed", json.dumps(body.get("tools") or [])
        for text in _texts(body.get("system") or body.get("instructions")):
            # A header that changes with each request, which the vendor keeps from the model.
            if not text.startswith("x-anthropic-billing-header"):
                yield "fixed", text
        for item in body.get("messages") or body["input"]:
            content = item.get("content", [item])
            for block in [{"text": content}] if isinstance(content, str) else content:
                yield from self._block(block, item.get("role") or item.get("type"))

    def _block(self, block, role):
        kind = block.get("type", "")
        if kind == "tool_result" or kind.endswith("call_output"):
            cause = self._result_causes[block.get("tool_use_id") or block["call_id"]]
            yield from ((cause, text) for text in _texts(block.get("content") or block.get("output")))
        elif kind == "tool_use" or kind.endswith("_call"):
            given = block.get("input") or block.get("arguments")
            yield "replies", given if isinstance(given, str) else json.dumps(given)
        elif (text := block.get("text") or block.get("encrypted_content")) is None:
            yield "fixed", json.dumps({name: block[name] for name in block.keys() - {"cache_control", "id"}})
        elif role == "assistant":
            yield "replies", text
        elif text.strip() in self._prompts:
            yield "prompts", text
        elif any(reply in text for reply in self._replies):
            # The model's words come back as a subagent's answer, or as the summary of a compaction.
            yield "tools" if role == "agent_message" else "replies", text
        else:
            yield "fixed", text


def _texts(content):
    return [part.get("text", "") for part in content] if isinstance(content, list) else [content or ""]


def _written(step):
    if isinstance(step, Say):
        return step.text
    return json.dumps({"command": step.command} if isinstance(step, Shell) else step.arguments)


def _tokens(text):
    return -(-len(text) // CHARACTERS_PER_TOKEN)
