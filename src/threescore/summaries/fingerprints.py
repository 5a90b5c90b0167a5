"""Telling whether a run printed what it printed before."""

from _blake2 import blake2b  # hashlib would load OpenSSL, which takes longer than a summary.

from threescore.summaries.records import as_bytes

_DURATION = rb"\d[\d.,]{0,15} ?(?:[mnu]?s|\xc2\xb5s|secs?|seconds?|min)\b"
# A duration counts as a timing only where tools put one: `timeout was 5s, expected 3s` is a result.
_VOLATILE = (
    rb"(?m)\x1b\[[0-9;]{0,20}m"
    rb"|(?:\b(?:in|took|after|elapsed:?|[Tt]ime:?)[ \t]{1,12}|\t|\[ {0,8}| ?\()(?:\d{1,3}m ?)?%b(?:\)|, estimated \d+ s)?"
    rb"|^[ \t]*(?:Duration|Start at|(?:# |\xe2\x84\xb9 )?duration_ms|Time:) .*"
    rb"|(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?|\(\d:\d\d:\d\d\)"
    rb"|\b0x[0-9a-f]{8,16}\b|(?<=' )\(\d+\)(?= panicked)|pytest-\d+/|\t\(cached\)"
) % _DURATION
_TIMED_RESULT = rb"(?m)^([ \t]*(?:\xe2\x9c[\x93\x94]|\xc3\x97|\xe2\x9d\xaf) .{0,500}?) \d[\d.]{0,9}m?s$"


def fingerprint(output: str | bytes) -> str:
    """The same for two outputs that differ only in timings, clock times, addresses and colour."""
    data = as_bytes(output)
    if data:
        import re

        data = re.sub(_VOLATILE, b"", data)
        if not data.isascii():
            data = re.sub(_TIMED_RESULT, rb"\1", data)
    return blake2b(data, digest_size=16).hexdigest()
