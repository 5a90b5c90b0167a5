"""Summarising output of any size in flat memory."""

from threescore.summaries.records import Rules, Summary
from threescore.summaries.summarize import summarize

WHOLE = 4_000_000


class Digest:
    """Feed it the output as it comes, then ask for the summary."""

    def __init__(self, rules: Rules | None = None) -> None:
        self._rules = rules
        self._held = bytearray()

    def feed(self, chunk: bytes) -> None:
        self._held += chunk
        del self._held[:-WHOLE]

    def summary(
        self, command: str, exit_code: int | None, *, raw_hint: str, read_small: bool = False
    ) -> Summary:
        output = bytes(self._held)
        return summarize(
            output, command, exit_code, raw_hint=raw_hint, rules=self._rules, read_small=read_small
        )
