"""`threescore hook AGENT EVENT`: the agent's JSON in, our answer out, and exit 0 whatever happens."""

from __future__ import annotations

import os
import sys
import time

from threescore.agents import load_part
from threescore.base.folders import data_folder

PROJECT_FLAG = "--project"
MAX_PAYLOAD_BYTES = 64_000_000


def handle(arguments: list[str]) -> int:
    try:
        _answer(arguments)
    except BaseException as error:  # any other exit can block the agent's tool or the user's prompt
        report_failure(arguments, error)
    return 0


def failure_file() -> str:
    """Holds the latest failure of a hook, for `doctor`. Installed hooks have no stderr."""
    return os.path.join(data_folder(), "hook-failure.txt")


def _answer(arguments: list[str]) -> None:
    from threescore.agents.live.payload import read_file
    from threescore.base import quick_json
    from threescore.base.errors import UsageError
    from threescore.shell.caller import is_off
    from threescore.shell.storage.places import write_all

    if len(arguments) < 2:
        raise UsageError("A hook needs an agent and an event.", fix="See threescore hook --help.")
    agent, event = arguments[:2]
    hooks = load_part(agent, "hooks")
    # Read first: an agent may take a pipe that closes on it for a failed hook.
    content = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
    if is_off() or event not in hooks.EVENTS or len(content) > MAX_PAYLOAD_BYTES:
        return
    if PROJECT_FLAG in arguments and f" hook {agent} {event} " in read_file(hooks.user_settings()):
        return  # the agent runs the user's hook as well, and one answer is enough
    payload = quick_json.loads(content.decode("utf-8", "replace").removeprefix("\ufeff"))
    if not isinstance(payload, dict):
        raise ValueError("not a JSON object")
    if answer := hooks.EVENTS[event](payload):
        text = answer if isinstance(answer, str) else quick_json.dumps(answer)
        write_all(sys.stdout.fileno(), f"{text}\n".encode())


def report_failure(arguments: list[str], error: BaseException) -> None:
    """Only our own errors and the system's are quoted, since another's message could hold a prompt."""
    try:
        from threescore.base.errors import ThreescoreError
        from threescore.base.files import make_private_folder, write_atomically
        from threescore.base.text import one_line

        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        place = f"{trace.tb_frame.f_globals['__name__']}, line {trace.tb_lineno}" if trace else "threescore"
        is_quotable = isinstance(error, ThreescoreError | OSError)
        cause = str(error) if is_quotable else f"{type(error).__name__} in {place}."
        line = one_line(f"{' '.join(['hook', *arguments[:2]])}: {cause}", 400)
        os.write(2, f"threescore {line}\n".encode())
        make_private_folder(data_folder())
        write_atomically(failure_file(), f"{time.strftime('%Y-%m-%d %H:%M')}, {line}\n".encode())
    except BaseException:
        return
