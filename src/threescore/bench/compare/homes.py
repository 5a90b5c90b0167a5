"""Runs threescore itself on an attempt's home: to install the hooks before, and to score the session after.

Both happen in the sandbox, since the agent wrote that home and may have left anything in it.
"""

from pathlib import Path
from typing import Annotated

import msgspec

import threescore
from threescore.agents import agents_with
from threescore.agents.live.setup.launcher import find_program
from threescore.base.errors import ThreescoreError
from threescore.base.text import one_line
from threescore.bench.access import Access, Grants
from threescore.bench.sandbox import Finished, Mount, Sandbox
from threescore.bench.sandbox.bubblewrap import HOME
from threescore.catalog.records import Details

SESSION_SCORE = "sessionScore"
SESSION_PROJECTED = "sessionProjected"
_SECONDS = 300
_DATA_FOLDER = ".local/share/threescore"


class _Session(msgspec.Struct):
    """A `projected` score was worked out from the agent's log, as if the hooks had been there."""

    score: Annotated[int, msgspec.Meta(ge=0, le=100)]
    projected: bool


def own_paths() -> list[Path]:
    """What a sandbox must show for `threescore` to run. The package is apart in an editable install."""
    return [Path(find_program()).resolve(), Path(threescore.__file__).parent]


def install_hooks(sandbox: Sandbox, agent: str, home: Path) -> None:
    finished = _threescore(sandbox, home, "install", agent, "--yes")
    if finished.exit_code:
        raise ThreescoreError(f"The hooks could not be installed: {one_line(finished.stderr[-400:], 400)}")


def score_session(sandbox: Sandbox, agent: str, home: Path) -> Details:
    """Empty if the agent left no log or journal that we can read, or ran no command."""
    if agent not in agents_with("logs") and not (home / _DATA_FOLDER).exists():
        return {}
    try:
        session = msgspec.json.decode(_threescore(sandbox, home, "score", "--json").stdout, type=_Session)
    except (msgspec.MsgspecError, ThreescoreError):
        return {}
    return {SESSION_SCORE: session.score, SESSION_PROJECTED: session.projected}


def _threescore(sandbox: Sandbox, home: Path, *arguments: str) -> Finished:
    paths = own_paths()
    # Without the second variable, Python would run code that the agent left in ~/.local.
    own = Access([Mount(home, HOME, writable=True)], variables={"HOME": HOME, "PYTHONNOUSERSITE": "1"})
    return sandbox.run((Grants(paths).access + own).job([str(paths[0]), *arguments], HOME, _SECONDS))
