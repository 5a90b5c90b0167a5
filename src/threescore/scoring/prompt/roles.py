"""A turn's role, by a linear model: each feature adds its weights, and the highest sum wins.

`scripts/train_roles.py` writes the weights. English has a table that also weighs common words; the other
languages share one that weighs only what their word lists find.
"""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from threescore.scoring.prompt.language import is_readable
from threescore.scoring.prompt.reading import Reading
from threescore.scoring.prompt.result import Role, RoleClue, Surroundings
from threescore.scoring.prompt.role_features import PHRASES, TRAITS, Features, traits_of, wording_of
from threescore.scoring.prompt.role_rules import possible_classes

# A request is new work or a refinement, which its place in the task tells better than its words.
CLASSES = ("request", "correction", "question", "answer", "chore")
_TALK: tuple[Role, ...] = ("question", "answer", "chore")
_ROLE_OF_CLASS: dict[str, Role] = {role: role for role in ("correction", *_TALK)}
# In hundredths of a log of odds: about two to one.
_CLEAR_LEAD = 70
BIAS = "bias"
WEIGHTS_FOLDER = os.path.join(os.path.dirname(__file__), "weights")
_WORDING = {'"^': "opens with", '">': "has a sentence that opens with"}
_MOST_CLUES = 3
_LONGEST_EVIDENCE = 80

# Each feature's weight for each class, in hundredths. Whole numbers add up alike on every machine.
Weights = Mapping[str, Sequence[int]]


class RoleReading(NamedTuple):
    role: Role | None
    clues: tuple[RoleClue, ...] = ()
    may_be_talk: bool = False


class _Table(dict[str, Sequence[int]]):
    """A weights file. A prompt needs few of its rows, so each is parsed when it is first used."""

    def __init__(self, text: str) -> None:
        cells = text.replace("\n", "\t").split("\t")
        self.rows = dict(zip(cells[::2], cells[1::2], strict=False))

    def __missing__(self, name: str) -> Sequence[int]:
        self[name] = tuple(map(int, self.rows[name].split()))
        return self[name]


class RoleModel:
    def __init__(self, tables: Mapping[str, str] | None = None) -> None:
        """Without `tables`, the texts of "english" and "general", it uses the published weights."""
        self._table = cache(lambda name: _Table(tables[name] if tables else _published(name)))

    def role_of(self, turn: Reading, before: Reading | None, around: Surroundings) -> RoleReading:
        """`before` is the task's previous turn."""
        is_empty = not (turn.words or turn.pasted or turn.cues)  # such as a picture alone
        if not turn.approval and (is_empty or not is_readable(turn.tokens.words, turn.lexicon)):
            return RoleReading(None)
        features = traits_of(turn, before, around)
        table = self._table("english" if is_english(turn) else "general")
        if is_english(turn):
            features |= wording_of(turn)
        weights = {name: table[name] for name in (BIAS, *features) if name in table.rows}
        sums = dict(zip(CLASSES, map(sum, zip(*weights.values(), strict=True)), strict=True))
        possible = possible_classes(turn, before, around)
        best, rival = sorted(CLASSES, key=lambda name: (name not in possible, -sums[name]))[:2]
        clues = _clues(turn, features, weights, CLASSES.index(best), CLASSES.index(rival))
        starts_work = before is None or "target change" in turn.cues
        role = _ROLE_OF_CLASS.get(best) or ("new" if starts_work else "refinement")
        may_be_talk = any(sums[best] - sums[name] < _CLEAR_LEAD for name in possible.intersection(_TALK))
        return RoleReading(role, clues, may_be_talk)


def is_english(turn: Reading) -> bool:
    """A prompt too short to tell is read in every language, English first."""
    return turn.lexicon.languages[0] == "en"


def _clues(
    turn: Reading, features: Features, weights: Weights, best: int, rival: int
) -> tuple[RoleClue, ...]:
    """The features that did most to put the role ahead of the next best."""
    leads = sorted((row[rival] - row[best], name) for name, row in weights.items() if name != BIAS)
    clues: list[RoleClue] = []
    for lag, name in leads:
        if lag >= 0 or len(clues) == _MOST_CLUES:
            break
        kind = name.removeprefix("early ")
        label = PHRASES.get(kind) or TRAITS.get(kind) or _WORDING.get(name[:2], "uses the words")
        words = features[name]
        evidence = turn.tokens.text[slice(*turn.tokens.span(*words))][:_LONGEST_EVIDENCE] if words else ""
        is_shown = any(evidence in clue.evidence if words else label == clue.label for clue in clues)
        if not is_shown and (evidence or not words):
            clues.append(RoleClue(label, evidence, -lag / 100))
    return tuple(clues)


def _published(name: str) -> str:
    with open(os.path.join(WEIGHTS_FOLDER, f"{name}.tsv"), encoding="utf-8") as file:
        return file.read()


PUBLISHED = RoleModel()
