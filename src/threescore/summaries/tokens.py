"""An estimate of o200k tokens that needs no vocabulary."""

from threescore.summaries.records import as_bytes


def estimate_tokens(text: str | bytes) -> int:
    return -(-len(as_bytes(text)) * 10 // 29)
