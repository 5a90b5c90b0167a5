"""Where the `threescore` command is."""

import os
import sys


def own_program() -> str | None:
    """The script that started us or, under `python -m threescore`, the one beside the interpreter."""
    for path in (sys.argv[0], os.path.join(os.path.dirname(sys.executable), "threescore")):
        if os.path.basename(path) == "threescore" and os.path.isfile(path):
            return os.path.abspath(path)
    return None
