"""Bare approvals: "yes", "go ahead", "option 2", "commit and push"."""

from collections.abc import Sequence

from threescore.scoring.prompt.lexicon import CLAUSE_ENDS, Lexicon
from threescore.scoring.prompt.spelling import slips

_LONGEST = 30
_LONGEST_MISTYPED = 4
_AFTER_AN_OPTION = (CLAUSE_ENDS - {"?"}) | {"please", "pls", "thanks"}


def is_approval(words: Sequence[str], lexicon: Lexicon) -> bool:
    """Whether the words assent, and say nothing else."""
    if len(words) > _LONGEST:
        return False
    assent, padding = lexicon["assent"], lexicon["padding"]
    if words[0] in lexicon["options"].singles and all(word in _AFTER_AN_OPTION for word in words[1:]):
        return True
    # Each offset that a run of assent and padding reaches, and whether there was assent on the way.
    reached = {0: False}
    for at, word in enumerate(words):
        if at not in reached:
            continue
        if end := assent.end(words, at):
            reached[end] = True
        if end := padding.end(words, at) or (at + 1 if word in CLAUSE_ENDS and word != "?" else 0):
            reached[end] = reached.get(end, False) or reached[at]
        if max(reached) == at:
            if len(words) > _LONGEST_MISTYPED or not _is_mistyped(word, assent.singles):
                return False
            reached[at + 1] = True
    return reached.get(len(words), False)


def _is_mistyped(word: str, assent: set[str]) -> bool:
    if not 2 < len(word) < 12:
        return False
    drawn_out = word.rstrip(word[-1]) + word[-1]
    return drawn_out in assent or not assent.isdisjoint(slips(word))
