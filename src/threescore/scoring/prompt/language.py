"""Whether a prompt is in a language that the word lists know."""

from collections.abc import Sequence
from functools import cache

from threescore.scoring.prompt.lexicon import Lexicon
from threescore.scoring.prompt.spelling import is_ideographic
from threescore.scoring.prompt.wordlists import word_set

# A note such as "token bucket, burst 20" has no grammar to go by, but a sentence of this length has.
_SENTENCE_WORDS = 7
_LEAST_KNOWN_SHARE = 0.15
_KNOWN = ("telltales", "common", "verbs", "verbs or nouns", "assent")


def is_readable(words: Sequence[str], lexicon: Lexicon) -> bool:
    """Pasted output, paths and numbers are in no language, and so do not count against it."""
    lists = _known_words(lexicon.languages)
    foreign_words = word_set("code", "other languages")
    known = foreign = unlisted = 0
    for word in filter(str.isalpha, words):
        if is_ideographic(word[0]) or word in lists:
            known += 1
        elif word in foreign_words or not word.isascii():
            foreign += 1
        else:
            unlisted += 1
    if foreign and foreign >= known:
        return False
    total = known + foreign + unlisted
    return total < _SENTENCE_WORDS or known >= total * _LEAST_KNOWN_SHARE


@cache
def _known_words(languages: tuple[str, ...]) -> frozenset[str]:
    listed = frozenset[str]().union(*(word_set(one, name) for one in languages for name in _KNOWN))
    return listed - word_set("code", "other languages")
