"""Telling whether a run printed what it printed before."""

from _blake2 import blake2b  # hashlib would load OpenSSL, which takes longer than a summary.

from threescore.summaries.records import as_bytes

_COLOUR = rb"\x1b\[[0-9;]{0,20}m"
_DURATION = rb"(?:\d{1,3}m ?)?\d[\d.,]{0,15} ?(?:[mnu]?s|\xc2\xb5s|secs?|seconds?|min)\b"
_TICK = rb"(?:\xe2\x9c[\x93\x94]|\xc3\x97|\xe2\x9d\xaf)"
# A duration is a timing only where tools put one: `timeout was 5s, expected 3s` is a result.
_VOLATILE = (
    rb"^[ \t]{0,40}(?:Duration  |Start at  |(?:# |\xe2\x84\xb9 )?duration_ms|Time:  ).*",
    rb"(?:\b(?:in|took|elapsed:?|[Tt]ime:)[ \t]{1,12}|\t|\[ {0,8})" + _DURATION,
    rb" ?\(" + _DURATION + rb"\)| ?\(\d:\d\d:\d\d\)|\t\(cached\)",
    rb"^\W{0,2}(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?",
    rb"(?<= at )0x[0-9a-f]{8,16}\b|(?<=' )\(\d{1,9}\)(?= panicked)|/pytest-\d{1,9}/",
)
_TIMED_RESULT = rb"(?m)^([ \t]{0,40}" + _TICK + rb" .{0,500}?) \d[\d.]{0,9}m?s$"


def fingerprint(output: str | bytes) -> str:
    """The same for two outputs that differ only in timings, time stamps, addresses and colour."""
    data = as_bytes(output)
    if data:
        import re

        if b"\x1b" in data:
            data = re.sub(_COLOUR, b"", data)
        data = re.sub(b"(?m)" + b"|".join(_VOLATILE), b"", data)
        if not data.isascii():
            data = re.sub(_TIMED_RESULT, rb"\1", data)
    return blake2b(data, digest_size=16).hexdigest()
