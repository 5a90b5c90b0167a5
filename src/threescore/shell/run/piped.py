"""`threescore summarize`: what `run` would print for output that is already there."""

import os

from threescore.base.fast_imports import Callable
from threescore.shell.caller import is_off
from threescore.shell.report.output import Output
from threescore.shell.rules import load_rules
from threescore.shell.run.relay import STDOUT, Relay
from threescore.shell.storage.places import CHUNK_BYTES
from threescore.shell.storage.tidy import tidy_when_due
from threescore.summaries import as_bytes


def summarize_stdin(command: str, exit_code: int | None, warn: Callable[[str], None]) -> int:
    """The raw output is kept for `show`. Nothing ran, so nothing counts towards a session."""
    cwd = os.getcwd()
    rules = load_rules(cwd)
    for problem in rules.problems:
        warn(problem)
    output = Output(cwd, rules.for_lines_of(command))
    relay = Relay(output)
    if is_off() or rules.excludes(command):
        relay.go_live()
    while not relay.closed and (chunk := os.read(0, CHUNK_BYTES)):
        relay.receive(STDOUT, chunk)
    summary = output.summary(command, exit_code, read_small=False)
    if summary and summary.text and output.store():
        relay.replace(as_bytes(summary.text))
    relay.release()
    output.close(keep=relay.names_raw)
    if output.file:
        tidy_when_due(rules.settings, output.size)
    return relay.exit_code_after(0)
