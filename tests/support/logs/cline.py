import json

from tests.support.logs.writer import LogWriter, new_id


class ClineLog(LogWriter):
    agent = "cline"
    logs = LogWriter.logs - {"lines"}
    status, compaction = "idle", None

    def __init__(self, home, **place):
        super().__init__(home, **place)
        self.metadata = {"git": {"branch": self.branch}}

    @property
    def path(self):
        return self.home / ".cline/data/sessions" / self.session / f"{self.session}.messages.json"

    def content(self):
        return json.dumps({"messages": self.records}).encode()

    def save(self):
        super().save()
        manifest = {"cwd": self.folder, "status": self.status, "metadata": self.metadata}
        self.path.with_name(f"{self.session}.json").write_text(json.dumps(manifest))
        if self.compaction:
            self.path.with_name(f"{self.session}.compaction.json").write_text(json.dumps(self.compaction))
        return self

    def message(self, role, block, **fields):
        when = int(self.now.timestamp() * 1000)
        return self.add({"id": new_id("msg"), "role": role, "content": [block], "ts": when, **fields})

    def prompt(self, text):
        return self.message("user", {"type": "text", "text": f'<user_input mode="act">{text}</user_input>'})

    def reply(self, input=10, cache_read=100, output=5, text="Done.", block=None):
        usage = {"inputTokens": input + cache_read, "cacheReadTokens": cache_read, "outputTokens": output}
        model = {"id": "gpt-5.2", "provider": "openai"}
        return self.message(
            "assistant", block or {"type": "text", "text": text}, modelInfo=model, metrics=usage
        )

    def call(self, name, arguments, content, **fields):
        call = {"type": "tool_use", "id": new_id("call"), "name": name, "input": arguments}
        self.reply(0, 0, 0, block=call).wait(seconds=1)
        return self.message(
            "user", {"type": "tool_result", "tool_use_id": call["id"], "content": content, **fields}
        )

    def command(self, line, exit_code=0, output=""):
        return self.call("run_commands", {"commands": [line]}, [command_result(line, exit_code, output)])

    def edit(self, path):
        return self.call("editor", {"path": path}, json.dumps({"result": "Edited.", "success": True}))

    def interrupt(self):
        self.status = "cancelled"
        return self.command("make")

    def compact(self):
        summary = {"role": "user", "content": "We fixed it.", "metadata": {"kind": "compaction_summary"}}
        self.compaction = {"source_message_count": len(self.records), "messages": [summary]}
        return self

    def injected(self):
        return self.message("user", {"type": "text", "text": "Go on."}, metadata={"kind": "recovery_notice"})


def command_result(line, exit_code, output=""):
    if not exit_code:
        return {"query": line, "result": output, "success": True}
    error = f"Command exited with code {exit_code}"
    return {"query": line, "result": f"[{error}]\n{output}", "error": error, "success": False}
