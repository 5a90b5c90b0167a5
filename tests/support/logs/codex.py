import json
from collections import Counter

from tests.support.logs.writer import LogWriter, new_id


class CodexLog(LogWriter):
    agent = "codex"

    def __init__(self, home, *, meta=None, **place):
        super().__init__(home, **place)
        self.total = Counter()
        start = {"id": self.session, "cwd": self.folder, "source": "cli", "git": {"branch": self.branch}}
        self.record("session_meta", **start | (meta or {})).record("turn_context", model="gpt-5.2-codex")

    @property
    def path(self):
        return self.home / ".codex/sessions/2026/03/02" / f"rollout-2026-03-02T09-00-00-{self.session}.jsonl"

    def record(self, kind, **payload):
        return self.add({"timestamp": self.stamp(), "type": kind, "payload": payload})

    def item(self, **item):
        return self.record("event_msg", type="item_completed", item=item)

    def prompt(self, text):
        self.record(
            "response_item", type="message", role="user", content=[{"type": "input_text", "text": text}]
        )
        return self.record("event_msg", type="user_message", message=text)

    def reply(self, input=10, cache_read=100, output=5, text="Done."):
        last = {
            "input_tokens": input + cache_read,
            "cached_input_tokens": cache_read,
            "output_tokens": output,
        }
        self.total.update(last)
        self.record("event_msg", type="agent_message", message=text)
        self.record("response_item", type="message", role="assistant", content=[{"text": text}])
        info = {"total_token_usage": dict(self.total), "last_token_usage": last}
        return self.record("event_msg", type="token_count", info=info)

    def call(self, name, **arguments):
        self.last_call = new_id("call")
        request = {"name": name, "arguments": json.dumps(arguments), "call_id": self.last_call}
        return self.record("response_item", type="function_call", **request).wait(seconds=1)

    def result(self, output):
        return self.record(
            "response_item", type="function_call_output", call_id=self.last_call, output=output
        )

    def command(self, line, exit_code=0, output=""):
        header = f"Wall time: 1.0 seconds\nProcess exited with code {exit_code}\nOutput:\n"
        return self.call("exec_command", cmd=line).result(header + output)

    def edit(self, path):
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-a\n+b\n*** End Patch"
        return self.call("apply_patch", input=patch).result("Exit code: 0\nOutput:\nSuccess.")

    def interrupt(self):
        return self.record("event_msg", type="turn_aborted", reason="interrupted")

    def compact(self):
        summary = {"type": "compaction", "encrypted_content": "A" * 400}
        return self.record("compacted", message="", replacement_history=[summary])

    def injected(self):
        text = "<environment_context>\n  <cwd>/home/dev/shop</cwd>\n</environment_context>"
        return self.record("response_item", type="message", role="user", content=[{"text": text}])

    def inherit(self, parent):
        """Begin as a fork does: with the parent's records, under new times."""
        self.records += [record | {"timestamp": self.stamp()} for record in parent.records]
        self.total = parent.total.copy()
        return self
