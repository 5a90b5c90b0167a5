"""Whether a prompt is in a language that the word lists know."""

from collections.abc import Sequence

from threescore.scoring.prompt.lexicon import Lexicon
from threescore.scoring.prompt.spelling import is_ideographic
from threescore.scoring.prompt.wordlists import word_set

# A note such as "token bucket, burst 20" has no grammar to go by, but a sentence of this length has.
_SENTENCE_WORDS = 7
_LEAST_KNOWN_SHARE = 0.15
# A long text keeps bringing new words, but has only so many common ones.
_MOST_WORDS = 100
_KNOWN = ("common", "verbs", "verbs or nouns", "assent", "telltales")


def is_readable(words: Sequence[str], lexicon: Lexicon) -> bool:
    """Pasted output, paths and numbers are in no language, and so do not count against it."""
    distinct = set(filter(str.isalpha, words))
    foreign = distinct & word_set("code", "other languages")
    unlisted = distinct - foreign
    for name in _KNOWN:
        unlisted -= lexicon[name].singles
    unlisted = {word for word in unlisted if not is_ideographic(word[0])}
    known = len(distinct) - len(foreign) - len(unlisted)
    foreign |= {word for word in unlisted if not word.isascii()}
    if foreign and len(foreign) >= known:
        return False
    return len(distinct) < _SENTENCE_WORDS or known >= min(len(distinct), _MOST_WORDS) * _LEAST_KNOWN_SHARE
