"""The entry point. `run` and `hook` start for every command and prompt, so they go past click."""

import gc
import os
import sys


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:2] == ["run", "--"] and len(arguments) > 2:
        from threescore.agents.callers import current_caller, recent_outputs_for
        from threescore.shell.run.entry import run

        # It buffers nothing, so the interpreter's shutdown is only delay.
        os._exit(run(arguments[2:], current_caller(), recent=recent_outputs_for))
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        gc.disable()  # A hook is over long before its garbage matters.
        from threescore.agents.live.dispatch import handle

        os._exit(handle(arguments[1:]))

    gc.set_threshold(50_000)  # Reports hold many objects and make few cycles, so collecting often is waste.
    from threescore.cli.root import main as cli_main

    cli_main(arguments)


if __name__ == "__main__":
    main()
