"""`threescore run`. Whatever goes wrong in our code, the command runs once, with its output and exit code."""

from __future__ import annotations

import gc
import os

from threescore.shell.run.process import INTERRUPTED, hand_over

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.shell.caller import Caller


def run(argv: list[str], caller: Caller, *, fresh: bool = False) -> int:
    """Run `argv` and return its exit code."""
    gc.disable()  # Little here makes cycles, and collecting takes a tenth of the time.
    try:
        from threescore.shell.run.job import prepare

        job = prepare(argv, caller, fresh) if os.name == "posix" else None
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        job = None
    exit_code = job.run() if job else hand_over(argv)
    gc.freeze()  # Or Python would collect once more on its way out.
    return exit_code
