from tests.support.logs.writer import LogWriter, new_id


class PiLog(LogWriter):
    agent = "pi"
    logs = LogWriter.logs - {"branch"}
    leaf = None

    def __init__(self, home, **place):
        super().__init__(home, **place)
        self.add({"type": "session", "id": self.session, "timestamp": self.stamp(), "cwd": self.folder})

    @property
    def path(self):
        return self.home / ".pi/agent/sessions/--shop--" / f"2026-03-02T09-00-00-000Z_{self.session}.jsonl"

    def entry(self, kind, **fields):
        parent, self.leaf = self.leaf, new_id()
        return self.add(
            {"type": kind, "id": self.leaf, "parentId": parent, "timestamp": self.stamp(), **fields}
        )

    def message(self, role, text="", **fields):
        content = [{"type": "text", "text": text}]
        return self.entry("message", message={"role": role, "content": content, **fields})

    def prompt(self, text):
        return self.message("user", text)

    def reply(self, input=10, cache_read=100, output=5, text="Done.", **fields):
        usage = {"input": input, "cacheRead": cache_read, "cacheWrite": 0, "output": output}
        return self.message("assistant", text, provider="openai", model="gpt-5.2", usage=usage, **fields)

    def call(self, name, arguments, output, failed=False):
        call = {"type": "toolCall", "id": new_id("call"), "name": name, "arguments": arguments}
        self.reply(0, 0, 0, content=[call]).wait(seconds=1)
        return self.message("toolResult", output, toolCallId=call["id"], toolName=name, isError=failed)

    def command(self, line, exit_code=0, output=""):
        trailer = f"\n\nCommand exited with code {exit_code}" if exit_code else ""
        return self.call("bash", {"command": line}, output + trailer, bool(exit_code))

    def edit(self, path):
        return self.call("edit", {"path": path}, "Replaced.")

    def interrupt(self):
        return self.reply(0, 0, 0, "", stopReason="aborted")

    def compact(self, first_kept=None, **fields):
        self.entry("compaction", summary="We fixed it.", **fields)
        self.records[-1]["firstKeptEntryId"] = first_kept or self.leaf
        return self

    def injected(self):
        return self.entry("custom_message", content="Plan mode is on.").message("system", "You are pi.")
