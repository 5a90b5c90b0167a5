"""Iteration: what an ask adds to the ones before it."""

from typing import NamedTuple

from threescore.scoring.prompt import rules
from threescore.scoring.prompt.reading import Reading
from threescore.scoring.prompt.result import Role, Span

# A complaint names its symptom in a word or two ("it still jumps") without telling anything new.
_NEW_WORDS_IN_A_COMPLAINT = 3
_BLIND_RETRY_POINTS = (rules.LEVELS["iteration.blind_retry"].points, *rules.FURTHER_BLIND_RETRIES)


class IterationLevel(NamedTuple):
    points: dict[str, float]
    spans: dict[str, Span | None]


class Memory:
    """What the earlier turns of a task have already said."""

    def __init__(self) -> None:
        self._facts: set[str] = set()
        self._topics: set[str] = set()
        self._last: Reading | None = None
        self._accepted = False
        self._blind_retries = 0

    def accept(self) -> None:
        self._accepted = True

    def remember(self, ask: Reading) -> None:
        self._facts.update(ask.locators, ask.constraints)
        self._topics.update(ask.topics)
        self._last = ask

    def follow(self, ask: Reading, role: Role | None) -> IterationLevel:
        """Judge the next ask, then remember it."""
        follows = self._last is not None or self._accepted
        cues = ask.cues if follows else {}
        objection = self._objection(ask) if follows and role in ("correction", None) else None
        changes_course = "target change" in cues or "revert" in cues
        correction = bool(objection) or changes_course or (follows and role == "correction")

        level, span = self._level(ask, follows, correction, None if changes_course else objection)
        spans = {level: span}
        if "target change" in cues:
            spans["iteration.target_change"] = cues["target change"]
        if "revert" in cues and (self._accepted or "admission" in cues):
            spans["iteration.revert"] = cues["revert"]
        points: dict[str, float] = {name: rules.RULES[name].points for name in spans}

        if level == "iteration.blind_retry":
            points[level] = _BLIND_RETRY_POINTS[min(self._blind_retries, len(_BLIND_RETRY_POINTS) - 1)]
            self._blind_retries += 1
        else:
            self._blind_retries = 0
        # Moving on to the next thing accepts the work as surely as saying so.
        self._accepted |= follows and (not correction or "praise" in cues)
        self.remember(ask)
        return IterationLevel(points, spans)

    def _objection(self, ask: Reading) -> Span | None:
        repeat = ask.whole if self._last and ask.repeats(self._last) else None
        outright = ask.cues.get("retry") or ask.cues.get("rejection") or repeat
        only_grumbles = ask.topics <= self._topics and ask.purpose != "question"
        return outright or (ask.cues.get("grumble") if only_grumbles else None)

    def _level(
        self, ask: Reading, follows: bool, correction: bool, objection: Span | None
    ) -> tuple[str, Span | None]:
        if follows and (constraint := self._first_new(ask.constraints)):
            return "iteration.added_constraint", constraint
        if correction and (locator := self._first_new(ask.locators)):
            return "iteration.added_locator", locator
        if objection:
            return ("iteration.reworded" if self._says_more(ask) else "iteration.blind_retry"), objection
        if correction and not ask.topics <= self._topics:
            return "iteration.reworded", None
        if ask.words < rules.BARE_UNDER_WORDS and not ask.locators and not ask.constraints:
            return "iteration.bare", None
        return "iteration.ordinary", None

    def _first_new(self, facts: dict[str, Span]) -> Span | None:
        return next((span for fact, span in facts.items() if fact not in self._facts), None)

    def _says_more(self, ask: Reading) -> bool:
        only_complains = "retry" in ask.cues and not ask.verb
        return len(ask.topics - self._topics) >= (_NEW_WORDS_IN_A_COMPLAINT if only_complains else 1)
