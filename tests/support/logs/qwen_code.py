from tests.support.logs.writer import LogWriter, new_id


class QwenLog(LogWriter):
    agent = "qwen-code"

    @property
    def path(self):
        return self.home / ".qwen/projects/-home-dev-shop/chats" / f"{self.session}.jsonl"

    def record(self, kind, *parts, **fields):
        place = {"sessionId": self.session, "cwd": self.folder, "gitBranch": self.branch}
        message = {"role": "model" if kind == "assistant" else "user", "parts": list(parts)}
        head = {"uuid": new_id(), "timestamp": self.stamp(), "type": kind}
        return self.add(head | place | ({"message": message} if parts else {}) | fields)

    def system(self, subtype, **payload):
        return self.record("system", subtype=subtype, systemPayload=payload)

    def prompt(self, text, **fields):
        return self.record("user", {"text": text}, **fields)

    def telemetry(self, sent, cached, output, **fields):
        counts = {
            "input_token_count": sent,
            "cached_content_token_count": cached,
            "output_token_count": output,
        }
        event = {"event.name": "qwen-code.api_response", "model": "qwen3-coder-plus"}
        return self.system("ui_telemetry", uiEvent=event | counts | fields)

    def reply(self, input=10, cache_read=100, output=5, text="Done.", part=None):
        sent = input + cache_read
        usage = {
            "promptTokenCount": sent,
            "cachedContentTokenCount": cache_read,
            "candidatesTokenCount": output,
        }
        self.telemetry(sent, cache_read, output)
        return self.record("assistant", part or {"text": text}, model="qwen3-coder-plus", usageMetadata=usage)

    def call(self, name, arguments, response, **outcome):
        call = {"id": new_id("call"), "name": name}
        self.reply(0, 0, 0, part={"functionCall": call | {"args": arguments}}).wait(seconds=1)
        result = {"functionResponse": call | {"response": response}}
        return self.record("tool_result", result, toolCallResult=outcome)

    def command(self, line, exit_code=0, output=""):
        text = f"Command: {line}\nOutput: {output}\nError: (none)\nExit Code: {exit_code}\nSignal: (none)"
        return self.call("run_shell_command", {"command": line}, {"error" if exit_code else "output": text})

    def edit(self, path):
        return self.call("edit", {"file_path": path}, {"output": "Updated."})

    def interrupt(self):
        cancelled = {"error": "[Operation Cancelled] Reason: User cancelled tool execution."}
        return self.call("run_shell_command", {"command": "make"}, cancelled, status="cancelled")

    def compact(self):
        history = [{"role": "user", "parts": [{"text": "We fixed it."}]}]
        self.telemetry(900, 0, 30)
        return self.system("chat_compression", info={"originalTokenCount": 900}, compressedHistory=history)

    def injected(self):
        return self.prompt("The build is done.", subtype="notification")
