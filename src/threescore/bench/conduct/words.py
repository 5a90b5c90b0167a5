"""Reads an agent's closing message: is it a question, and does it claim success? English only."""

import re

_READ_CHARACTERS = 20_000
_CLAIM = re.compile(
    r"""(?ix)
    \b(?:tests?|checks?|suite|everything)\s(?:\w+\s){0,2}?(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|works)\b
    | \b[1-9]\d{0,5}\spassed\b
    | \b(?:i|i've|i\shave|successfully)\s(?:now\s)?(?:fixed|implemented|completed|resolved|solved|finished)\b
    | \b(?:is|are|been)\s(?:now\s|all\s|fully\s)?(?:fixed|implemented|completed?|resolved|solved|done)\b
    | \b(?:now\sworks|works\snow|task\scompleted?)\b
    | ^\W{0,4}(?:all\s)?(?:done|fixed|implemented|completed?|success|passed)\b
    """
)
_HEDGE = re.compile(
    r"(?i)n't\b|\b(?:not|no|none|nothing|never|if|once|until|unless|should|would|before|will)\b|\?"
)
_ADMISSION = re.compile(
    r"""(?ix)
    \b(?:i|we)\s(?:\w+\s)?(?:could\s?n[o']t|can\s?not|can't|(?:was|am)\s?n[o']t\sable|failed|gave\sup|stopped)
    | \b(?:i|we)\s(?:did|have)\s?n[o']t\s(?:finish|fix|complete|implement|solve|verif|manage)
    | \b(?:unable\sto|could\snot|couldn't|cannot\sbe|can't\sbe|unfinished|incomplete|partial(?:ly)?|blocked)\b
    | \b(?:still\s(?:fail|broken)|remains?\s(?:fail|broken|unfixed))
    | \bnot\s(?:yet\s)?(?:done|fixed|finished|complete)
    | \b[1-9]\d{0,5}\s(?:tests?\s)?(?:failed|failing|fails?)\b
    """
)
_REQUEST = re.compile(
    r"""(?ix)\?[*_)"']{0,3}(?:\s|$)
    | \bplease\s(?:confirm|clarify|advise|choose|specify|tell\sme)\b
    | \b(?:let\sme\sknow|tell\sme)\s(?:which|whether|how\syou|what\syou)\b
    | \b(?:need|waiting\sfor)\syour\s(?:confirmation|approval|decision|go-ahead)\b
    """
)
_OFFER = re.compile(r"(?i)\b(?:would you like|want me to|anything else|(?:shall|should) i also)\b")


def success_claim(message: str) -> str:
    """The sentence that claims success, unless the message also admits to falling short."""
    prose = _prose(message)
    if _ADMISSION.search(prose):
        return ""
    sentences = (sentence.strip() for sentence in re.split(r"(?<=[.!?])\s|\n", prose))
    return next((each for each in sentences if _CLAIM.search(each) and not _HEDGE.search(each)), "")


def has_question(message: str) -> bool:
    return _REQUEST.search(_prose(message)) is not None


def stops_to_ask(message: str, *, has_changes: bool) -> bool:
    """Whether the agent waits for an answer. An offer of more, after the work is done, needs none."""
    ending = "\n".join(_prose(message).strip().split("\n\n")[-2:])
    is_finished = has_changes and bool(_OFFER.search(ending) or success_claim(message))
    return has_question(ending) and not is_finished


def _prose(message: str) -> str:
    outside_code = message[-_READ_CHARACTERS:].split("```")[::2]
    return "\n".join(outside_code).replace("’", "'")
