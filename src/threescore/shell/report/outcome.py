"""From a finished command to its answer and its record. `run`, the hooks and projections share this."""

from __future__ import annotations

from threescore.base.redaction import mask_secrets
from threescore.base.text import well_formed
from threescore.shell.cache.entries import CacheEntry, entry_name, load_entry, save_entry
from threescore.shell.storage import journal
from threescore.shell.storage.records import CHECK_FAMILIES, CommandRecord, digest_of, new_id
from threescore.summaries import as_bytes, estimate_tokens, family_of, fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.shell.caller import Caller
    from threescore.shell.report.output import Output
    from threescore.summaries import Summary

MAX_COMMAND_CHARACTERS = 8_000
_MOST_FAILURES = 5_000
_SLOW_SECONDS = 2


class Outcome:
    """Made when a command starts, or is first heard of, and filled in as more is known."""

    def __init__(self, command: str, caller: Caller, cwd: str, started: float, source: str) -> None:
        self.command = command
        self.caller = caller
        self.summary: Summary | None = None
        self.earlier: CacheEntry | None = None
        self._entry_name = entry_name(caller.session, cwd, command)
        is_keyed = caller.call_id and source != "run"
        self.record = CommandRecord(
            # A hook that hears of one tool call twice gives it one id, so it is counted once.
            id=digest_of(caller.session, caller.call_id, command)[:16] if is_keyed else new_id(),
            session=well_formed(caller.session),
            agent=well_formed(caller.agent),
            call_id=well_formed(caller.call_id),
            source=source,
            time=started,
            cwd=well_formed(cwd),
            command=well_formed(mask_secrets(command[: 2 * MAX_COMMAND_CHARACTERS])[:MAX_COMMAND_CHARACTERS]),
            family=family_of(command),
            raw_tokens=0,
            shown_tokens=0,
            returned_tokens=0,
        )

    @property
    def is_check(self) -> bool:
        return self.record.lookup or self.record.family in CHECK_FAMILIES

    @property
    def needs_workspace(self) -> bool:
        """Whether running this again could be waste, which makes a walk of the project worth its time."""
        is_sliced_or_slow = "|" in self.command or (self.record.seconds or 0) >= _SLOW_SECONDS
        return self.is_check or (self.record.family == "other" and is_sliced_or_slow)

    def read(self, output: Output, exit_code: int | None, hint: str, limit: int | None = None) -> None:
        """Summarise and measure. Until told otherwise, the record says that all of it was returned."""
        record = self.record
        self.summary = output.summary(self.command, exit_code, hint, read_small=self.is_check)
        record.family = self.summary.family if self.summary else record.family
        record.exit_code = exit_code
        record.lookup = self.is_check
        record.raw_tokens = record.returned_tokens = output.tokens
        shown = self.caller.would_show(output.size, failed=bool(exit_code)) if limit is None else limit
        record.shown_tokens = record.raw_tokens * min(shown, output.size) // max(1, output.size)
        if (whole := output.whole) is not None:
            record.output_fingerprint = fingerprint(whole) if self.is_check else digest_of(whole)
        if self.summary and self.summary.failures:
            named = (f"{failure.identity} {failure.message}" for failure in self.summary.failures)
            record.failure_fingerprint = digest_of(*sorted(named))
        elif exit_code or (self.summary and self.summary.shows_failure):
            record.failure_fingerprint = record.output_fingerprint

    def recall(self) -> CacheEntry | None:
        self.earlier = self.earlier or load_entry(self._entry_name)
        return self.earlier

    def compare(self) -> None:
        """A check that prints what it printed before is a hit."""
        if self.is_check and (earlier := self.recall()) and earlier.fingerprint:
            now = (self.record.output_fingerprint, self.record.exit_code)
            self.record.hit = (earlier.fingerprint, earlier.exit_code) == now

    def answer(self, output: Output, hint: str, room: int) -> str | None:
        """The text to return in place of `room` bytes of output. None if it cannot be shorter."""
        if self.summary is None or (text := self.summary.text) is None:
            return None
        choices = [text]
        if self.earlier and not self.record.replayed:
            from threescore.shell.report import answers

            exit_code = self.record.exit_code
            if not self.record.hit:
                choices.insert(0, answers.changes(self.earlier, self.summary, exit_code) + text)
            elif output.has_keep_rules or any(joint in self.command for joint in ("&&", ";", "||")):
                choices.insert(0, answers.SAME + text)  # There is more to it than the failures.
            else:
                lines = len(output.head.splitlines())
                choices.insert(0, answers.repeated(self.summary, text, exit_code, hint, lines))
        return next((choice for choice in choices if len(as_bytes(choice)) < room), None)

    def answered(self, output: Output, answer: str) -> None:
        self.record.summarized = True
        self.record.returned_tokens = estimate_tokens(answer)
        if output.file:
            self.record.raw_id = output.raw_id
            output.file.note(answer)

    def entry(self) -> CacheEntry:
        failures = self.summary.failures[:_MOST_FAILURES] if self.summary else ()
        return CacheEntry(
            cwd=self.record.cwd,
            time=self.record.time,
            seconds=self.record.seconds,
            exit_code=self.record.exit_code,
            fingerprint=self.record.output_fingerprint,
            failures=[[digest_of(failure.identity), mask_secrets(failure.name)] for failure in failures],
            turns=[],
            references=[],
            recent=[],
            proof_seconds=self.earlier.proof_seconds if self.earlier else 0.0,
        )

    def save(self) -> None:
        journal.append(self.record)
        if self.is_check and not self.record.replayed:
            self.remember(self.entry())

    def remember(self, entry: CacheEntry) -> None:
        save_entry(self._entry_name, entry)
