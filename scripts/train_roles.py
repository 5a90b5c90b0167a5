"""Fits the role model and writes its weights: python -m scripts.train_roles FOLDER_OF_REAL_LOGS."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.support import scratch_home
from scripts.role_examples import INVENTED, LabelledTurn, invented_turns, real_turns
from threescore.scoring.prompt import Surroundings
from threescore.scoring.prompt.reading import read
from threescore.scoring.prompt.role_features import traits_of, wording_of
from threescore.scoring.prompt.roles import BIAS, CLASSES, WEIGHTS_FOLDER, is_english

_REGULARISATION = 0.8
_WORD_SCALE = 0.7
_CLOSE_CALL = 0.4
# Corrections are rare, so a plain fit would miss many to avoid a few false alarms.
_CORRECTION_WEIGHT = 1.3
_FEWEST_USES = 3
_SMALLEST_WEIGHT = 6
# The word lists find these for English alone.
_ONLY_IN_ENGLISH = ("doubt", "choice", "suggestion", "praise", "wish", "contrast", "conflict", "impersonal")


class _Row(NamedTuple):
    turn: LabelledTurn
    traits: set[str]
    wording: set[str] | None
    weight: float


def fit(real: Sequence[LabelledTurn]) -> dict[str, str]:
    """The text of each table of weights."""
    turns = [*real, *invented_turns("english"), *invented_turns("other_languages")]
    rows = [row for turn in turns for row in _rows(turn)]
    english = [row for row in rows if row.wording is not None]
    common = _common_wording(english)
    only_english = {prefix + kind for kind in _ONLY_IN_ENGLISH for prefix in ("", "early ")}
    return {
        "english": _table(english, [row.traits | (common & (row.wording or set())) for row in english]),
        "general": _table(rows, [row.traits - only_english for row in rows]),
    }


def _rows(turn: LabelledTurn) -> Iterator[_Row]:
    """A real turn counts half as history sees it, and half as a hook does."""
    reading, before = read(turn.text), None if turn.before is None else read(turn.before)
    wording = set(wording_of(reading)) if is_english(reading) else None
    weight = (1 if turn.sure else _CLOSE_CALL) * (_CORRECTION_WEIGHT if turn.label == "correction" else 1)
    if turn.person == INVENTED:
        # This feature takes up the invented turns' mix of roles, and is then left out.
        traits = {INVENTED, *traits_of(reading, before, turn.around)}
        yield _Row(turn, traits, wording, weight)
    else:
        for around in (turn.around, Surroundings(turn.around.resumes)):
            yield _Row(turn, set(traits_of(reading, before, around)), wording, weight / 2)


def _common_wording(rows: Sequence[_Row]) -> set[str]:
    """Only the invented turns' words may get a weight, and only in wording that they or two people use.

    That keeps out the names and habits of any one project or person.
    """
    users: defaultdict[str, set[str]] = defaultdict(set)
    uses: Counter[str] = Counter()
    for row in {row.turn: row for row in rows}.values():
        for name in row.wording or ():
            users[name].add(row.turn.person)
            uses[name] += 1
    vocabulary = {word for name, people in users.items() if INVENTED in people for word in name[1:].split()}
    return {
        name
        for name, people in users.items()
        if uses[name] >= _FEWEST_USES
        and (INVENTED in people or len(people) > 1)
        and vocabulary.issuperset(name[1:].split())
    }


def _table(rows: Sequence[_Row], features: Sequence[set[str]]) -> str:
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([{name: _scale(name) for name in names} for names in features])
    model = LogisticRegression(C=_REGULARISATION, max_iter=1_000).fit(
        matrix, [CLASSES.index(row.turn.label) for row in rows], [row.weight for row in rows]
    )
    weights = dict(zip(vectorizer.feature_names_, model.coef_.T, strict=True)) | {BIAS: model.intercept_}
    del weights[INVENTED]
    rounded = {name: [round(100 * _scale(name) * one) for one in row] for name, row in weights.items()}
    return "".join(
        f"{name}\t{' '.join(map(str, row))}\n"
        for name, row in sorted(rounded.items())
        if name == BIAS or max(map(abs, row)) >= _SMALLEST_WEIGHT
    )


def _scale(feature: str) -> float:
    """Words are held back harder than traits, which carry over to other people better."""
    return _WORD_SCALE if feature.startswith('"') else 1


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with scratch_home() as home:
        tables = fit(real_turns(Path(sys.argv[1]), home))
    for name, text in tables.items():
        Path(WEIGHTS_FOLDER, f"{name}.tsv").write_text(text, encoding="utf-8")
