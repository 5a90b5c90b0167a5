"""One spelling for the many ways in which a word gets typed."""

import re
import unicodedata
from functools import cache

_MARKS = {
    "’‘´": "'",
    "“”„«»「」『』": '"',
    "、": ",",
    "。": "!",
    "¿¡\u3000\xa0\ufeff\u200b\ufe0f": " ",
    "–—": "-",
}
_COLOUR_CODE = r"\x1b\[[\d;]{0,20}m"
_ENDINGS = ("ing", "ed", "es", "s", "e")
_ASCII = bytes(range(0x80))
_ACCENTED = range(0xC0, 0x100)
_FULL_WIDTH = range(0xFF01, 0xFF5F)

# Patterns stay strings until a prompt needs them. This finds one again far sooner than `re`'s own cache.
compiled = cache(re.compile)


def plain(text: str) -> str:
    """Drop accents and colour codes, and use ASCII punctuation. The length stays, so offsets hold."""
    if "\x1b" in text:
        text = re.sub(_COLOUR_CODE, lambda code: " " * len(code[0]), text)
    if not text.isascii():
        # `translate` would look up every character, and nearly all are ASCII.
        others = text.encode(errors="ignore").translate(None, _ASCII).decode()
        for character in _plain_characters().keys() & others:
            text = text.replace(character, _plain_characters()[character])
    return text


@cache
def _plain_characters() -> dict[str, str]:
    table = {mark: unicodedata.normalize("NFKD", mark)[0] for mark in map(chr, (*_ACCENTED, *_FULL_WIDTH))}
    return table | {mark: simple for marks, simple in _MARKS.items() for mark in marks}


def is_ideographic(character: str) -> bool:
    """Kana or Han: the scripts written without spaces."""
    return "\u3041" <= character <= "\u9fff"


def is_hiragana(character: str) -> bool:
    return "\u3041" <= character <= "\u309f"


def stem(word: str) -> str:
    """Crude, but enough to tell that "jumps" and "jumping" are no news after "jump"."""
    if word.endswith(_ENDINGS):
        for ending in _ENDINGS:
            if word.endswith(ending) and len(word) - len(ending) >= 3:
                return word[: -len(ending)][:6]
    return word[:6]


def slips(word: str) -> list[str]:
    """What the writer may have meant, had two keys been swapped or one struck twice."""
    places = range(len(word) - 1)
    swapped = [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in places]
    return swapped + [word[:at] + word[at + 1 :] for at in places if word[at] == word[at + 1]]
