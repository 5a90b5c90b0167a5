from tests.support.logs.writer import LogWriter, new_id


class CopilotLog(LogWriter):
    agent = "copilot-cli"

    def __init__(self, home, **place):
        super().__init__(home, **place)
        self.event(
            "session.start", sessionId=self.session, context={"cwd": self.folder, "branch": self.branch}
        )

    @property
    def path(self):
        return self.home / ".copilot/session-state" / self.session / "events.jsonl"

    def event(self, kind, **data):
        return self.add({"type": kind, "data": data, "id": new_id(), "timestamp": self.stamp()})

    def prompt(self, text, **data):
        return self.event(
            "user.message", content=text, transformedContent=f"<current_datetime/>{text}", **data
        )

    def reply(self, input=10, cache_read=100, output=5, text="Done."):
        usage = {"model": "gpt-4.1", "inputTokens": input + cache_read, "cacheReadTokens": cache_read}
        return self.event("session.usage_record", usage=usage | {"outputTokens": output}).event(
            "assistant.message", content=text
        )

    def call(self, name, arguments, **result):
        id = new_id("call")
        self.event("tool.execution_start", toolCallId=id, toolName=name, arguments=arguments).wait(seconds=1)
        return self.event("tool.execution_complete", toolCallId=id, **{"success": True} | result)

    def command(self, line, exit_code=0, output=""):
        return self.call(
            "bash", {"command": line}, result={"content": f"{output}\n<exited with exit code {exit_code}>"}
        )

    def edit(self, path):
        return self.call("edit", {"path": path})

    def interrupt(self):
        return self.event("abort", reason="user initiated")

    def compact(self, **data):
        return self.event("session.compaction_complete", success=True, summaryContent="We fixed it.", **data)

    def injected(self):
        return self.prompt("Review the diff.", source="skill-review").prompt("")
