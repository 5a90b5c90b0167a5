"""An estimate of o200k tokens that needs no vocabulary.

Tokens mostly start where one kind of character gives way to another, so the text is mapped to
kinds and the changes are counted. The weights are a least-squares fit on tool output, code and prose.
"""

from threescore.summaries.records import as_bytes

_SLICES = 64
_SLICE = 512
# For each kind, the bytes that are of it. Any other byte is a mark, written `.`.
_KINDS = {
    b"a": b"abcdefghijklmnopqrstuvwxyz",
    b"A": b"ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    b"0": b"0123456789",
    b" ": b" \t",
    b"n": b"\r\n",
    b"-": b"-=_*#~^",
    b"?": b"\x1b" + bytes(range(0x80, 0xC0)),  # Escape, and the later bytes of a character.
    b"2": bytes(range(0xC0, 0xE0)),  # Accented Latin, Greek, Cyrillic, Arabic.
    b"s": b"\xe2",  # Symbols and box drawing.
    b"3": b"\xe0\xe1" + bytes(range(0xE3, 0xF0)),  # Chinese, Japanese, Korean, Indic.
    b"4": bytes(range(0xF0, 0x100)),  # Emoji.
}
_KIND_OF_BYTE = bytes.maketrans(
    bytes(range(256)) + b"".join(_KINDS.values()),
    b"." * 256 + b"".join(kind * len(members) for kind, members in _KINDS.items()),
)
_WEIGHTS = {
    b"a": 0.09,
    b"0": 0.29,
    b" ": 0.1,
    b"n": 0.31,
    b".": 0.06,
    b"-": 0.01,
    b"2": 0.25,
    b"s": 0.38,
    b"3": 0.72,
    b"4": 2.0,
    b" a": 0.56,
    b" A": 0.61,
    b" 0": 2.3,
    b" .": 1.18,
    b" -": 1.36,
    b"aA": 0.82,
    b"a.": 1.0,
    b"a-": 1.23,
    b"an": 1.23,
    b"A.": 2.17,
    b".0": 1.7,
    b"0a": 1.69,
    b"0A": 3.21,
}


def estimate_tokens(text: str | bytes) -> int:
    """Large text is judged by slices taken evenly through it."""
    if not text:
        return 0
    starts = range(0, len(text), max(len(text) // _SLICES, _SLICE))
    slices = [text[start : start + _SLICE] for start in starts]
    kinds = b"".join(map(as_bytes, slices)).translate(_KIND_OF_BYTE)
    tokens = sum(weight * kinds.count(pattern) for pattern, weight in _WEIGHTS.items())
    return max(1, int(tokens * len(text) / sum(map(len, slices)) + 0.5))
