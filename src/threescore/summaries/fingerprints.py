"""Telling whether a run printed what it printed before."""

from threescore.base.fast_imports import blake2b
from threescore.summaries.records import as_bytes

_DURATION = rb"\d[\d.,m ]{0,15}(?:s|sec|seconds?|min)\b"
_TICKS = tuple(tick.encode() for tick in "✓✔×❯")
# Clues, of which one must be there, and what varies. Only the first group is left of it.
# A duration is a timing only where tools put one: `timeout was 5s, expected 3s` is a result.
_VOLATILE = (
    ((b"\x1b",), rb"\x1b\[[0-9;]{0,20}m()"),
    ((b"Time:  ", b"Duration  ", b"Start at  "), rb"(\n {0,3}(?:Time:|Duration|Start at))  .*"),
    ((b"duration_ms",), rb"(duration_ms):? [\d.]{1,20}"),
    ((b" in ",), rb"( in )" + _DURATION + rb"(?: \(\d:\d\d:\d\d\))?"),
    ((b"took ", b"ime: ", b"lapsed"), rb"(took|ime:|lapsed:?) {1,12}" + _DURATION),
    ((b"s)",), rb" ?\(" + _DURATION + rb"\)()"),
    ((b"s]",), rb"(\[) {0,8}" + _DURATION),
    ((b"ok  \t", b"FAIL\t"), rb"(\t)(?:\(cached\)|" + _DURATION + rb")"),
    ((b":0", b":1", b":2", b":3", b":4", b":5"), rb"(\n\[?)(?:[-\d]{10}[T ])?\d\d:\d\d:\d\d[.,]?\d{0,9}"),
    ((b" at 0x",), rb"( at 0x)[0-9a-f]{8,16}"),
    ((b") panicked",), rb"\(\d{1,9}\)( panicked)"),
    ((b"/pytest-",), rb"(/pytest-)\d{1,9}/"),
    (_TICKS, rb"(\n {0,40}(?:" + b"|".join(_TICKS) + rb") .{0,500}?) [\d.]{1,9}m?s(?=\n)"),
)


def fingerprint(output: str | bytes) -> str:
    """The same for two outputs that differ only in timings, time stamps, addresses and colour."""
    data = b"\n" + as_bytes(output) + b"\n"
    for clues, pattern in _VOLATILE:
        if any(clue in data for clue in clues):
            import re

            data = re.sub(pattern, lambda match: match[1], data)
    return blake2b(data, digest_size=16).hexdigest()
