from tests.support.logs.writer import LogWriter, new_id


class GeminiLog(LogWriter):
    agent = "gemini-cli"
    logs = LogWriter.logs - {"branch"}

    def __init__(self, home, **place):
        super().__init__(home, **place)
        self.add({"sessionId": self.session, "startTime": self.stamp(), "kind": "main"})

    @property
    def path(self):
        return self.home / ".gemini/tmp/shop/chats" / f"session-2026-03-02T09-00-{self.session}.jsonl"

    def save(self):
        super().save()
        (self.path.parents[1] / ".project_root").write_text(self.folder)
        return self

    def message(self, kind, content="", **fields):
        return self.add(
            {"id": new_id(), "timestamp": self.stamp(), "type": kind, "content": content, **fields}
        )

    def prompt(self, text, **fields):
        return self.message("user", [{"text": text}], **fields)

    def reply(self, input=10, cache_read=100, output=5, thoughts=0, text="Done.", **fields):
        tokens = {"input": input + cache_read, "cached": cache_read, "output": output, "thoughts": thoughts}
        return self.message("gemini", text, tokens=tokens, model="gemini-2.5-pro", **fields)

    def call(self, name, arguments, output, status="success"):
        call = {"id": new_id("call"), "name": name, "args": arguments, "status": "scheduled"}
        self.reply(0, 0, 0, toolCalls=[call]).wait(seconds=1)
        result = [{"functionResponse": {"response": {"output": output}}}]
        done = call | {"status": status, "timestamp": self.stamp(), "result": result}
        return self.add(self.records[-1] | {"toolCalls": [done]}).message("user", result)

    def command(self, line, exit_code=0, output=""):
        code = f"Exit Code: {exit_code}\n" if exit_code else ""
        text = f"<untrusted_context>\nOutput: {output}\n{code}Process Group PGID: 7\n</untrusted_context>"
        return self.call("run_shell_command", {"command": line}, text)

    def edit(self, path):
        return self.call("replace", {"file_path": path}, "Modified.")

    def interrupt(self):
        return self.message("info", "Request cancelled.")

    def compact(self):
        return self.prompt("We fixed it.").message("gemini", "Got it. Thanks for the additional context!")

    def injected(self):
        return self.prompt("<session_context>\nThis is the Gemini CLI.\n</session_context>")
