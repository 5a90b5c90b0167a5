"""Cuts a sentence into the instructions in it, and says how much each sounds like a rule."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from threescore.scoring.prompt.wordlists import word_set


class Firmness(IntEnum):
    REQUEST = 1  # "update the snapshots"
    MANNER = 2  # how to work, or not to: "don't mock the database"
    STANDING = 3  # said to hold beyond this task: "never mock the database"


class Statement(NamedTuple):
    """`text` is in the imperative. It `is_reworded` if the person put it as a complaint."""

    text: str
    firmness: Firmness
    is_reworded: bool = False


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_DONT = r"(?:don'?t|do not)"
_OPENERS = rf"{_DONT}|never|always|avoid|stop|remember|make sure|be sure|please|use|prefer|keep|no|only"
_CLAUSE_END = _pattern(
    rf"[,;:]\s+| +[-–—]+>? +|(?<!\w)\(|\)(?=\s|$)| (?=(?:and|but|so) (?:also )?(?:{_OPENERS})\b)"
)
_GOES_ON = _pattern(
    r"(?:(?:and|but) )?(?:not|never(?= \S+$)|instead of|rather than|unless|or)\b|.{1,60}\binstead\W*$"
)
_CONDITION = _pattern(
    r"(?:when(?:ever)?|before|after|every time|each time|if you|for (?:all|every|each|any|new))\b"
)
_FOR_GOOD = (
    r"from now on|going forward|in (?:the )?future|as a rule|in this (?:repo|repository|project|codebase)"
    r"|(?:as |like )?i(?:'ve| have)? (?:already )?(?:told you|said|keep (?:telling you|saying))(?: before"
    r"| already)?"
    r"|how many times(?: do i have to (?:say|tell you)(?: it| this)?)?|for the (?:last|\w+th|third) time"
)
_LEAD_IN = _pattern(
    r"(?:(?:and|but|so|also|oh|ok(?:ay)?|yes|yeah|nope|no(?=\W*$| no\b)|now|then|just|again|btw|hey|ugh"
    r"|please|pls|plz"
    r"|note|reminder|important|remember(?! to)(?: that)?|let'?s|(?:can|could|would|will) (?:you|we)"
    r"|i(?: want|'d like| need) you to|(?:you|we) (?:should|must|need to|have to)(?! not|n'?t)"
    rf"|(?:{_FOR_GOOD})(?: to)?)(?:\W+|$))+"
)
_TRAILER = _pattern(
    r"(?:\W+(?:please|pls|plz|thanks|thank you|again|too|as well|ok(?:ay)?|though))*[^\w`'\")*]*$"
)
_SAYS_FOR_GOOD = _pattern(rf"\b(?:{_FOR_GOOD}|every time|each time|whenever)\b|\w (?:always|ever)\W*$")
_COMPLAINTS = (
    (_pattern(r"you (?:always |keep |still )?(?:forg[eo]t(?:ting)? to|didn'?t|did not) "), "remember to "),
    (_pattern(r"why (?:didn'?t|don'?t) you (?!just)"), "remember to "),
    (_pattern(r"why (?:did|do|would) you (?!think|say|need|want|keep)"), "don't "),
    (_pattern(r"(?:you keep|you'?re still|why (?:are you|do you keep)(?: still)?) (?=\w+ing )"), "stop "),
    (_pattern(r"(?:you|we) (?:should(?:n'?t| not)|must(?:n'?t| not)) (?!have|be |need)"), "don't "),
    (_pattern(r"i (?:don'?t|do not) want you to |not to "), "don't "),
    (_pattern(r"i (?:don'?t|do not) want (?:any )?(?=\w+s\b)(?!this)"), "no "),
    (_pattern(r"you used (?=.* again\W*$)"), "don't use "),
)
_STANDING = _pattern(
    rf"(?:we )?(?:always|never)(?! mind) (?!\w+(?:ed|[^s]s)\b)\w|{_DONT} ever "
    rf"|\S+ (?:\S+ ){{0,3}}(?:should|must) (?:always|never) "
)
_MANNER = _pattern(
    rf"{_DONT} (?!worry|bother|know|think|see|care|need|have|want|like|get|understand|believe|remember"
    r"|recall|we|you)"
    r"|(?:stop|quit) \w+ing |avoid "
    r"|no (?:more )?(?!need|idea|worries|problem|thanks|it|that|this|i\b|we|you|the)\S+(?: \S+){0,5}$"
    r"|remember to |(?:make|be) sure |(?:i |we )?prefer |only use |stick (?:to|with) "
    r"|follow (?:the |our )?\w+ \w"
    rf"|we (?:only |{_DONT} )?use |use (?!it\b|this|that|th[eo]se|them|the same|whatever)"
    rf"|(?:keep|write) (?:\S+ ){{1,4}}(?:short|brief|concise|small|in \w+(?: style)?$|under \d)"
    r"|(?:ask|check with) (?:me )?(?:first|before)|be (?:more |less )?(?:brief|concise|terse|verbose)"
    r"|(?:\S+ ){1,4}(?:should|must) (?:not )?follow\b"
    r"|(?:all|every) (?:\S+ ){1,3}(?:should|must|needs? to|ha(?:s|ve) to) "
    r"|\S+(?: \S+)?(?:,? not| instead of) \S+(?: \S+)?$"
)
_FRAGMENT = _pattern(
    r"(?:but )?(?:without|following|using) |(?:\S+ ){1,4}(?:should|must) |(?:\S+ ){1,4}(?:please|pls)\W*$"
)
_TIMING = _pattern(
    r"\b(?:before (?:you(?:'re| are)? |we )?(?:finish|done|commit|push|say|call|hand|open|stop|end)\w*"
    r"|after (?:each|every|any|you (?:change|edit|touch))|when you(?:'re| are)? (?:done|finish)\w*"
    r"|instead of|rather than)\b|, not \w"
)
_ONE_OFF = _pattern(
    r"\b(?:for now|yet|this time|this once|right now|today|for the moment|at the moment|anything|there"
    r"|option \w"
    r"|(?:in|for|on) (?:this|that) (?!repo|project|codebase)\w*|line \d+|next time)\b|#\d|://"
)
_INSISTS = _pattern(
    r"\b(?:always|never|don'?t|do not|not|no|stop|avoid|instead|rather|again|should|must|needs|forg[eo]t"
    r"|didn'?t"
    r"|remember|told you|prefer|get rid|why did you|alone|off limits|we (?:only )?use)\b|^(?:\S+ ){1,6}please"
)
_WONDERS = _pattern(
    r"(?:do|does|did|is|are|should|shall|will) (?:we|i|you|it|this|that|the|there)\b"
    r"|what |how |.{0,30}\b(?:if|when) i "
)
_NO_REAL_QUESTION = _pattern(r"\b(?:(?:can|could|would) you|why|how many)\b")
_MOST_WORDS = 25
_LONGEST_TRAILER = 24
_ANY_COMPLAINT = _pattern("|".join(pattern.pattern for pattern, _ in _COMPLAINTS))


def statements_in(sentence: str) -> Iterator[Statement]:
    is_for_good = bool(_SAYS_FOR_GOOD.search(sentence))
    for clause in () if _is_question(sentence) else clauses_of(sentence):
        text = bare(clause)
        opening = text.partition(", ")[2] if _CONDITION.match(text) else text
        if complaint := next(filter(_ANY_COMPLAINT.match, (clause, text)), None):
            pattern, order = next(pair for pair in _COMPLAINTS if pair[0].match(complaint))
            text = opening = bare(pattern.sub(order, complaint, 1))
        firmness = _firmness(bare(opening), text, is_for_good) or (
            _FRAGMENT.match(clause) and Firmness.REQUEST
        )
        if firmness and len(text.split()) <= _MOST_WORDS and not _ONE_OFF.search(text):
            yield Statement(text, firmness, complaint is not None)


def clauses_of(sentence: str) -> list[str]:
    """A contrast stays with what it follows, and a condition with what follows it."""
    clauses: list[str] = []
    for part in filter(None, map(str.strip, _CLAUSE_END.split(sentence))):
        waits = clauses and _CONDITION.match(bare(clauses[-1])) and ", " not in clauses[-1]
        if waits or (clauses and bare(clauses[-1]) and _GOES_ON.match(part)):
            clauses[-1] += f", {part}"
        else:
            clauses.append(part)
    return clauses


def bare(clause: str) -> str:
    """Without what only leads in or trails off."""
    lead_in = _LEAD_IN.match(clause)
    clause = clause[lead_in.end() if lead_in else 0 :]
    return clause[:-_LONGEST_TRAILER] + _TRAILER.sub("", clause[-_LONGEST_TRAILER:], 1)


def is_insistent(sentence: str) -> bool:
    """Whether it has a word of wanting, forbidding or complaining, whatever its grammar."""
    return bool(_INSISTS.search(sentence)) and not (_ONE_OFF.search(sentence) or _is_question(sentence))


def _is_question(sentence: str) -> bool:
    """Or a supposition, which gives no orders either."""
    return bool(sentence.endswith("?") or _WONDERS.match(sentence)) and not _NO_REAL_QUESTION.search(sentence)


def is_order(text: str) -> bool:
    first = text.lower().partition(" ")[0]
    return first in word_set("en", "verbs") or first in word_set("en", "verbs or nouns")


def _firmness(opening: str, text: str, is_for_good: bool) -> Firmness | None:
    if _STANDING.match(opening):
        return Firmness.STANDING
    is_manner = _MANNER.match(opening) or (is_order(opening) and _TIMING.search(text))
    if is_manner or is_order(opening):
        return Firmness.STANDING if is_for_good else Firmness.MANNER if is_manner else Firmness.REQUEST
    return None
