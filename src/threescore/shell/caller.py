"""Who is running a command: the session, the agent and its tool call."""

from __future__ import annotations

import os
import time

from threescore.base.checkouts import project_root
from threescore.shell.storage.places import open_private, writable_folder
from threescore.shell.storage.records import digest_of

NO_AGENT = "terminal"
SESSION_GAP_SECONDS = 30 * 60

SESSION_VARIABLES = {
    "codex": "CODEX_SESSION_ID",
    "copilot-cli": "COPILOT_AGENT_SESSION_ID",
    "claude-code": "CLAUDE_CODE_SESSION_ID",
}
# agent: (characters shown whole, characters shown of anything longer, the most shown of a failure)
_LIMITS = {
    "claude-code": (30_000, 2_000, 10_000),
    "codex": (40_000, 40_000, 40_000),
    "gemini-cli": (40_000, 40_000, 40_000),
    "opencode": (51_200, 51_200, 51_200),
    "copilot-cli": (20_480, 500, None),
}


class Caller:
    __slots__ = ("agent", "call_id", "session")

    def __init__(self, session: str, agent: str, call_id: str = "") -> None:
        self.session = session
        self.agent = agent
        self.call_id = call_id

    def would_show(self, size: int, *, failed: bool) -> int:
        """How much of `size` characters the agent shows its model when left to itself."""
        whole, preview, of_failure = _LIMITS.get(self.agent, (size, size, None))
        if failed and of_failure:
            return min(size, of_failure)
        return size if size <= whole else preview


def is_off() -> bool:
    return is_set("THREESCORE_OFF")


def is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() not in ("", "0", "false", "no")


def current_caller(cwd: str) -> Caller:
    present = [agent for agent, variable in SESSION_VARIABLES.items() if os.environ.get(variable)]
    agent = os.environ.get("THREESCORE_AGENT") or (present[0] if present else NO_AGENT)
    session = os.environ.get("THREESCORE_SESSION") or os.environ.get(SESSION_VARIABLES.get(agent, ""))
    call_id = os.environ.get("CODEX_TOOL_CALL_ID", "") if agent == "codex" else ""
    return Caller(session or _project_session(cwd), agent, call_id)


def _project_session(cwd: str) -> str:
    """Runs in one project are one session, until a gap. A marker holds its name and its last use."""
    import fcntl

    project = digest_of(project_root(cwd))
    fresh = f"{time.strftime('run-%Y%m%d-%H%M%S')}-{project[:4]}"
    try:
        path = os.path.join(writable_folder("sessions"), project)
        with open(open_private(path, os.O_RDWR | os.O_CREAT), "r+b", buffering=0) as marker:
            fcntl.flock(marker, fcntl.LOCK_EX)
            is_open = time.time() - os.stat(path).st_mtime <= SESSION_GAP_SECONDS
            session = (is_open and marker.read(len(fresh)).decode(errors="replace")) or fresh
            os.pwrite(marker.fileno(), session.encode(), 0)
            return session
    except OSError:
        return fresh
