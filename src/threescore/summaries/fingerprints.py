"""Telling whether a run printed what it printed before."""

from _blake2 import blake2b  # hashlib would load OpenSSL, which takes longer than a summary.

from threescore.summaries.records import as_bytes


def fingerprint(output: str | bytes) -> str:
    """The same for two outputs that differ only in timings, clock times and colour."""
    return blake2b(as_bytes(output), digest_size=16).hexdigest()
