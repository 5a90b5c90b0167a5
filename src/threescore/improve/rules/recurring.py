"""From one repository's prompts to the rules that recur in them."""

import re
from collections import defaultdict
from collections.abc import Sequence

from threescore.base.redaction import MASK, mask_secrets
from threescore.improve.rules.practice_rules import practice_in, practice_rule, practices_in
from threescore.improve.rules.practices import PRACTICE_WORDS, Practice
from threescore.improve.rules.rule import RecurringRule, Saying
from threescore.improve.rules.stated_rules import TypedSentence, stated_rules
from threescore.improve.rules.statements import statements_in
from threescore.improve.rules.typed import SentPrompt, typed_sentences

_PRIVATE = re.compile(
    rf"(?i){re.escape(MASK)}|\w@\w|\b(?=[\w+=-]{{0,40}}\d)[\w+=-]{{20,}}"
    r"|\b(?:pass(?:word|phrase|code)|secret|token|key|pin|credentials?|login)\b.{0,40}(?:\d|[=:'\"`])"
    r"|\b(?:password|passphrase)\b(?! (?:in|to|hash|field|reset))"
)


def recurring_rules(prompts: Sequence[SentPrompt]) -> list[RecurringRule]:
    """`prompts` are in order of time."""
    of_practice: defaultdict[Practice, list[Saying]] = defaultdict(list)
    sentences = []
    for prompt, sentence in typed_sentences(prompts):
        if _PRIVATE.search(sentence) or mask_secrets(sentence) != sentence:
            continue
        statements = list(statements_in(sentence))
        practices = (
            list(practices_in(prompt, sentence, statements))
            if PRACTICE_WORDS.search(sentence.lower())
            else []
        )
        for practice, saying in practices:
            of_practice[practice].append(saying)
        others = [one for one in statements if not (practices and practice_in(one.text))]
        if others or not practices:
            sentences.append(TypedSentence.of(prompt, sentence, others))
    return [*filter(None, (practice_rule(*pair) for pair in of_practice.items())), *stated_rules(sentences)]
