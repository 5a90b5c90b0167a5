"""Commands, edits and reads in a Claude Code log, and how each ended."""

import re

from threescore.agents.claude_code import log_context, log_text
from threescore.agents.claude_code.log_records import Block, result_text, tool_input
from threescore.agents.reading.context_tracker import ContextTracker
from threescore.agents.reading.transcript import Transcript

_EXIT_CODE = re.compile(r"(?:Error: )?Exit code (-?\d{1,10})\b\n?")


class ClaudeTools:
    """`in_background` is saved state: the commands whose result says only that they have begun."""

    def __init__(self, log: Transcript, in_background: set[str]) -> None:
        self._log, self._in_background = log, in_background

    def call(self, id: str, block: Block, context: ContextTracker) -> None:
        name, given = block.name or "", tool_input(block)
        log_context.note_call(context, id, name, given, len(block.input), self._log.here.folder)
        path = given.file_path or given.notebook_path
        if name in log_context.SHELL_TOOLS and isinstance(given.command, str):
            self._log.command(id, given.command)
            if given.run_in_background:
                self._in_background.add(id)
        elif name in log_context.EDIT_TOOLS and isinstance(path, str):
            self._log.file_use(id, "edit", path)
        elif name == "Read" and isinstance(path, str):
            part = f"{given.offset or ''}+{given.limit or ''}" if given.offset or given.limit else ""
            self._log.file_use(id, "read", path, part=part)

    def result(self, id: str, block: Block, version: str | None, scripted: bool) -> None:
        if block.is_error:
            self._error(id, result_text(block), version, scripted)
        elif id in self._in_background:
            self._in_background.remove(id)
            self._log.finish(id)
        else:
            wanted = self._log.keep_output and id in self._log.here.open_calls
            self._log.finish(id, exit_code=0, output=result_text(block) if wanted else "")

    def _error(self, id: str, error: str, version: str | None, scripted: bool) -> None:
        log = self._log
        if exit_line := _EXIT_CODE.match(error):
            log.finish(id, exit_code=int(exit_line[1]), failed=True, output=error[exit_line.end() :])
        elif correction := log_text.correction_in(error, version):
            log.refuse(id)
            log.prompt(f"{id}:correction", correction, scripted=scripted)
        elif error.startswith(log_text.INVALID_CALL):
            log.withdraw(id)
        elif log_text.was_refused(error):
            log.refuse(id)
        else:
            log.finish(id, failed=True, output=error)
        if error.startswith(log_text.INTERRUPT) or error.endswith("how to proceed."):
            log.mark("interrupt", f"{id}:stopped")
