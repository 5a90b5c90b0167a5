"""Rules on any subject. An instruction on how to work gathers the other sentences that say the same."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from threescore.improve.rules.concepts import Concepts, agree, concepts_of, is_chore, unsigned
from threescore.improve.rules.rule import (
    DANGLING,
    FEWEST_SESSIONS,
    RecurringRule,
    Saying,
    as_line,
    clarity,
    sessions_of,
)
from threescore.improve.rules.statements import Firmness, Statement, is_insistent
from threescore.improve.rules.typed import SentPrompt

# A word marks a rule if this share of the sessions that use it at all do so in the rule's echoes.
_DEDICATED = 0.7
_MOST_BESIDES = 4


class TypedSentence(NamedTuple):
    """`orders` are the instructions in it, and `firm` those of them that are on how to work."""

    whole: Saying
    words: Concepts
    orders: Sequence[Saying]
    firm: Sequence[Saying]
    is_insistent: bool

    @classmethod
    def of(cls, prompt: SentPrompt, text: str, statements: Sequence[Statement]) -> Self:
        whole = Saying(prompt, text, None, concepts_of(text))
        orders = [
            Saying(prompt, one.text, one, said) for one in statements if (said := concepts_of(one.text))
        ]
        firm = [one for one in orders if _firmness(one) > Firmness.REQUEST]
        return cls(whole, unsigned(whole.concepts), orders, firm, bool(firm) or is_insistent(text))


def stated_rules(sentences: Sequence[TypedSentence]) -> Iterator[RecurringRule]:
    """The largest group goes first, and keeps its members."""
    with_word = defaultdict(list)
    for at, sentence in enumerate(sentences):
        for word in sentence.words:
            with_word[word].append(at)
    spread = {
        word: len(sessions_of(sentences[at].whole for at in places)) for word, places in with_word.items()
    }
    groups = []
    for seed in dict.fromkeys(seed for sentence in sentences for seed in _seeds(sentence)):
        near = {at: sentences[at] for word in unsigned(seed) for at in with_word.get(word, ())}
        groups.append((seed, _echoes(seed, near, spread) | _agreeing(seed, near)))
    taken: set[int] = set()
    for seed, group in sorted(groups, key=lambda pair: -len(sessions_of(pair[1].values()))):
        if rule := _rule(seed, [group[at] for at in sorted(group) if at not in taken]):
            taken.update(group, (at for at, one in enumerate(sentences) if rule.core <= one.words))
            yield rule


def _seeds(sentence: TypedSentence) -> list[Concepts]:
    """A rule can come in two halves: "use named exports, no default ones"."""
    seeds = [one.concepts for one in sentence.firm]
    return [*seeds, seeds[0] | seeds[1]] if len(seeds) == 2 else seeds


def _agreeing(seed: Concepts, near: dict[int, TypedSentence]) -> dict[int, Saying]:
    """Instructions that are for and against the same things. A mere request must be about little else."""

    def agrees(order: Saying) -> bool:
        said = order.concepts
        if _firmness(order) > Firmness.REQUEST or _is_against(said):
            return agree(said, seed)
        return len(said & seed) >= min(len(seed), 2) and len(said - seed) < min(len(seed), 3)

    return {at: order for at, one in near.items() for order in reversed(one.orders) if agrees(order)}


def _echoes(seed: Concepts, near: dict[int, TypedSentence], spread: dict[str, int]) -> dict[int, Saying]:
    """A rule is repeated in any grammar: "os.path again". It shows in a word used for little else."""
    words, with_word = unsigned(seed), defaultdict[str, dict[int, Saying]](dict)
    for at, sentence in near.items():
        shared = sentence.words & words
        is_close = (
            len(shared) >= (1 if len(words) <= 4 else 2) and len(sentence.words - words) <= _MOST_BESIDES
        )
        if (
            is_close
            and (sentence.is_insistent or (sentence.orders and len(shared) > 1))
            and not _contradicts(sentence, seed)
        ):
            order = next((one for one in sentence.firm if unsigned(one.concepts) & shared), sentence.whole)
            for word in shared:
                with_word[word][at] = order
    return {
        at: saying
        for word, group in with_word.items()
        if len(sessions_of(group.values())) >= max(_DEDICATED * spread[word], 2)
        for at, saying in group.items()
    }


def _contradicts(sentence: TypedSentence, seed: Concepts) -> bool:
    said = {concept for one in sentence.firm for concept in one.concepts}
    opposites = {concept[1:] if concept.startswith("-") else f"-{concept}" for concept in seed}
    return len(said & opposites) > len(said & seed)


def _rule(seed: Concepts, sayings: Sequence[Saying]) -> RecurringRule | None:
    firm = [one for one in sayings if _firmness(one) > Firmness.REQUEST]
    if len(sessions_of(sayings)) < FEWEST_SESSIONS:
        return None
    is_standing = any(_firmness(one) is Firmness.STANDING for one in firm)
    insisted = sessions_of([*firm, *(one for one in sayings if is_insistent(one.words))])
    # "Use the test script" may be meant for today. It takes a second voice to make that a rule.
    is_meant = (
        len(sessions_of(firm)) >= 2
        or any(_is_against(one.concepts) for one in firm)
        or len(insisted) >= FEWEST_SESSIONS
    )
    common = Counter(word for one in sayings for word in unsigned(one.concepts))
    core = frozenset(word for word in unsigned(seed) if 2 * common[word] > len(sayings))
    is_step = is_chore(core) and (len(core) < 2 or not _is_against(seed))
    usable = [
        one
        for one in firm
        if 2 * len(core & unsigned(one.concepts)) > len(core) and not DANGLING.search(one.words)
    ]
    if not usable or not (is_standing or (is_meant and len(insisted) >= 2 and not is_step)):
        return None
    best = max(usable, key=lambda one: clarity(one, common))
    return RecurringRule(" ".join(sorted(sayings[0].concepts)), as_line(best.words), best, sayings, core)


def _is_against(concepts: Concepts) -> bool:
    return any(concept.startswith("-") for concept in concepts)


def _firmness(saying: Saying) -> Firmness:
    return saying.statement.firmness if saying.statement else Firmness.REQUEST
