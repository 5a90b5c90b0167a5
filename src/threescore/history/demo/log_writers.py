"""Writes the sample in the agents' own formats, so that the demo takes the same path as real logs."""

import json
from abc import ABC, abstractmethod
from pathlib import Path

from threescore.agents.claude_code.log_text import INTERRUPT, PLAN
from threescore.base.times import iso_time


class LogWriter(ABC):
    def __init__(self, session: str, folder: str, branch: str, model: str, now: int) -> None:
        self.session, self.folder, self.branch, self.model, self.now = session, folder, branch, model, now
        self._records: list[dict[str, object]] = []

    @abstractmethod
    def prompt(self, text: str) -> None: ...

    @abstractmethod
    def respond(self, uncached: int, cached: int, output: int, text: str = "") -> None: ...

    @abstractmethod
    def command(self, line: str, exit_code: int, output: str, seconds: int) -> str:
        """Returns the call's id."""

    @abstractmethod
    def edit(self, path: str, change: str) -> None: ...

    @abstractmethod
    def compact(self, summary: str) -> None: ...

    @abstractmethod
    def interrupt(self) -> None: ...

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{self.session}.jsonl").write_text(
            "".join(json.dumps(record) + "\n" for record in self._records)
        )

    def _add(self, kind: str, **fields: object) -> None:
        self._records.append({"type": kind, "timestamp": iso_time(self.now), **fields})

    def _next_id(self) -> str:
        return f"{self.session}-{len(self._records)}"


class ClaudeCodeWriter(LogWriter):
    def prompt(self, text: str) -> None:
        self._message("user", content=text)

    def respond(self, uncached: int, cached: int, output: int, text: str = "") -> None:
        usage = {
            "input_tokens": 4,
            "cache_creation_input_tokens": uncached,
            "cache_read_input_tokens": cached,
        }
        self._last_response = {
            "id": self._next_id(),
            "model": self.model,
            "usage": usage | {"output_tokens": output},
        }
        self._message(
            "assistant", content=[{"type": "text", "text": text or "Working on it."}], **self._last_response
        )

    def command(self, line: str, exit_code: int, output: str, seconds: int) -> str:
        result = f"Exit code {exit_code}\n{output}" if exit_code else output
        return self._call("Bash", {"command": line}, result, bool(exit_code), seconds)

    def edit(self, path: str, change: str) -> None:
        self._call("Edit", {"file_path": f"{self.folder}/{path}", "new_string": change}, "Updated.", False, 1)

    def compact(self, summary: str) -> None:
        self._add(
            "system", subtype="compact_boundary", uuid=self._next_id(), compactMetadata={"trigger": "auto"}
        )
        self._message("user", content=summary)
        self._records[-1]["isCompactSummary"] = True

    def read(self, path: str, content: str) -> None:
        self._call("Read", {"file_path": f"{self.folder}/{path}"}, content, False, 1)

    def hand_on(self, plan: str) -> None:
        self.prompt(f"{PLAN}\n\n{plan}")

    def interrupt(self) -> None:
        self._message("user", content=[{"type": "text", "text": f"{INTERRUPT}]"}])

    def _call(self, tool: str, given: dict[str, str], result: str, failed: bool, seconds: int) -> str:
        id = self._next_id()
        use = {"type": "tool_use", "id": id, "name": tool, "input": given}
        self._message("assistant", content=[use], **self._last_response)
        self.now += seconds * 1000
        self._message(
            "user",
            content=[{"type": "tool_result", "tool_use_id": id, "content": result, "is_error": failed}],
        )
        return id

    def _message(self, kind: str, **message: object) -> None:
        place = {"sessionId": self.session, "cwd": self.folder, "gitBranch": self.branch}
        self._add(kind, uuid=self._next_id(), message=message, **place)


class CodexWriter(LogWriter):
    def prompt(self, text: str) -> None:
        if not self._records:
            self._add(
                "session_meta",
                payload={"id": self.session, "cwd": self.folder, "git": {"branch": self.branch}},
            )
        self._add("response_item", payload={"type": "message", "role": "user", "content": text})
        self._add("event_msg", payload={"type": "user_message", "message": text})

    def respond(self, uncached: int, cached: int, output: int, text: str = "") -> None:
        self._add("response_item", payload={"type": "message", "role": "assistant", "content": text})
        usage = {"input_tokens": uncached + cached, "cached_input_tokens": cached, "output_tokens": output}
        self._add(
            "token_usage_record",
            payload={"response_id": self._next_id(), "model": self.model, "usage": usage},
        )

    def command(self, line: str, exit_code: int, output: str, seconds: int) -> str:
        result = f"Process exited with code {exit_code}\nOutput:\n{output}"
        return self._call("exec_command", {"cmd": line}, result, seconds)

    def edit(self, path: str, change: str) -> None:
        patch = f"*** Begin Patch\n*** Update File: {path}\n{change}*** End Patch"
        self._call("apply_patch", {"input": patch}, "Done.", 1)

    def compact(self, summary: str) -> None:
        self._add("compacted", payload={"message": summary})

    def interrupt(self) -> None:
        self._add("event_msg", payload={"type": "turn_aborted", "reason": "interrupted"})

    def _call(self, tool: str, given: dict[str, str], result: str, seconds: int) -> str:
        id = self._next_id()
        # A response's usage is logged after its calls.
        usage = self._records.pop()
        call = {"type": "function_call", "call_id": id, "name": tool, "arguments": json.dumps(given)}
        self._add("response_item", payload=call)
        self._records.append(usage)
        self.now += seconds * 1000
        self._add("response_item", payload={"type": "function_call_output", "call_id": id, "output": result})
        return id
