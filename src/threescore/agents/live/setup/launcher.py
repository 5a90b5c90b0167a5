"""The command line that agents' settings hold, and how to know it again."""

import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from threescore.agents.live.dispatch import PROJECT_FLAG
from threescore.agents.live.program import own_program
from threescore.base.errors import ThreescoreError

# A hook that fails can block the agent's tools, so the line succeeds even once threescore is gone.
_NEVER_FAIL = " 2>/dev/null || true"


@dataclass(frozen=True)
class InstallRequest:
    """Where and how to install."""

    agent: str
    program: str
    project: Path | None = None  # None for the user's own settings
    allow_show: bool = False
    status_line: bool = False  # for its own file, where the agent keeps it apart from the hooks

    def command(self, event: str) -> str:
        # Gemini CLI expands $NAME in its settings, even inside quotes, so the quotes break after a $.
        program = shlex.quote(self.program).replace("$", "$''")
        scope = f" {PROJECT_FLAG}" if self.project and event != "statusLine" else ""
        return f"{program} hook {self.agent} {event}{scope}{_NEVER_FAIL}"


def find_program() -> str:
    """The absolute path of this `threescore`. An agent's PATH need not be the user's."""
    program = own_program()
    if program is None:
        raise ThreescoreError(
            "Hooks need the threescore command, which is not installed.",
            fix="Install the package with pipx or pip, then run threescore install.",
        )
    # A link on PATH, such as pipx makes, outlives the environment that it points into.
    on_path = shutil.which("threescore")
    return os.path.abspath(on_path) if on_path and os.path.samefile(on_path, program) else program


def program_in(command: object) -> str | None:
    """The program in a line that `Request.command` wrote. None for any other, also one that only calls us."""
    if not isinstance(command, str) or not command.endswith(_NEVER_FAIL):
        return None
    try:
        words = shlex.split(command.removesuffix(_NEVER_FAIL).removesuffix(PROJECT_FLAG))
    except ValueError:
        return None
    is_ours = len(words) == 4 and os.path.basename(words[0]) == "threescore" and words[1] == "hook"
    return words[0] if is_ours else None
