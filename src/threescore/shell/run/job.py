"""One command under `run`, from the cache lookup to the journal."""

from __future__ import annotations

import os
import time

from threescore.base.text import printable
from threescore.shell.caller import NO_AGENT, current_caller, is_off, is_set
from threescore.shell.lines import join_words
from threescore.shell.report.outcome import Outcome
from threescore.shell.report.output import Output
from threescore.shell.rules import load_rules
from threescore.shell.run.liveness import is_live
from threescore.shell.run.process import Child, explain_failed_start, hand_over
from threescore.shell.run.pump import leave_to_background, pump
from threescore.shell.run.relay import STDERR, STDOUT, Relay
from threescore.shell.storage.places import write_all
from threescore.summaries import as_bytes, estimate_tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from threescore.shell.cache.replay import Replay
    from threescore.shell.caller import Caller
    from threescore.shell.rules import RunRules
    from threescore.shell.run.pacing import Pacer

_CHECKER_FAMILIES = ("typescript", "eslint", "lint")
_UNFELT_AFTER_SECONDS = 0.2


def prepare(
    argv: list[str], fresh: bool, caller: Caller | None, command: str | None, program: str
) -> RunningCommand | None:
    """None if the command is better left entirely alone. Nothing has been started yet."""
    if is_off():
        return None
    cwd = os.getcwd()
    command = command or join_words(argv)
    rules = load_rules(cwd)
    for problem in rules.problems:
        write_all(STDERR, printable(f"threescore: {problem}\n").encode())
    if rules.excludes(command) or (is_live(argv) and os.isatty(STDOUT)):
        return None
    outcome = Outcome(command, caller or current_caller(cwd), cwd, time.time(), "run")
    job = RunningCommand(argv, cwd, outcome, rules, program)
    job.look_up(fresh=fresh or is_set("THREESCORE_FRESH"))
    return job


class RunningCommand:
    def __init__(self, argv: list[str], cwd: str, outcome: Outcome, rules: RunRules, program: str) -> None:
        self._argv = argv
        self._cwd = cwd
        self._outcome = outcome
        self._rules = rules
        self._output = Output(cwd, rules.for_lines_of(outcome.command))
        self._relay = Relay(self._output)
        self._child = Child()
        self._hint = f"{program} show {self._output.raw_id}"
        self._replay: Replay | None = None
        self._pacer: Pacer | None = None
        self._workspace_before: str | None = None
        self._started = 0.0
        self._keeps_raw = False
        if is_live(argv):
            self._relay.go_live()

    def look_up(self, *, fresh: bool) -> None:
        outcome = self._outcome
        is_opted_in = self._rules.opts_in_to_replay(outcome.command)
        outcome.record.lookup |= is_opted_in
        if (is_opted_in or outcome.record.family in _CHECKER_FAMILIES) and not self._relay.is_live:
            from threescore.shell.cache.replay import plan_replay

            self._replay = plan_replay(self._argv, self._cwd, outcome.recall(), is_opted_in, fresh)
        if outcome.needs_workspace:
            self._workspace_before = self._workspace()

    def run(self) -> int:
        record, relay = self._outcome.record, self._relay
        self._started = time.monotonic()
        replayed = self._replay.output if self._replay else None
        record.exit_code = self._ran() if replayed is None else self._replayed(replayed)
        record.seconds = round(time.monotonic() - self._started, 3)
        for step in (self._answer, relay.release, relay.dismiss_heir, self._let_go, self._record, self._tidy):
            _safely(step)
        _safely(self._claim)
        return record.exit_code

    def _ran(self) -> int:
        try:
            self._child.start(self._argv)
        except (FileNotFoundError, PermissionError) as error:
            message, exit_code = explain_failed_start(self._argv[0], error)
            self._relay.receive(STDERR, message)
            return exit_code
        except Exception:
            return hand_over(self._argv)
        if self._outcome.is_check:  # Load the summariser while the command is busy anyway.
            _safely(lambda: __import__("threescore.summaries.reading"))
        pump(self._child, self._relay, self._tick)
        return self._child.exit_code or 0

    def _replayed(self, output: list[tuple[int, bytes]]) -> int:
        earlier = self._outcome.earlier
        assert earlier is not None
        self._outcome.record.replayed = self._outcome.record.hit = True
        opening = next((part for stream, part in output if stream == STDOUT), b"")
        is_data = opening.startswith((b"{", b"[{", b"[]", b"[\n", b"<"))
        self._relay.say(STDERR if is_data else STDOUT, _replay_notice(time.time() - earlier.time))
        for stream, part in output:
            self._relay.receive(stream, part)
        return earlier.exit_code or 0

    def _tick(self, quiet: float) -> None:
        try:
            from threescore.shell.run.pacing import Pacer

            self._pacer = self._pacer or Pacer(self._relay, self._outcome, self._hint, self._started)
            self._pacer.tick(quiet, self._child.is_told_to_stop)
        except Exception:
            self._relay.go_live()

    def _answer(self) -> None:
        outcome, output = self._outcome, self._output
        outcome.read(output, outcome.record.exit_code, self._hint)
        outcome.compare()
        answer = outcome.answer(output, self._hint, self._relay.held)
        if answer is not None and output.store():
            self._relay.replace(as_bytes(answer))
            self._keeps_raw = True
            outcome.answered(output, answer)

    def _let_go(self) -> None:
        leave_to_background(self._child)

    def _claim(self) -> None:
        caller, relay = self._outcome.caller, self._relay
        if caller.agent != NO_AGENT or is_set("THREESCORE_SESSION"):
            from threescore.shell.storage.claims import leave_claim

            leave_claim(caller, self._argv[0], relay.first_printed + b"\n" + relay.last_printed)

    def _record(self) -> None:
        outcome, output, relay = self._outcome, self._output, self._relay
        record = outcome.record
        if self._pacer and self._pacer.has_named_raw:
            record.raw_id = output.raw_id
        record.verbatim = relay.is_live
        record.summarized = relay.verbatim_bytes < output.size
        passed_tokens = record.raw_tokens * relay.verbatim_bytes // max(1, output.size)
        record.returned_tokens = passed_tokens + estimate_tokens(relay.own_text)
        if outcome.needs_workspace:
            self._note_workspace_after()
        outcome.save()
        is_sound = not (record.replayed or self._child.is_told_to_stop or self._child.pipes)
        if self._replay and is_sound and (entry := self._replay.seal(outcome.entry(), output, relay.turns)):
            self._keeps_raw = True
            outcome.remember(entry)

    def _tidy(self) -> None:
        self._output.close(keep=self._keeps_raw or bool(self._pacer and self._pacer.has_named_raw))
        if self._output.file:
            from threescore.shell.storage.tidy import tidy_when_due

            tidy_when_due(self._rules.settings, self._output.size)

    def _note_workspace_after(self) -> None:
        """A second walk is skipped where it would be felt. At worst, a needless run then goes unreported."""
        record, before = self._outcome.record, self._workspace_before
        is_worth_it = before is None or (before and (record.seconds or 0) >= _UNFELT_AFTER_SECONDS)
        record.workspace_after = self._workspace() if is_worth_it else before or ""
        record.workspace_before = record.workspace_after if before is None else before

    def _workspace(self) -> str:
        from threescore.shell.cache.workspace import environment_state, workspace_state

        state = workspace_state(self._cwd)
        return state and f"{state}-{environment_state()[:8]}"


def _replay_notice(age_seconds: float) -> bytes:
    age = f"{age_seconds:.0f} s" if age_seconds < 120 else f"{age_seconds / 60:.0f} min"
    notice = f"replayed from cache: nothing changed since the run {age} ago"
    return f"[{notice}; to force a run, set THREESCORE_FRESH=1]\n".encode()


def _safely(step: Callable[[], object]) -> None:
    """Once the command has run, no fault of ours may cost its output or its exit code."""
    try:
        step()
    except Exception as error:
        if is_set("THREESCORE_DEBUG"):
            import traceback

            traceback.print_exception(error)
