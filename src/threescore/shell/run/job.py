"""One command under `run`, from the cache lookup to the journal."""

from __future__ import annotations

import os
import time

from threescore.base.command_line import join_words
from threescore.base.text import printable
from threescore.shell.caller import NO_AGENT, Caller, is_off, is_set
from threescore.shell.report.output import Output
from threescore.shell.report.reporting import FinishedCommand, report_command
from threescore.shell.report.saving import last_run, may_be_waste, save_report
from threescore.shell.rules import load_rules
from threescore.shell.run.liveness import is_live
from threescore.shell.run.process import Child, explain_failed_start, hand_over
from threescore.shell.run.pump import leave_to_background, pump
from threescore.shell.run.relay import STDERR, STDOUT, Relay
from threescore.shell.storage.places import write_all
from threescore.shell.storage.records import CHECK_FAMILIES
from threescore.summaries import as_bytes, family_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from threescore.shell.cache.entries import CacheEntry
    from threescore.shell.cache.replay import Replay
    from threescore.shell.report.repeats import ShownOutput
    from threescore.shell.report.reporting import CommandReport
    from threescore.shell.rules import RunRules
    from threescore.shell.run.pacing import Pacer

    Recall = Callable[[list[str]], list[ShownOutput]]
    Value = TypeVar("Value")

_CHECKER_FAMILIES = ("typescript", "eslint", "lint")
_UNFELT_AFTER_SECONDS = 0.2


def prepare(argv: list[str], caller: Caller, fresh: bool, recent: Recall | None) -> RunningCommand | None:
    """None if the command is better left entirely alone. Nothing has been started yet."""
    if is_off():
        return None
    cwd = os.getcwd()
    rules = load_rules(cwd)
    for problem in rules.problems:
        write_all(STDERR, printable(f"threescore: {problem}\n").encode())
    if rules.excludes(join_words(argv)) or (is_live(argv) and os.isatty(STDOUT)):
        return None
    if not caller.session:
        from threescore.shell.run.sessions import project_session

        caller = Caller(project_session(cwd), caller.agent, caller.call_id, caller.limits)
    return RunningCommand(argv, cwd, caller, rules, fresh or is_set("THREESCORE_FRESH"), recent)


class RunningCommand:
    def __init__(
        self, argv: list[str], cwd: str, caller: Caller, rules: RunRules, fresh: bool, recent: Recall | None
    ) -> None:
        self._argv, self._cwd, self._caller, self._rules = argv, cwd, caller, rules
        self._line = line = join_words(argv)
        self._cache_key = (caller.session, cwd, line)
        self._recent = recent if rules.settings.run_references and not fresh else None
        self._family = family_of(line)
        self._is_opted_in = rules.opts_in_to_replay(line)
        self._is_check = self._is_opted_in or self._family in CHECK_FAMILIES
        self._output = Output(cwd, rules.for_lines_of(line))
        self._relay = Relay(self._output)
        self._child = Child()
        self._pacer: Pacer | None = None
        self._replay: Replay | None = None
        self._keeps_raw = False
        if is_live(argv):
            self._relay.go_live()
        elif self._is_opted_in or self._family in _CHECKER_FAMILIES:
            from threescore.shell.cache.replay import plan_replay

            self._replay = plan_replay(argv, cwd, last_run(*self._cache_key), self._is_opted_in, fresh)
        self._workspace_before = (
            self._workspace() if may_be_waste(line, self._family, self._is_check) else None
        )

    def run(self) -> int:
        started, clock, relay = time.time(), time.monotonic(), self._relay
        stored = self._replay.stored if self._replay else None
        exit_code = self._replayed(*stored) if stored else self._ran()
        finished = FinishedCommand(
            line=self._line,
            caller=self._caller,
            cwd=self._cwd,
            source="run",
            started=started,
            seconds=round(time.monotonic() - clock, 3),
            exit_code=exit_code,
            output=self._output,
            is_opted_in=self._is_opted_in,
            replayed=stored is not None,
        )
        report = _safely(lambda: self._answer(finished))
        for step in (relay.release, relay.stop_watchdog, lambda: leave_to_background(self._child, relay)):
            _safely(step)
        if report:
            _safely(lambda: self._save(finished, report))
        _safely(self._tidy)
        _safely(self._claim)
        return relay.exit_code_after(exit_code)

    def _ran(self) -> int:
        try:
            self._child.start(self._argv)
        except (FileNotFoundError, PermissionError) as error:
            message, exit_code = explain_failed_start(self._argv[0], error)
            self._relay.receive(STDERR, message)
            return exit_code
        except Exception:
            return hand_over(self._argv)
        # What the end needs is loaded while the command is busy anyway.
        _safely(lambda: __import__("threescore.shell.storage.journal"))
        if self._is_check:
            _safely(lambda: __import__("threescore.summaries.reading"))
        pump(self._child, self._relay, self._tick)
        return self._child.exit_code or 0

    def _replayed(self, earlier: CacheEntry, output: list[tuple[int, bytes]]) -> int:
        opening = next((part for stream, part in output if stream == STDOUT), b"")
        is_data = opening.startswith((b"{", b"[{", b"[]", b"[\n", b"<"))
        self._relay.say(STDERR if is_data else STDOUT, _replay_notice(time.time() - earlier.time))
        for stream, part in output:
            self._relay.receive(stream, part)
        return earlier.exit_code or 0

    def _tick(self, elapsed: float, quiet: float) -> None:
        try:
            from threescore.shell.run.pacing import Pacer

            self._pacer = self._pacer or Pacer(self._relay, self._line, self._family)
            self._pacer.tick(elapsed, quiet, self._child.is_told_to_stop)
        except Exception:
            self._relay.go_live()

    def _answer(self, finished: FinishedCommand) -> CommandReport:
        recall = self._recent
        report = report_command(
            finished,
            keep_raw=self._output.keep,
            last_run=lambda: last_run(*self._cache_key),
            recent=(lambda: recall(self._argv)) if recall else None,
            printed=self._relay.printed(),
        )
        if report.answer:
            self._relay.replace(as_bytes(report.answer))
        return report

    def _save(self, finished: FinishedCommand, report: CommandReport) -> None:
        record, before, after = report.record, self._workspace_before, ""
        if may_be_waste(self._line, record.family, record.lookup, record.seconds):
            # A second walk is skipped where it would be felt. At worst, a needless run then goes unreported.
            is_worth_it = before is None or (before and (record.seconds or 0) >= _UNFELT_AFTER_SECONDS)
            after = self._workspace() if is_worth_it else before or ""
        entry = save_report(finished, report, after if before is None else before, after)
        whole, is_sound = self._output.whole, not (self._child.is_told_to_stop or self._child.pipes)
        if self._replay and entry and whole is not None and is_sound:
            entry = self._replay.with_proof(entry, self._output.raw_id, whole, self._relay.segments)
            if entry and self._output.store():
                from threescore.shell.cache.entries import save_entry

                self._keeps_raw = True
                save_entry(*self._cache_key, entry)

    def _tidy(self) -> None:
        self._output.close(keep=self._keeps_raw or self._relay.names_raw)
        if self._output.file:
            from threescore.shell.storage.tidy import tidy_when_due

            tidy_when_due(self._rules.settings, self._output.size)

    def _claim(self) -> None:
        if self._caller.agent != NO_AGENT or is_set("THREESCORE_SESSION"):
            from threescore.shell.storage.claims import leave_claim

            leave_claim(
                self._caller, self._argv[0], self._relay.first_printed + b"\n" + self._relay.last_printed
            )

    def _workspace(self) -> str:
        from threescore.shell.cache.workspace import environment_state, workspace_state

        state = workspace_state(self._cwd)
        return state and f"{state}-{environment_state()[:8]}"


def _replay_notice(age_seconds: float) -> bytes:
    age = f"{age_seconds:.0f} s" if age_seconds < 120 else f"{age_seconds / 60:.0f} min"
    notice = f"replayed from cache: nothing changed since the run {age} ago"
    return f"[{notice}; to force a run, set THREESCORE_FRESH=1]\n".encode()


def _safely(step: Callable[[], Value]) -> Value | None:
    """Once the command has run, no fault of ours may cost its output or its exit code."""
    try:
        return step()
    except Exception as error:
        if is_set("THREESCORE_DEBUG"):
            import traceback

            traceback.print_exception(error)
        return None
