import json
import sqlite3
from contextlib import closing

from tests.support.logs.writer import LogWriter, new_id


class CursorTranscript(LogWriter):
    agent = "cursor"
    logs = frozenset({"commands", "lines"})

    @property
    def path(self):
        return (
            self.home
            / ".cursor/projects/home-dev-shop/agent-transcripts"
            / self.session
            / f"{self.session}.jsonl"
        )

    def message(self, role, **block):
        return self.add({"role": role, "message": {"content": [block]}})

    def prompt(self, text):
        return self.message(
            "user", type="text", text=f"<attached_files/>\n<user_query>\n{text}\n</user_query>"
        )

    def reply(self):
        return self.message("assistant", type="text", text="Done.")

    def command(self, line, exit_code=0, output=""):
        return self.message("assistant", type="tool_use", name="Shell", input={"command": line})

    def edit(self, path):
        return self.message("assistant", type="tool_use", name="StrReplace", input={"path": path})

    def injected(self):
        return self.message("user", type="text", text="<user_info>OS: linux</user_info>")


class CursorEditorLog(LogWriter):
    agent = "cursor"
    logs = frozenset({"commands", "exit codes", "times"})

    @property
    def path(self):
        return self.home / ".config/Cursor/User/globalStorage/state.vscdb"

    def bubble(self, kind, **fields):
        return self.add({"bubbleId": new_id(), "type": kind, "createdAt": self.stamp(), **fields})

    def prompt(self, text):
        return self.bubble(1, text=text, workspaceUris=[f"file://{self.folder}"])

    def reply(self):
        return self.bubble(2, text="Done.", tokenCount={"inputTokens": 0}, modelInfo={"modelName": "gpt-5"})

    def call(self, name, arguments, result):
        call = {
            "name": name,
            "status": "completed",
            "rawArgs": json.dumps(arguments),
            "result": json.dumps(result),
        }
        return self.bubble(2, toolFormerData=call)

    def command(self, line, exit_code=0, output=""):
        return self.call("run_terminal_cmd", {"command": line}, {"output": output, "exitCodeV2": exit_code})

    def edit(self, path):
        return self.call("search_replace", {"file_path": path}, {})

    def injected(self):
        return self.bubble(1, text="")

    def save(self):
        headers = [{"bubbleId": bubble["bubbleId"], "type": bubble["type"]} for bubble in self.records]
        rows = {f"bubbleId:{self.session}:{bubble['bubbleId']}": bubble for bubble in reversed(self.records)}
        rows[f"composerData:{self.session}"] = {"fullConversationHeadersOnly": headers}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path)) as db, db:
            db.execute(
                "CREATE TABLE IF NOT EXISTS cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)"
            )
            db.executemany(
                "INSERT INTO cursorDiskKV VALUES (?, ?)",
                [(key, json.dumps(row)) for key, row in rows.items()],
            )
        return self
