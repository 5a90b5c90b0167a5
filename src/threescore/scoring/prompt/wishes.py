"""Whether an answer brings a new wish, which makes it an ask and no approval."""

from threescore.scoring.prompt.reading import Reading

_LIMITS = ("done", "budget", "exclusion", "constraint")
_SIGNS_OF_A_WISH = ("addition", "revert", "retry", "symptom", "blame", "target change", *_LIMITS)
_LONGEST_PLAIN_ANSWER = 40
# "Yes, update the docs" takes up an offer, and may name it. With no offer known, it may barely echo one.
_TOPICS_OF_AN_OFFER, _TOPICS_OF_AN_ECHO = 5, 2


def has_wish(answer: Reading, *, agent_asked: bool) -> bool:
    words, lexicon = answer.tokens.words, answer.lexicon
    # In a reply to a question, numbers are mostly those of its options.
    if answer.constraints and not (agent_asked or "choice" in answer.phrases):
        return True
    if answer.pasted or "?" in words or answer.words > _LONGEST_PLAIN_ANSWER:
        return True
    if not answer.phrases.keys().isdisjoint(_SIGNS_OF_A_WISH):
        return True
    if "wish" in answer.phrases and not (agent_asked and answer.assents):
        return True
    if not (answer.assents or agent_asked):
        return True
    if not answer.changes:
        return False
    joiners = lexicon["and"].singles | lexicon["moving on"].singles
    goes_further = any(words[change.start - 1] in joiners for change in answer.changes)
    return goes_further or len(answer.topics) > (_TOPICS_OF_AN_OFFER if agent_asked else _TOPICS_OF_AN_ECHO)
