import json
import sqlite3
from contextlib import closing

from tests.support.logs.writer import LogWriter, new_id

SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, parent_id, directory, permission);
CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id, time_created, time_updated, data);
CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id, data);
"""
SECOND_SCHEMA = """
CREATE TABLE IF NOT EXISTS session_v2 (id TEXT PRIMARY KEY, parent_id, directory, fork_session_id);
CREATE TABLE IF NOT EXISTS session_message
    (id PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);
"""


class OpenCodeLog(LogWriter):
    """`save` writes the first database; `save_files` and `save_second` write the other generations."""

    agent = "opencode"
    logs = LogWriter.logs - {"branch", "lines"}
    parent = permission = None

    @property
    def path(self):
        return self.home / ".local/share/opencode/opencode.db"

    @property
    def milliseconds(self):
        return int(self.now.timestamp() * 1000)

    def message(self, role, *parts, **fields):
        return self.add(
            (new_id("msg"), {"role": role, "time": {"created": self.milliseconds}, **fields}, list(parts))
        )

    def prompt(self, text, **part):
        return self.message("user", {"type": "text", "text": text, **part})

    def reply(self, input=10, cache_read=100, output=5, *, part=None, text="Done.", **counts):
        tokens = {"input": input, "output": output, "cache": {"read": cache_read, "write": 0}, **counts}
        parts = [part or {"type": "text", "text": text}, {"type": "step-finish", "tokens": tokens}]
        return self.message("assistant", *parts, modelID="gpt-5.2-codex", tokens=tokens)

    def call(self, tool, given, **state):
        state = {"status": "completed", "input": given} | state
        return self.reply(
            0, 0, 0, part={"type": "tool", "tool": tool, "callID": new_id("call"), "state": state}
        )

    def command(self, line, exit_code=0, output=""):
        return self.call("bash", {"command": line}, output=output, metadata={"exit": exit_code})

    def edit(self, path):
        return self.call("edit", {"filePath": path})

    def interrupt(self):
        return self.message("assistant", error={"name": "MessageAbortedError"})

    def compact(self):
        self.message("user", {"type": "compaction"}).wait(seconds=1).reply(text="We fixed it.")
        self.records[-1][1]["summary"] = True
        return self

    def injected(self):
        return self.prompt("Continue if you have next steps", synthetic=True).message(
            "user", {"type": "compaction"}
        )

    def connect(self, schema):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self.path, isolation_level=None)
        db.executescript("PRAGMA synchronous = OFF;" + schema)
        return db

    def save(self):
        with closing(self.connect(SCHEMA)) as db:
            db.execute(
                "REPLACE INTO session VALUES (?, ?, ?, ?)",
                (self.session, self.parent, self.folder, self.permission),
            )
            for id, message, parts in self.records:
                row = (id, self.session, message["time"]["created"], self.milliseconds, json.dumps(message))
                db.execute("REPLACE INTO message VALUES (?, ?, ?, ?, ?)", row)
                for number, part in enumerate(parts):
                    db.execute("REPLACE INTO part VALUES (?, ?, ?)", (f"{id}-{number}", id, json.dumps(part)))
        return self

    def save_files(self):
        files = {
            f"session/project/{self.session}": {
                "id": self.session,
                "directory": self.folder,
                "parentID": self.parent,
            }
        }
        for id, message, parts in self.records:
            files[f"message/{self.session}/{id}"] = message
            files |= {f"part/{id}/prt_{number}": part for number, part in enumerate(parts)}
        for name, content in files.items():
            path = self.path.parent / "storage" / f"{name}.json"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(content))
        return self

    def save_second(self):
        with closing(self.connect(SECOND_SCHEMA)) as db:
            db.execute(
                "REPLACE INTO session_v2 VALUES (?, ?, ?, NULL)", (self.session, self.parent, self.folder)
            )
            for number, (_, message, parts) in enumerate(self.records):
                kind, data = _in_second_form(message, parts)
                row = (
                    f"{self.session}-{number}",
                    self.session,
                    kind,
                    number,
                    0,
                    self.milliseconds,
                    json.dumps(data),
                )
                db.execute("REPLACE INTO session_message VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        return self


def _in_second_form(message, parts):
    if message["role"] == "user":
        kind = (
            "compaction" if "text" not in parts[0] else "synthetic" if parts[0].get("synthetic") else "user"
        )
        return kind, {"text": parts[0].get("text"), "time": message["time"]}
    content = [
        {"type": "tool", "id": part["callID"], "name": part["tool"], "state": part["state"]}
        if "tool" in part
        else part
        for part in parts[:1]
    ]
    return "assistant", {
        "content": content,
        "model": {"id": message["modelID"]},
        "time": message["time"],
        "tokens": message["tokens"],
    }
