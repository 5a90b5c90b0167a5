"""Whether an agent's message leaves the next move to the person."""

import re

_TAIL_CHARACTERS = 1200
_LIST_ITEM = re.compile(r"\s*(?:[-*•|]|\W{0,2}(?:\d{1,2}|[A-Za-z]|Option \w)[.):])|\s{2}")
_QUESTION = re.compile(r"""[?？][*_`"')]*(?:\s|$)|？""")
_INVITATIONS = ("let me know which", "let me know how", "let me know what", "if you want, i", "say the word")


def ends_by_asking(message: str) -> bool:
    """The last paragraph asks, or else a list of choices follows one that does."""
    tail = message[-_TAIL_CHARACTERS:]
    if "?" not in tail and "？" not in tail:
        return _invites(tail.rstrip().rpartition("\n")[2])
    for line in reversed(tail.rpartition("```")[2].split("\n")):
        if _QUESTION.search(line):
            return True
        if line.strip() and not _LIST_ITEM.match(line):
            return _invites(line)
    return False


def _invites(line: str) -> bool:
    lowered = line.lower()
    return any(map(lowered.__contains__, _INVITATIONS))
