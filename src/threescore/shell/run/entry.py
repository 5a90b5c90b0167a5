"""`threescore run`. Whatever goes wrong in our code, the command runs once, with its output and exit code."""

from __future__ import annotations

import gc
import os

from threescore.shell.run.process import INTERRUPTED, hand_over

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.shell.caller import Caller


def run(
    argv: list[str],
    *,
    fresh: bool = False,
    caller: Caller | None = None,
    command: str | None = None,
    program: str = "threescore",
) -> int:
    """Run `argv` and return its exit code.

    A hook that wrapped a shell line gives that line as `command`. `program` is what the reader must
    type to reach `threescore show`.
    """
    gc.disable()  # Little here makes cycles, and collecting takes a tenth of the time.
    try:
        from threescore.shell.run.job import prepare

        job = prepare(argv, fresh, caller, command, program) if os.name == "posix" else None
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        job = None
    exit_code = job.run() if job else hand_over(argv)
    gc.freeze()  # Or Python would collect once more on its way out.
    return exit_code
