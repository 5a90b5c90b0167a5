from tests.support.logs.writer import LogWriter, new_id


class ClaudeLog(LogWriter):
    agent = "claude-code"

    @property
    def path(self):
        return self.home / ".claude/projects/-home-dev-shop" / f"{self.session}.jsonl"

    def record(self, kind, **fields):
        common = {
            "uuid": new_id(),
            "sessionId": self.session,
            "timestamp": self.stamp(),
            "version": "2.1.100",
        }
        return self.add({"type": kind, **common, "cwd": self.folder, "gitBranch": self.branch, **fields})

    def prompt(self, content, **fields):
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def reply(self, input=10, cache_read=100, output=5, *, cache_write=0, id=None, blocks=None, **fields):
        usage = {"input_tokens": input, "output_tokens": output, "cache_read_input_tokens": cache_read}
        message = {
            "id": id or new_id("msg"),
            "model": fields.pop("model", "claude-sonnet-4-5-20250929"),
            "content": blocks or [{"type": "text", "text": fields.pop("text", "Done.")}],
            "usage": usage | {"cache_creation_input_tokens": cache_write} | fields.pop("usage", {}),
        }
        return self.record("assistant", message=message, **fields)

    def call(self, name, given, id=None):
        self.last_call = id or new_id("toolu")
        return self.reply(
            0, 0, 0, blocks=[{"type": "tool_use", "id": self.last_call, "name": name, "input": given}]
        )

    def result(self, content, *, is_error=False, **fields):
        block = {
            "type": "tool_result",
            "tool_use_id": self.last_call,
            "content": content,
            "is_error": is_error,
        }
        return self.prompt([block], **fields)

    def command(self, line, exit_code=0, output="", *, id=None):
        self.call("Bash", {"command": line}, id).wait(seconds=1)
        return self.result(
            f"Exit code {exit_code}\n{output}" if exit_code else output, is_error=bool(exit_code)
        )

    def edit(self, path):
        return self.call("Edit", {"file_path": path}).wait(seconds=1).result("Updated.")

    def read(self, path):
        return self.call("Read", {"file_path": path}).wait(seconds=1).result("1  import os\n" * 50)

    def interrupt(self):
        return self.prompt([{"type": "text", "text": "[Request interrupted by user]"}])

    def compact(self, tokens_before=150_000):
        self.record(
            "system",
            subtype="compact_boundary",
            compactMetadata={"trigger": "auto", "preTokens": tokens_before},
        )
        return self.prompt("This session is being continued. We fixed the cart.", isCompactSummary=True)

    def injected(self):
        return self.prompt("Base directory for this skill: /skills/review", isMeta=True)

    def queue(self, operation, content=None):
        fields = {
            "operation": operation,
            "timestamp": self.stamp(),
            "sessionId": self.session,
            "content": content,
        }
        return self.add({"type": "queue-operation", **fields})
