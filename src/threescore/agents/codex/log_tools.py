"""Commands and edits in a Codex rollout. One call can be logged as a request, an item and a result."""

import re
import shlex
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from threescore.agents.codex.log_records import Execution, Payload, text_of
from threescore.agents.reading.documents import object_in
from threescore.agents.reading.tools import patched_files
from threescore.agents.reading.transcript import Transcript

SHELL_TOOLS = frozenset({"shell", "shell_command", "exec_command", "container.exec"})
_SHELL_FLAGS = ("-lc", "-c", "-Command")
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)
_STILL_RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)
_REFUSALS = ("exec command rejected", "patch rejected", "Command blocked by", "exec_command failed: Rejected")
_MOST_REMEMBERED = 200


class Tools:
    """`ids` gives an event's id and its original's. `owners` is saved state: it leads from a call, a
    running process or a poll to the events that its result will finish."""

    def __init__(
        self, log: Transcript, ids: Callable[[str], tuple[str, str | None]], owners: dict[str, list[str]]
    ) -> None:
        self._log, self._ids, self._owners = log, ids, owners

    def request(self, payload: Payload, given: dict[str, object]) -> None:
        call_id = payload.call_id or payload.id or ""
        command = given.get("cmd") or given.get("command")
        if (patch := patch_in(payload, given)) is not None:
            self._edit(call_id, patched_files(patch))
        elif command and (payload.name in SHELL_TOOLS or payload.type == "local_shell_call"):
            self._command(call_id, command, text_of(given.get("workdir")))
        elif payload.name == "write_stdin":
            self._remember(call_id, self._owners.get(f"process {given.get('session_id')}", []))

    def result(self, payload: Payload) -> None:
        call_id = payload.call_id or ""
        header, output, exit_code = _parse_result(payload.output)
        events = self._still_open(call_id)
        if running := _STILL_RUNNING.search(header):
            self._remember(f"process {running[1]}", events)
            for id in events:
                self._log.add_output(id, output)
            events = []
        for id in events:
            if header.startswith(_REFUSALS):
                self._log.refuse(id)
            else:
                failed = bool(exit_code) or header.startswith("apply_patch verification failed")
                self._log.finish(id, exit_code=exit_code, failed=failed, output=output)
        self._owners.pop(call_id, None)
        if not events:
            self._log.mark("activity", self._ids(f"{call_id}:done")[0])

    def command_ended(self, done: Execution) -> None:
        call_id = done.call_id or done.id or ""
        if done.source in ("user_shell", "unified_exec_interaction"):
            return
        # The request, where there is one, has the command as the model wrote it, before any hook.
        if call_id not in self._owners:
            self._command(call_id, done.command, done.cwd)
        for id in self._still_open(call_id):
            if done.status == "declined":
                self._log.refuse(id)
            else:
                self._log.finish(id, exit_code=done.exit_code, output=done.aggregated_output or "")

    def patch_ended(self, done: Execution) -> None:
        call_id = done.call_id or done.id or ""
        if call_id not in self._owners:
            self._edit(call_id, done.changes if isinstance(done.changes, dict) else ())
        for id in self._still_open(call_id):
            self._log.finish(id, failed=done.success is False or done.status in ("failed", "declined"))

    def _command(self, call_id: str, command: object, folder: str | None) -> None:
        id, original = self._ids(call_id)
        if folder and folder.startswith("file://"):
            folder = unquote(folder.removeprefix("file://"))
        self._log.command(id, command_line(command), folder=folder, call_id=call_id, copy_of=original)
        self._remember(call_id, [id])

    def _edit(self, call_id: str, paths: Iterable[str]) -> None:
        edits = []
        for number, path in enumerate(paths):
            id, original = self._ids(f"{call_id}:{number}")
            self._log.file_use(id, "edit", path, copy_of=original)
            edits.append(id)
        self._remember(call_id, edits)

    def _remember(self, key: str, events: list[str]) -> None:
        if len(self._owners) >= _MOST_REMEMBERED:
            del self._owners[next(iter(self._owners))]
        self._owners[key] = events

    def _still_open(self, call_id: str) -> list[str]:
        return [id for id in self._owners.get(call_id, ()) if id in self._log.here.open_calls]


def patch_in(request: Payload, given: dict[str, object]) -> str | None:
    command = given.get("cmd") or given.get("command")
    if request.name == "apply_patch" or (isinstance(command, list) and command[:1] == ["apply_patch"]):
        return text_of(request.input or given.get("input") or command)
    return None


def command_line(command: object) -> str:
    if not isinstance(command, list):
        return text_of(command)
    words = [str(word) for word in command]
    is_shell_line = len(words) >= 3 and words[-2] in _SHELL_FLAGS and "sh" in words[0].lower()
    return words[-1] if is_shell_line else shlex.join(words)


def _parse_result(result: object) -> tuple[str, str, int | None]:
    """The header, the output and the exit code. The code is never taken from what the command printed."""
    wrapped = object_in(result)
    if isinstance(metadata := wrapped.get("metadata"), dict):
        exit_code = metadata.get("exit_code")
        return "", text_of(wrapped.get("output")), exit_code if isinstance(exit_code, int) else None
    header, marker, output = text_of(result).partition("Output:\n")
    exit_line = _EXIT_CODE.search(header)
    return header, output if marker else header, int(exit_line[1]) if exit_line else None
