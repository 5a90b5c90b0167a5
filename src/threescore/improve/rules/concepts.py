"""What an instruction is about, in terms that other wordings of it share.

A concept is a word's stem. It has a minus before it if the instruction is against it, so that "use tabs, not
spaces" agrees with "no spaces" and not with "use spaces".
"""

import re
from functools import cache

from threescore.scoring.prompt.spelling import stem
from threescore.scoring.prompt.wordlists import word_set

Concepts = frozenset[str]

_SAME = {
    "pr": r"pull requests?|merge requests?|prs|mrs?",
    "dependency": (
        r"dep(?:endencie)?s|librar(?:y|ies)(?! code)|libs?"
        r"|(?:new|extra|third.party|npm|more) (?:packages?|crates?)"
    ),
    "database": r"dbs?",
    "markdown": r"\.?md",
    "venv": r"\.?venv|virtual ?env(?:ironment)?s?",
    "docs": r"documentation",
    "main": r"master|trunk",
    "british": r"uk(?= english| spelling)",
    "american": r"us(?= english| spelling)",
    "spelling": r"(?:(?<=british )|(?<=american )|(?<=u[ks] ))english",
    "anytype": (
        r"`any`|['\"]any['\"]|\bany (?:types?|casts?)"
        r"|(?:(?<=as )|(?<=use )|(?<=using )|(?<=to ))any(?=$|,| in | for )"
    ),
    "annotation": r"type (?:hints?|annotations?)",
    "brief": r"short(?:er)?|concise|terse|succinct",
    "ask": r"check with me|my (?:approval|permission|go.ahead)|tell you to|say so|told to|confirm(?:ation)?",
    "mock": r"stub(?:s|bing)?",
    "attribution": r"co.?author\w*(?:.by)?",
    "forcepush": r"force.?push\w*|push --force|push -f",
    "log": r"logg(?:er|ing)",
    "test": r"specs|test suite|unit tests?",
    "remove": r"delet(?:e|ing)",
}
_SYNONYMS = re.compile("|".join(rf"(?P<{name}>(?<!\w)(?:{words})(?!\w))" for name, words in _SAME.items()))
_WORD = re.compile(r"[\w+#]+(?:[./'][\w+#]+)*|[,;]")
_AGAINST = frozenset(("dont", "not", "never", "no", "stop", "quit", "avoid", "instead_of", "over", "before"))
_TURNS_ROUND = frozenset(("without", "unless", "until"))
_FOR = frozenset((",", ";", "but", "always", "forget"))
_EMPTY = """
    use using used add adding put putting write writing run running keep leave leaving remember sure prefer
    stick follow include including create creating call calls calling touch touching edit editing modify
    modifying change code file files new extra instead rather directly first here repo repository project
    codebase anywhere everywhere youre finish finishing end introduce introducing unnecessary rule future
    forward statement statements case sense straight anymore making created open hand manually work own two
    part line lines
"""
_CHORES = "branch pr main test build review check"


def concepts_of(text: str) -> Concepts:
    lowered = re.sub(r"instead of|rather than", "instead_of", text.lower())
    found, is_against = set(), False
    for word in _WORD.findall(_SYNONYMS.sub(lambda same: f" {same.lastgroup} ", lowered)):
        word = word.replace("'", "")
        if word in _AGAINST or word in _FOR or word in _TURNS_ROUND:
            is_against = word in _AGAINST or (word in _TURNS_ROUND and not is_against)
        elif word == "ask" or not (word in _empty_words() or word.isdigit()):
            found.add("-" * is_against + _stem(word))
    return frozenset(found)


def unsigned(concepts: Concepts) -> Concepts:
    return frozenset(concept.removeprefix("-") for concept in concepts)


def is_chore(concepts: Concepts) -> bool:
    """Whether they name only steps that are asked for when their time has come, such as a commit."""
    chores = set(map(_stem, (*word_set("en", "chores"), *_CHORES.split())))
    return unsigned(concepts) <= chores


def agree(one: Concepts, other: Concepts) -> bool:
    """Whether two instructions say the same. The more that either says, the more they must share."""
    shared, fewer, more = len(one & other), *sorted((len(one), len(other)))
    if shared == 1:
        return fewer == 1 and more <= 3
    return shared >= 2 and (shared > 0.5 * more or (shared == fewer and shared >= 0.4 * more))


def _stem(word: str) -> str:
    """A doubled last letter is single, so that "wrapped" meets "wrap"."""
    root = stem(word) if word.isalpha() else word
    return root[:-1] if root[-2:-1] == root[-1] else root


@cache
def _empty_words() -> frozenset[str]:
    return word_set("en", "common") | frozenset(_EMPTY.split())
