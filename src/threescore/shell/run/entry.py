"""`threescore run`. Whatever goes wrong in our code, the command runs once, with its output and exit code."""

from __future__ import annotations

import gc
import os

from threescore.shell.run.process import INTERRUPTED, hand_over

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.shell.caller import Caller
    from threescore.shell.run.job import Recall


def run(argv: list[str], caller: Caller, *, fresh: bool = False, recent: Recall | None = None) -> int:
    """Run `argv` and return its exit code. `recent` gives the output that its reader still has."""
    gc.disable()  # Little here makes cycles, and collecting takes a tenth of the time.
    try:
        from threescore.shell.run.job import prepare

        job = prepare(argv, caller, fresh, recent) if os.name == "posix" else None
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        job = None
    exit_code = job.run() if job else hand_over(argv)
    gc.freeze()  # Or Python would collect once more on its way out.
    return exit_code
