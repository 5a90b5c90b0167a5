"""Everything that one prompt says, taken on its own."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from threescore.scoring.prompt.approval import is_approval
from threescore.scoring.prompt.context import Clue, context_clues
from threescore.scoring.prompt.lexicon import CLAUSE_ENDS, Lexicon, covered, lexicon_for
from threescore.scoring.prompt.numbers import numeric_constraints
from threescore.scoring.prompt.pasted import lay_out
from threescore.scoring.prompt.requests import Request, find_requests
from threescore.scoring.prompt.result import Purpose, Span
from threescore.scoring.prompt.rules import BARE_UNDER_WORDS
from threescore.scoring.prompt.single_task import is_one_task
from threescore.scoring.prompt.spelling import is_hiragana, is_ideographic, plain, stem
from threescore.scoring.prompt.tokens import PromptWords

_SIGNAL_OF_PHRASE = {
    "done": "specific.done_condition",
    "budget": "scope.file_budget",
    "exclusion": "scope.exclusions",
    # Constrains a follow-up ("it must stay synchronous") without earning a signal of its own.
    "constraint": "",
}
_CUES = ("retry", "rejection", "grumble", "amendment", "target change", "revert", "admission", "praise")
_CHARACTERS_PER_WORD = 2
_EVIDENCE_WORDS = 8


class Reading(NamedTuple):
    approval: bool
    purpose: Purpose
    # The first verb that gives an order, or "".
    verb: str
    words: int
    whole: Span
    # The first evidence of each signal; None where it is the prompt as a whole.
    spans: dict[str, Span | None]
    # How the prompt would bear on an earlier one, by kind of phrase.
    cues: dict[str, Span]
    # What the prompt tells, by its own text, so that a later prompt can be seen to tell it again.
    locators: dict[str, Span]
    constraints: dict[str, Span]
    topics: set[str]
    # The rest is in words, not characters. `changes` are the requests that are neither chore nor enquiry.
    tokens: PromptWords
    lexicon: Lexicon
    phrases: dict[str, list[Span]]
    changes: list[Request]
    pasted: bool

    @property
    def assents(self) -> bool:
        """Whether it opens with a yes or an option, or makes a choice."""
        words = self.tokens.words
        opens_so = self.lexicon["assent"].end(words, 0) or words[0] in self.lexicon["options"].singles
        return bool(opens_so) or "choice" in self.phrases

    def repeats(self, earlier: "Reading") -> bool:
        """Whether it only says an earlier prompt again."""
        same = self.topics == earlier.topics and self.locators.keys() == earlier.locators.keys()
        # In a longer ask, one small word more ("only") is a deliberate edit.
        edited = self.words > earlier.words >= BARE_UNDER_WORDS
        return bool(self.topics or self.locators) and same and self.verb == earlier.verb and not edited


def read(text: str) -> Reading:
    text = plain(text)
    layout = lay_out(text)
    tokens = PromptWords(text, layout)
    words = tokens.words
    present = set(words)
    lexicon = lexicon_for(present, ascii_only=text.isascii())
    phrases = lexicon.find(words, present)
    requests = find_requests(words, lexicon, phrases)
    if requests and "aim" in phrases:
        # After an order, "so the page loads" is its aim. Without one, it only tells what happened.
        for aim in phrases["aim"]:
            if requests[0].start < aim[0]:
                phrases.setdefault("done", []).append(aim)
    located = list(context_clues(tokens, lexicon, phrases, layout.errors))
    constrained = list(_constraints(tokens, lexicon, phrases, requests))

    spans: dict[str, Span | None] = {
        signal: span for signal, span in reversed(located + constrained) if signal
    }
    if requests:
        spans["specific.imperative"] = tokens.span(requests[0].start, requests[0].end)
    limits = covered([span for kind in ("done", "budget", "exclusion") for span in phrases.get(kind, ())])
    tasks = [request for request in requests if request.start not in limits]
    if text.strip() and is_one_task(words, lexicon, phrases, tasks):
        spans["scope.single_task"] = tokens.span(tasks[0].start, tasks[0].clause_end) if tasks else None
    topics = _topics(words, present, lexicon, phrases)
    return Reading(
        approval=not layout.pasted and is_approval(words, lexicon),
        purpose=_purpose(words, lexicon, phrases, requests) if topics or located or requests else "chat",
        verb=words[requests[0].start] if requests else "",
        words=_count_words(words, ascii_only=text.isascii()),
        whole=(0, len(text)),
        spans=spans,
        cues={kind: tokens.span(*phrases[kind][0]) for kind in _CUES if kind in phrases},
        locators=_facts(text, located),
        constraints=_facts(text, constrained),
        topics=topics,
        tokens=tokens,
        lexicon=lexicon,
        phrases=phrases,
        changes=_changes(words, lexicon, phrases, requests),
        pasted=bool(layout.pasted),
    )


def _changes(
    words: Sequence[str], lexicon: Lexicon, phrases: dict[str, list[Span]], requests: list[Request]
) -> list[Request]:
    routine = covered([*phrases.get("chore", ()), *phrases.get("enquiry", ())])
    return [
        request
        for request in requests
        # "Can you" is as routine as what follows it.
        if routine.isdisjoint(range(request.start, request.end + (request.end > request.start + 1)))
        and not lexicon["errands"].end(words, request.start)
    ]


def _constraints(
    tokens: PromptWords, lexicon: Lexicon, phrases: dict[str, list[Span]], requests: list[Request]
) -> Iterator[Clue]:
    words = tokens.words
    for found in numeric_constraints(tokens, lexicon, phrases, requests):
        yield "specific.numeric_constraint", tokens.span(*found)
    for kind, signal in _SIGNAL_OF_PHRASE.items():
        for start, end in phrases.get(kind, ()):
            # "Don't touch" says little without what follows it.
            limit = end + _EVIDENCE_WORDS
            while end < limit and words[end - 1] not in CLAUSE_ENDS:
                end += 1
            yield signal, tokens.span(start, end)


def _purpose(
    words: Sequence[str], lexicon: Lexicon, phrases: dict[str, list[Span]], requests: list[Request]
) -> Purpose:
    if not requests and ("question" in phrases or "?" in words):
        return "question"
    if "failure" in phrases or "retry" in phrases or "symptom" in phrases:
        return "fault"
    is_chore = requests and all(lexicon["chores"].end(words, request.start) for request in requests)
    return "chore" if is_chore else "change"


def subject_words(text: str) -> list[str]:
    """What a prompt is about, in order: its names and paths, and its words less grammar and orders."""
    text = plain(text)
    tokens = PromptWords(text, lay_out(text))
    lexicon = lexicon_for(set(tokens.words), ascii_only=text.isascii())
    orders = {request.start for request in find_requests(tokens.words, lexicon, {})}
    common = lexicon["common"].singles
    words = [
        word
        for at, word in enumerate(tokens.words)
        if word.isalpha() and word not in common and at not in orders
    ]
    return [locator.name for locator, _ in tokens.locators if locator.kind in ("<file>", "<symbol>")] + words


def _facts(text: str, clues: Iterable[Clue]) -> dict[str, Span]:
    return {text[start:end].lower(): (start, end) for _, (start, end) in clues}


def _count_words(words: Sequence[str], *, ascii_only: bool) -> int:
    count = len(words) - sum(map(CLAUSE_ENDS.__contains__, words))
    characters = 0 if ascii_only else sum(is_ideographic(word[0]) for word in words)
    return count - characters + (characters + 1) // _CHARACTERS_PER_WORD


def _topics(
    words: Sequence[str], present: set[str], lexicon: Lexicon, phrases: dict[str, list[Span]]
) -> set[str]:
    """The words that say something: not grammar, nor the objection itself, nor the mood."""
    objections = [span for kind in ("retry", "rejection") for span in phrases.get(kind, ())]
    if objections:
        present = present - {words[at] for at in covered(objections)}
    telling = present - lexicon["common"].singles - CLAUSE_ENDS
    topics = {stem(word) for word in telling if word[0] != "<" and word[0] < "\u3041"}
    characters = {word for word in telling if is_ideographic(word[0]) and not is_hiragana(word[0])}
    at = 0
    while characters and at < len(words) - 1:
        # Most Chinese and Japanese words are two characters long.
        if words[at] in characters and words[at + 1] in characters:
            topics.add(words[at] + words[at + 1])
            at += 1
        at += 1
    return topics
