"""OpenCode, live. plugin.js passes on its events after the fact, so permissions never see us."""

from __future__ import annotations

import os

from threescore.agents.live.commands import command_finished, file_read, saved_output, turn_ended
from threescore.agents.live.payload import dig, folder_from, text_at, working_folder
from threescore.agents.opencode import OUTPUT_LIMITS
from threescore.shell.caller import Caller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from threescore.agents.live.payload import Answer, Payload

_ID_TICKS, _ID_TICKS_A_SECOND = 2**48, 4_096_000
_NEW_SECONDS = 5


class PluginHooks:
    """For OpenCode, or an agent that is built on it. Its folders and its database are named after it."""

    def __init__(self, agent: str) -> None:
        self.agent = agent
        self.events: dict[str, Callable[[Payload], Answer]] = {
            "chat.message": self._prompt,
            "tool.execute.after": self._after_tool,
            "session.idle": lambda payload: turn_ended(self._caller(payload)),
        }

    def folder(self) -> str:
        return os.path.join(folder_from("XDG_CONFIG_HOME", ".config"), self.agent)

    def user_settings(self) -> str:
        return os.path.join(self.folder(), "plugins", "threescore.js")

    def _in_data_folder(self, name: str) -> str:
        return os.path.join(folder_from("XDG_DATA_HOME", ".local/share"), self.agent, name)

    def _prompt(self, payload: Payload) -> Answer:
        from threescore.agents.live.turns import LiveSession, prompt_submitted

        caller = self._caller(payload)
        if caller.session != text_at(payload, "input", "sessionID"):  # the main agent's words to a subagent
            return None
        parts = dig(payload, "output", "parts") or ()
        prompt = "\n".join(text_at(part, "text") for part in parts if not dig(part, "synthetic")).strip()
        if prompt.startswith('"') and prompt.endswith('"'):  # as `opencode run` passes it
            prompt = prompt[1:-1].replace('\\"', '"')
        database = self._in_data_folder(os.environ.get(f"{self.agent.upper()}_DB") or f"{self.agent}.db")
        session = LiveSession(log="" if _is_new_session(payload) else database)
        answer = prompt_submitted(caller, prompt, working_folder(text_at(payload, "directory")), session)
        return {"toast": answer.message} if answer.message else None

    def _after_tool(self, payload: Payload) -> Answer:
        arguments, shown = dig(payload, "input", "args"), text_at(payload, "output", "output")
        if dig(payload, "input", "tool") != "bash":
            file_read(arguments, shown)
            return None
        metadata = dig(payload, "output", "metadata")
        whole, code = saved_output(text_at(metadata, "outputPath")), dig(metadata, "exit")
        # With no exit code it was stopped, and the agent's note of why is in the output.
        has_finished = isinstance(code, int)
        summary = command_finished(
            self._caller(payload),
            text_at(arguments, "command"),
            whole or shown,
            code if has_finished else None,
            working_folder(text_at(payload, "directory"), text_at(arguments, "workdir")),
            shown=len(shown.encode(errors="replace")),
            can_replace=has_finished and bool(whole or not dig(metadata, "truncated")),
            # Where the agent saves long output itself, and so lets every subagent read.
            copy_to=self._in_data_folder("tool-output"),
        )
        return {"output": summary} if summary else None

    def _caller(self, payload: Payload) -> Caller:
        session = text_at(payload, "rootSessionID") or text_at(payload, "input", "sessionID")
        return Caller(session, self.agent, text_at(payload, "input", "callID"), OUTPUT_LIMITS)


def _is_new_session(payload: Payload) -> bool:
    """All sessions share a database, which is slow to open. But an id starts with its time of making."""
    try:
        session = int(text_at(payload, "input", "sessionID")[4:16], 16)
        message = int(text_at(payload, "output", "message", "id")[4:16], 16)
    except ValueError:
        return False
    # A session's is inverted, to sort the newest first.
    return (message - ~session) % _ID_TICKS < _NEW_SECONDS * _ID_TICKS_A_SECOND


HOOKS = PluginHooks("opencode")
EVENTS, user_settings = HOOKS.events, HOOKS.user_settings
