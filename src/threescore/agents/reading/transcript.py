"""Collects what a reader finds. Masking, time and place are handled here, once for all agents."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Literal, TypeVar
from zlib import crc32

import msgspec

from threescore.agents.reading.bookmark import Bookmark
from threescore.agents.reading.context import BillingTerms, ResetKind, SideCall
from threescore.agents.reading.context_tracker import ContextNews, ContextTracker
from threescore.agents.reading.events import (
    Command,
    ContextReset,
    Event,
    FileUse,
    Mark,
    Place,
    Prompt,
    Response,
    Withdrawn,
    merged,
)
from threescore.agents.reading.repositories import repository_of
from threescore.base.redaction import mask_secrets
from threescore.base.text import well_formed

MAX_PROMPT_CHARACTERS = 2_000_000
MAX_COMMAND_CHARACTERS = 100_000
MAX_TOKENS = 10**12
_YEAR_2000_MS, _YEAR_2100_MS = 946_684_800e3, 4_102_444_800e3
_parse_time = datetime.fromisoformat
_MOST_OPEN_CALLS = 200
_MOST_UNKNOWN_TYPES = 50
_STANDARD_TERMS, _NO_NEWS = BillingTerms(), ContextNews()
_SWITCHED_BRANCH = re.compile(r"^Switched to (?:a new |and reset )?branch '([^'\n]+)'", re.MULTILINE)

Locate = Callable[[str, str | None, str | None], str]
State = TypeVar("State", bound=msgspec.Struct)


class Transcript:
    """A reader moves `here` with `enter`, `tick` and `move_to`, and reports what happens there."""

    def __init__(
        self, bookmark: bytes | None = None, *, keep_output: bool = False, locate: Locate = repository_of
    ) -> None:
        self.here = msgspec.msgpack.decode(bookmark, type=Bookmark) if bookmark else Bookmark()
        self.sessions: dict[str, dict[str, Event]] = {}
        self.outputs: dict[str, str] = {}
        self.keep_output = keep_output
        self.broken = 0
        self.half_written = False
        self.unknown: Counter[str] = Counter()
        self.fallback_time = 0
        self.account: str | None = None
        self._locate = locate
        self._state: msgspec.Struct | None = None
        self._placed: set[str] = set()

    def state(self, kind: type[State]) -> State:
        """The reader's own memory, kept between reads. It must not hold prompt text."""
        saved = self.here.reader_state
        state = self._state = msgspec.msgpack.decode(saved, type=kind) if saved else kind()
        return state

    def start_over(self) -> None:
        self.here = Bookmark()

    def bookmark(self) -> bytes:
        if self._state is not None:
            self.here.reader_state = msgspec.msgpack.encode(self._state)
        return msgspec.msgpack.encode(self.here)

    def note_unknown(self, record_type: str | None) -> None:
        """Count a kind of record that the reader has never heard of, so that a format change shows."""
        name = well_formed(record_type or "(no type)")[:60]
        if name in self.unknown or len(self.unknown) < _MOST_UNKNOWN_TYPES:
            self.unknown[name] += 1

    # Where and when

    def enter(self, session: str, *, subagent: bool = False) -> None:
        """A subagent's events go under its parent's `session`."""
        self.here.session, self.here.subagent = session, subagent

    def tick(self, when: str | float | None) -> None:
        """Move the clock to an ISO time or Unix milliseconds. It never goes back: file order is the order."""
        at = milliseconds(when)
        if at > self.here.now:
            self.here.now = at

    def date_by(self, when: str | float | None) -> None:
        """The best evidence of when things happened, for a log that does not say."""
        self.fallback_time = milliseconds(when) or self.fallback_time

    def move_to(self, folder: str | None, remote: str | None = None) -> None:
        if folder and folder != self.here.folder:
            self.here.folder = folder
            self.here.repo = self._locate(folder, self.here.repo, remote)

    def on_branch(self, branch: str | None) -> None:
        self.here.branch = branch if branch and branch != "HEAD" else None

    # What happened

    def prompt(
        self,
        id: str,
        text: str,
        *,
        handoff: bool = False,
        scripted: bool = False,
        copy_of: str | None = None,
    ) -> None:
        """Something that the person asked. What a subagent is told is not that, and is dropped."""
        here, text = self.here, text.strip()
        if text and not here.subagent:
            text = mask_secrets(text[:MAX_PROMPT_CHARACTERS])
            place, kind = (here.repo, here.branch), (handoff, scripted, not here.now)
            self._add(Prompt(id, self._now(), 0, False, copy_of, text, *place, *kind))

    def response(
        self,
        id: str,
        model: str | None = None,
        *,
        input: int | None = None,
        cache_read: int | None = None,
        cache_write: int | None = None,
        output: int | None = None,
        cache_write_hour: int = 0,
        acted: bool = True,
        estimated: bool = False,
        summed: bool = False,
        at: int = 0,
        copy_of: str | None = None,
        terms: BillingTerms = _STANDARD_TERMS,
        side: SideCall | None = None,
        news: ContextNews = _NO_NEWS,
    ) -> None:
        for count in (input, cache_read, cache_write, output, cache_write_hour):
            if count and not 0 < count < MAX_TOKENS:
                self.broken += 1
                return
        at = at or self.here.now
        here = self.here
        # By position, since this is the commonest event.
        response = Response(
            id, at or self.fallback_time, at, here.subagent, copy_of, model,
            input, cache_read, cache_write, output, cache_write_hour, acted, estimated, summed,
            terms.provider, terms.tier, terms.region, terms.cache_seconds, terms.window, side,
            news.context, news.subagent_type, news.reset, news.entered, news.loaded, news.used, news.asked,
            self.account,
        )  # fmt: skip
        self._add(response)

    def reset(
        self,
        id: str,
        context: ContextTracker,
        kind: ResetKind = "compaction",
        *,
        automatic: bool | None = None,
        tokens_before: int | None = None,
        copy_of: str | None = None,
    ) -> None:
        context.start_again(kind)
        known = tokens_before if 0 < (tokens_before or 0) < MAX_TOKENS else None
        when = (self._now(), 0, self.here.subagent, copy_of)
        self._add(ContextReset(id, *when, kind, context.name, automatic, known))

    def command(
        self,
        id: str,
        line: str,
        *,
        folder: str | None = None,
        call_id: str | None = None,
        copy_of: str | None = None,
    ) -> None:
        """A command was started. `call_id` is the id that the agent gives its hooks, if that is not `id`."""
        here, line = self.here, mask_secrets(line[:MAX_COMMAND_CHARACTERS])
        self._open(Command(id, self._now(), 0, here.subagent, copy_of, line, folder or here.folder, call_id))

    def file_use(
        self,
        id: str,
        action: Literal["edit", "read"],
        path: str,
        *,
        part: str = "",
        copy_of: str | None = None,
    ) -> None:
        self._open(FileUse(id, self._now(), 0, self.here.subagent, copy_of, action, path, part))

    def finish(
        self, id: str, *, exit_code: int | None = None, failed: bool = False, output: str = ""
    ) -> None:
        """The result of any tool call. A failed edit or read did not happen."""
        call = self.here.open_calls.pop(id, None)
        if call is None:
            self.mark("activity", f"{id}:done")
            return
        call.ended = self._now()
        if self.keep_output:
            self.add_output(id, output)
        if isinstance(call, FileUse):
            self._add(Withdrawn(id, call.ended) if failed else call)
            return
        call.exit_code = exit_code if exit_code is None or abs(exit_code) < 2**32 else None
        call.failed = failed or bool(exit_code)
        self._add(call)
        # Some agents log the branch only at the start, or never.
        if "git" in call.line and "Switched to" in output and (names := _SWITCHED_BRANCH.findall(output)):
            self.on_branch(names[-1])

    def add_output(self, id: str, output: str) -> None:
        """Some of what a command or a read gave. Output is never stored; only projections ask for it."""
        if self.keep_output:
            self.outputs[id] = self.outputs.get(id, "") + output

    def withdraw(self, id: str) -> None:
        """Something reported earlier did not happen."""
        self.here.open_calls.pop(id, None)
        self._add(Withdrawn(id, self._now()))

    def refuse(self, id: str) -> None:
        """A tool call was not allowed."""
        self.withdraw(id)
        self.mark("refusal", f"{id}:refused")

    def mark(self, kind: Literal["interrupt", "aside", "activity", "refusal"], id: str) -> None:
        if kind == "activity" or not self.here.subagent:
            now = self._now()
            self._add(Mark(id, now, now, self.here.subagent, None, kind))

    def aside(self, id: str, typed: str) -> None:
        """A slash command or a shell escape, as it was typed."""
        if not self.here.subagent:
            typed, now = mask_secrets(typed[:MAX_COMMAND_CHARACTERS]).strip(), self._now()
            command = "!" if typed.startswith("!") else "".join(typed.split(None, 1)[:1])
            self._add(Mark(id, now, now, False, None, "aside", command, typed[len(command) :].strip()))

    def _now(self) -> int:
        return self.here.now or self.fallback_time

    def _open(self, call: Command | FileUse) -> None:
        open_calls = self.here.open_calls
        if call.id not in open_calls:
            if len(open_calls) >= _MOST_OPEN_CALLS:
                del open_calls[next(iter(open_calls))]
            open_calls[call.id] = call
            self._add(call)

    def _add(self, event: Event) -> None:
        here = self.here
        events = self.sessions.get(here.session)
        if events is None:
            events = self.sessions[here.session] = {}
        earlier = events.setdefault(event.id, event)
        if earlier is not event:
            events[event.id] = merged(earlier, event)
        if here.repo and here.session not in self._placed:
            self._placed.add(here.session)
            place = f"{here.session}:place"
            events[place] = Place(place, self._now(), 0, here.subagent, None, here.repo, here.branch)


def text_key(text: str) -> str:
    """A short stand-in for text, for ids and reader state."""
    return f"{len(text)}-{crc32(text.encode()):08x}"


def milliseconds(when: object) -> int:
    """From an ISO time, taken as UTC if it has no zone, or from Unix milliseconds. 0 if it is neither."""
    if isinstance(when, str):
        try:
            moment = _parse_time(when)
        except ValueError:
            return 0
        when = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() * 1e3
    elif not isinstance(when, int | float):
        return 0
    return int(when + 0.5) if _YEAR_2000_MS < when < _YEAR_2100_MS else 0
