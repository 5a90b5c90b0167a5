"""The sample's tokens: a context that grows, is read from a cache, loses it in a pause, and is compacted."""

from random import Random

from threescore.history.demo.log_writers import LogWriter

_FIXED_TOKENS = 38_000
# The start of the system prompt is the same in every session, so it is nearly always cached.
_SHARED_TOKENS = 14_000
_COMPACTED_AT = 167_000
_CACHE_MS = 300_000
_CHARACTERS_PER_TOKEN = 3.6
_SUMMARY = "This session is being continued from an earlier one. " + "What was asked and done so far. " * 400


class SampleContext:
    def __init__(self, log: LogWriter, chance: Random) -> None:
        self._log, self._chance = log, chance
        self._tokens, self._cached, self._last_call = _FIXED_TOKENS, _SHARED_TOKENS, log.now

    def add(self, text: str) -> int:
        tokens = round(len(text) / _CHARACTERS_PER_TOKEN)
        self._tokens += tokens
        return tokens

    def call(self, says: str = "", *, writes: str = "") -> None:
        """One call of the model, which ends the turn with what it `says`, or `writes` a tool call."""
        log, chance = self._log, self._chance
        log.now += chance.randrange(4, 30) * 1000
        if self._tokens > _COMPACTED_AT:
            log.compact(_SUMMARY)
            self._tokens, self._cached = _FIXED_TOKENS, _SHARED_TOKENS
            self.add(_SUMMARY)
        if log.now - self._last_call > _CACHE_MS:
            self._cached = _SHARED_TOKENS
        text = says and "Here is what I found and changed. " * chance.randrange(8, 50) + says
        sent, thinking = self._tokens, chance.randrange(20, 200)
        log.respond(sent - self._cached, self._cached, self.add(text + writes) + thinking, text)
        # Real logs leave out a part of what is sent, such as reminders.
        self._tokens += thinking + chance.randrange(1_600)
        self._cached, self._last_call = sent, log.now
