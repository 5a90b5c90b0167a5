"""The start, the end and the rare lines between, of output that is too large to hold.

Lines are compared a block at a time with `bytes.translate` and sets, so that Python itself only
ever looks at the few that are new.
"""

import re

from threescore.summaries.rules import compiled

_BLOCK = 256 * 1024
_HEAD = 16 * 1024
_TAIL = 128 * 1024
_LONGEST_LINE = 4_000
_EXAMPLES = 5
_LINES_PER_SIEVE = 1_500
_HITS_PER_BLOCK = 20
_HEX = b"0123456789abcdefABCDEF"
_WORDS = bytes(code for code in range(256) if chr(code).isalnum() or code > 127) + b"_-./"
_ALARMS = (b"error", b"fail", b"fatal", b"panic", b"exception")
# An HTTP status of 5xx, which differs from a 200 in nothing that a shape holds.
_SERVER_ERRORS = (b'" 5', b'status":5', b"status=5")


class _Sieve:
    """Finds the first few lines of each shape, a shape being a line without the `ignored` bytes."""

    def __init__(self, ignored: bytes) -> None:
        self._ignored = ignored
        self._seen: dict[bytes, int] = {}
        self._common: set[bytes] = set()
        self.room = _LINES_PER_SIEVE

    def rare_lines(self, block: bytes) -> list[int]:
        if not self.room:
            return []
        shapes = block.translate(None, self._ignored).split(b"\n")[:-1]
        if self._common.issuperset(shapes):
            return []
        return [
            number for number, shape in enumerate(shapes) if shape not in self._common and self._admit(shape)
        ]

    def lines_with(self, words: tuple[bytes, ...], block: bytes) -> list[int]:
        found = []
        for word in words:
            at = block.find(word)
            for _ in range(_HITS_PER_BLOCK):
                if at < 0:
                    break
                start, end = block.rfind(b"\n", 0, at) + 1, block.index(b"\n", at) + 1
                if self.rare_lines(block[start:end]):
                    found.append(block.count(b"\n", 0, start))
                at = block.find(word, end)
        return found

    def _admit(self, shape: bytes) -> bool:
        if not self.room:
            return False
        self.room -= 1
        if len(shape) <= _LONGEST_LINE:
            self._seen[shape] = self._seen.get(shape, 0) + 1
            if self._seen[shape] == _EXAMPLES:
                self._common.add(shape)
        return True


class Excerpt:
    def __init__(self, keep: tuple[str, ...]) -> None:
        self._keep = [rule.pattern for rule in compiled(keep)]
        self._room_for_kept = _LINES_PER_SIEVE
        self._by_words = _Sieve(_HEX)
        self._by_punctuation = _Sieve(_WORDS)
        self._alarming = _Sieve(_HEX)
        self._server_errors = _Sieve(_HEX)
        self._taken: list[bytes] = []
        self._pending = bytearray()
        self._gap = 0
        self._skipped = 0

    def feed(self, chunk: bytes) -> None:
        for start in range(0, len(chunk), _BLOCK):
            self._pending += chunk[start : start + _BLOCK]
            if not self._taken and len(self._pending) > _HEAD:
                self._taken.append(self._next_lines(_HEAD))
            while len(self._pending) > _BLOCK + _TAIL:
                self._sift(self._next_lines(_BLOCK))

    def taken(self) -> tuple[bytes, int]:
        """The excerpt, and how many lines are missing from it. Call it once, at the end."""
        if len(self._pending) > _TAIL:
            self._sift(self._next_lines(len(self._pending) - _TAIL))
        self._close_gap()
        return b"".join(self._taken) + self._pending, self._skipped

    def _next_lines(self, size: int) -> bytes:
        end = self._pending.rfind(b"\n", 0, size) + 1 or self._pending.rfind(b"\r", 0, size) + 1 or size
        block = bytes(self._pending[:end])
        del self._pending[:end]
        return block if block.endswith(b"\n") else block + b"\n"

    def _sift(self, block: bytes) -> None:
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        rare = self._by_words.rare_lines(block) + self._kept_by_user(block)
        rare += self._server_errors.lines_with(_SERVER_ERRORS, block)
        if not self._by_words.room:  # The wording varies too much to tell by.
            rare += self._by_punctuation.rare_lines(block) + self._alarming.lines_with(_ALARMS, block.lower())
        if not rare:
            self._gap += block.count(b"\n")
            return
        wanted = {number + offset for number in rare for offset in (-1, 0, 1)}
        for number, line in enumerate(block.split(b"\n")[:-1]):
            if number in wanted and len(line) <= _LONGEST_LINE:
                self._close_gap()
                self._taken.append(line + b"\n")
            else:
                self._gap += 1

    def _kept_by_user(self, block: bytes) -> list[int]:
        if not self._keep or not self._room_for_kept:
            return []
        text = block.decode("utf-8", "replace")
        rules = [re.compile(rule) for rule in self._keep if re.search(rule, text, re.MULTILINE)]
        lines = text.split("\n") if rules else []
        found = [number for number, line in enumerate(lines) if any(rule.search(line) for rule in rules)]
        found = found[: self._room_for_kept]
        self._room_for_kept -= len(found)
        return found

    def _close_gap(self) -> None:
        if self._gap:
            self._taken.append(f"… {self._gap:,} lines not shown\n".encode())
            self._skipped += self._gap
            self._gap = 0
