"""Finds the listed phrases in a prompt, in whichever languages it is written."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from threescore.scoring.prompt.result import Span
from threescore.scoring.prompt.spelling import is_hiragana, is_ideographic
from threescore.scoring.prompt.wordlists import Alternatives, entries, lines, sections, word_set

SPACED_LANGUAGES = ("en", "es", "de", "fr", "pt")
UNSPACED_LANGUAGES = ("zh", "ja")
SENTENCE_ENDS = frozenset((".", "?", "•"))
CLAUSE_ENDS = SENTENCE_ENDS | {",", ":"}
# How many words each kind of gap may skip, and what it may not cross.
_GAPS = {"..": (4, CLAUSE_ENDS), "...": (10, SENTENCE_ENDS)}
_CHARACTERS_PER_WORD = 3
_LONGEST_LEAD_IN = 8


class _Slot(NamedTuple):
    choice: Alternatives
    optional: bool
    forbidden: bool
    gap: int
    stops: frozenset[str]


class _Phrase:
    """One line of a phrase list. It is parsed only once a prompt has its first word."""

    __slots__ = ("anchored", "kind", "language", "needs", "parts", "reach", "seconds", "slots")

    def __init__(self, kind: str, line: str, language: str) -> None:
        self.kind = kind
        self.language = language
        self.anchored = line.startswith("^ ")
        self.parts = line.removeprefix("^ ").split()
        self.slots: list[_Slot] = []
        self.needs: set[str] = set()
        # The most words that it can cover.
        self.reach = 0
        # The words that can come second, where the phrase leaves no doubt.
        self.seconds: set[str] | None = None

    def parse(self) -> set[str]:
        """Returns words of which a prompt must have one, for a quick refusal."""
        slots = []
        gap, stops = 0, CLAUSE_ENDS
        for part in self.parts:
            if part in _GAPS:
                gap, stops = _GAPS[part]
                gap *= _CHARACTERS_PER_WORD if self.language in UNSPACED_LANGUAGES else 1
                continue
            optional = part.startswith("(")
            choice = _choice(part.strip("()!"), self.language)
            slots.append(_Slot(choice, optional, part.startswith("!"), gap, stops))
            gap = 0
        required = [slot.choice.firsts for slot in slots if not (slot.optional or slot.forbidden)]
        telling = [firsts for firsts in required[1:] if "." not in firsts]
        self.reach = sum(slot.gap + slot.choice.longest for slot in slots)
        if len(slots) > 1 and slots[0].choice.longest == 1:
            second = slots[1]
            self.seconds = None if second.optional or second.forbidden or second.gap else second.choice.firsts
        self.slots, self.needs = slots, (telling or required)[-1]
        return self.needs


def _options(part: str, language: str) -> list[str]:
    options: list[str] = []
    for option in part.split("|"):
        if option.startswith("@"):
            options += entries(language, option[1:]) + entries("code", option[1:])
        elif option == "$":
            options += CLAUSE_ENDS
        else:
            options.append(option)
    return options


@cache
def _first_words(part: str, language: str) -> set[str]:
    return {one[0] if is_ideographic(one[0]) else one.partition("_")[0] for one in _options(part, language)}


@cache
def _choice(part: str, language: str) -> Alternatives:
    return Alternatives(_options(part, language))


def _match(slots: Sequence[_Slot], index: int, words: Sequence[str], at: int) -> int:
    """Where the phrase ends if its slots from `index` on match at `at`; otherwise 0."""
    if index == len(slots):
        return at
    choice, optional, forbidden, gap, stops = slots[index]
    if forbidden:
        return 0 if choice.end(words, at) else _match(slots, index + 1, words, at)
    for start, word in enumerate(words[at : at + gap + 1], at):
        if word in choice.firsts:
            end = choice.end(words, start)
            if end and (end := _match(slots, index + 1, words, end)):
                return end
        if word in stops:
            break
    return _match(slots, index + 1, words, at) if optional else 0


class Lexicon(dict[str, Alternatives]):
    """The word lists of some languages together, by name; and their phrases."""

    def __init__(self, languages: tuple[str, ...]) -> None:
        self.languages = languages
        self.is_one_language = len(languages) == 1
        self._languages = ("code", *languages)
        self._phrases: dict[str, list[_Phrase]] = {}
        for language in self._languages:
            for section in sections(language):
                if section.startswith("phrases: "):
                    self._index(language, section)

    def _index(self, language: str, section: str) -> None:
        for line in lines(language, section):
            phrase = _Phrase(section.removeprefix("phrases: "), line, language)
            for first in _first_words(phrase.parts[0], language):
                self._phrases.setdefault(first, []).append(phrase)

    def __missing__(self, name: str) -> Alternatives:
        self[name] = Alternatives(entry for language in self._languages for entry in entries(language, name))
        return self[name]

    def find(self, words: Sequence[str], present: set[str]) -> dict[str, list[Span]]:
        """The word ranges of each kind of phrase, less those that overlap one of "not <kind>"."""
        candidates = {}
        for word in present & self._phrases.keys():
            possible = [p for p in self._phrases[word] if not present.isdisjoint(p.needs or p.parse())]
            if possible:
                candidates[word] = possible
        found: dict[str, list[Span]] = {}
        for at, word in enumerate(words):
            if word in candidates:
                following = words[at + 1] if at + 1 < len(words) else ""
                for phrase in candidates[word]:
                    if phrase.seconds and following not in phrase.seconds:
                        continue
                    if phrase.needs.isdisjoint(words[at : at + phrase.reach]):
                        continue
                    if phrase.anchored and self.clause_start(words, at) is None:
                        continue
                    if end := _match(phrase.slots, 0, words, at):
                        found.setdefault(phrase.kind, []).append((at, end))
        for veto in [kind for kind in found if kind.startswith("not ")]:
            _drop_overlaps(found, veto.removeprefix("not "), found.pop(veto))
        return found

    def clause_start(self, words: Sequence[str], at: int) -> int | None:
        """Where the clause starts, if only lead-ins ("ok now please") come between there and `at`."""
        lead_ins = self["lead-ins"]
        for start in range(at, max(at - _LONGEST_LEAD_IN, -1), -1):
            if start == 0 or words[start - 1] in CLAUSE_ENDS:
                reached = start
                while reached < at and (end := lead_ins.end(words, reached)):
                    reached = end
                return start if reached == at else None
        return None


def _drop_overlaps(found: dict[str, list[Span]], kind: str, vetoes: list[Span]) -> None:
    vetoed = covered(vetoes)
    kept = [span for span in found.pop(kind, ()) if vetoed.isdisjoint(range(*span))]
    if kept:
        found[kind] = kept


def covered(spans: Sequence[Span]) -> set[int]:
    return {at for start, end in spans for at in range(start, end)}


_lexicon = cache(Lexicon)


def lexicon_for(present: set[str], *, ascii_only: bool) -> Lexicon:
    """Guess the languages from their telltale words. Without enough clues, try them all."""
    languages: list[str] = []
    if not ascii_only and (characters := [word for word in present if is_ideographic(word[0])]):
        languages += ["ja"] if any(map(is_hiragana, characters)) else UNSPACED_LANGUAGES
    clues = [len(word_set(language, "telltales") & present) for language in SPACED_LANGUAGES]
    most = max(clues)
    # One short word is weak evidence, as neighbouring languages share so many.
    if most > 1 or clues[0]:
        enough = min(most, max(2, most / 2))
        languages += [name for name, count in zip(SPACED_LANGUAGES, clues, strict=True) if count >= enough]
    return _lexicon(tuple(languages) or SPACED_LANGUAGES)
