import contextlib
import io
import os
import runpy
import sys


def session(lines, saved=None):
    """Each command's exit status and output, starting from the file `saved`."""
    path = os.path.join(os.environ["TMPDIR"], f"{os.urandom(8).hex()}.json")
    if saved:
        with open(path, "w") as file:
            file.write(saved)
    return [command(["--file", path, "--today", *line.split()]) for line in lines]


def command(arguments):
    sys.argv = ["todo", *arguments]
    with contextlib.redirect_stdout(io.StringIO()) as out:
        try:
            runpy.run_module("todo", run_name="__main__")
        except SystemExit as ending:
            return [ending.code or 0, out.getvalue()]
    return [0, out.getvalue()]
