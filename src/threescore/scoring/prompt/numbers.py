"""Numbers that the result must meet, as against those that only tell a story or name a thing."""

from collections.abc import Iterator, Sequence

from threescore.scoring.prompt.lexicon import CLAUSE_ENDS, Lexicon, covered
from threescore.scoring.prompt.requests import Request
from threescore.scoring.prompt.result import Span
from threescore.scoring.prompt.tokens import PromptWords

_LOOK_BACK = 8


def numeric_constraints(
    tokens: PromptWords, lexicon: Lexicon, phrases: dict[str, list[Span]], requests: list[Request]
) -> Iterator[Span]:
    words = tokens.words
    spelled = lexicon["numbers"].singles
    places = [at for at, word in enumerate(words) if word == "<n>" or word in spelled]
    if not places:
        return
    names = covered(
        [*phrases.get("numbered thing", ()), *phrases.get("line", ()), *phrases.get("several tasks", ())]
    )
    bounds = {at: span for span in phrases.get("bound", ()) for at in range(*span)}
    asked = covered([(request.start, request.clause_end) for request in requests])
    for at in places:
        if at in names:
            continue
        unit_end = lexicon["units"].end(words, at + 1)
        start, end = bounds.get(at, (at, at + 1))
        if _is_reported(words, lexicon, at) and (at not in asked or at not in bounds):
            continue
        if unit_end or at in bounds or (at in asked and _is_quantity(tokens.typed(at))):
            yield start, max(end, unit_end)


def _is_quantity(typed: str) -> bool:
    """With no unit or bound, "3.12" is a version, "2024" a year and "2FA" a name."""
    is_year = len(typed) == 4 and typed.startswith(("19", "20")) and typed != "2000"
    return (typed.isdigit() and not is_year) or typed.startswith("0.")


def _is_reported(words: Sequence[str], lexicon: Lexicon, number: int) -> bool:
    """Whether the words before the number report it ("takes 3 s") and do not demand it."""
    reported = False
    for at in range(number - 1, max(-1, number - _LOOK_BACK), -1):
        if words[at] in CLAUSE_ENDS:
            break
        if lexicon["duties"].end(words, at) or (not reported and lexicon["verbs"].end(words, at)):
            return False
        reported = reported or bool(lexicon["reports"].end(words, at))
    return reported
