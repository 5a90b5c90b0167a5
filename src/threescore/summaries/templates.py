"""Finding the lines that share a template, and the odd ones among them, in any language.

Lines with as many words are set out in columns and split wherever a column takes few values, such
as a level or a status. What cannot be split further is a template, if enough of it is constant.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

FEWEST = 10
_FEW_VALUES = 4
_DOMINANT_SHARE = 0.3
_ODD_SHARE = 0.05
_MOST_COLUMNS = 80
_NUMBER = "0"
_NUMBERS = r"\b(?=[a-f]{0,16}\d)[0-9a-f]{7,}(?:-[0-9a-f]{4,12}){0,4}\b|\d+(?:\.\d+)*"
_SEPARATORS = str.maketrans(',;="|，：、', " " * 8)


class Template:
    """`members` are line numbers. `names` are the columns that vary by more than their numbers."""

    __slots__ = ("members", "names", "odd")

    def __init__(self, members: list[int], names: list[int], odd: set[int]) -> None:
        self.members = members
        self.names = names
        self.odd = odd


def words_of(line: str) -> list[str]:
    return line.translate(_SEPARATORS).split()


def find_templates(lines: dict[int, str]) -> list[Template]:
    masked = re.sub(_NUMBERS, _NUMBER, "\n".join(lines.values())).translate(_SEPARATORS).split("\n")
    rows = {index: line.split() for index, line in zip(lines, masked, strict=True)}
    by_length: dict[int, list[int]] = {}
    for index, row in rows.items():
        by_length.setdefault(len(row), []).append(index)
    groups = [group for length, group in by_length.items() if 0 < length <= _MOST_COLUMNS]
    templates = []
    while groups:
        group = groups.pop()
        if len(group) < FEWEST:
            continue
        columns = list(zip(*(rows[index] for index in group), strict=True))
        tallies = [Counter(column) for column in columns]
        if parts := _split(group, columns, tallies):
            groups += parts
        elif _is_mostly_constant(tallies):
            names = [place for place, tally in enumerate(tallies) if len(tally) > 1]
            numbers = _number_columns([words_of(lines[index]) for index in group], tallies)
            odd = _odd_words(group, [columns[place] for place in names]) | _odd_numbers(group, numbers)
            templates += [Template(part, names, odd) for part in _by_status(group, numbers)]
    return templates


def _split(group: list[int], columns: list[tuple[str, ...]], tallies: list[Counter[str]]) -> list[list[int]]:
    """By the column with the fewest values, if it has few or one that leads."""
    for place in sorted(range(len(columns)), key=lambda place: len(tallies[place])):
        tally = tallies[place]
        leader, count = tally.most_common(1)[0]
        if len(tally) > 1 and (len(tally) <= _FEW_VALUES or count >= _DOMINANT_SHARE * len(group)):
            parts: dict[bool, list[int]] = {True: [], False: []}
            for index, word in zip(group, columns[place], strict=True):
                parts[word == leader].append(index)
            return list(parts.values())
    return []


def _is_mostly_constant(tallies: list[Counter[str]]) -> bool:
    """Rows of bare numbers or names are data, which somebody asked for."""
    constants = [next(iter(tally)) for tally in tallies if len(tally) == 1]
    has_wording = any(character.isalpha() for word in constants for character in word)
    return has_wording and 2 * len(constants) >= len(tallies)


def _odd_words(group: list[int], columns: list[tuple[str, ...]]) -> set[int]:
    odd = set()
    for column in columns:
        odd |= _seldom(group, column) | _seldom(group, [_look_of(word) for word in column])
    return odd


def _look_of(word: str) -> tuple[bool, bool, bool]:
    return word.isupper(), word[0].isalnum(), word[-1].isalnum()


def _number_columns(rows: list[list[str]], tallies: list[Counter[str]]) -> list[tuple[str, ...]]:
    """The columns, as written, that differ in one number and in nothing else."""
    columns = zip(zip(*rows, strict=True), tallies, strict=True)
    return [column for column, masks in columns if [mask.count(_NUMBER) for mask in masks] == [1]]


def _odd_numbers(group: list[int], columns: list[tuple[str, ...]]) -> set[int]:
    """A 500 among the 200s, a lone zero, or a request that took a hundred times as long as the rest."""
    odd: set[int] = set()
    for column in columns:
        odd |= _seldom(group, column) | _seldom(group, [word == "0" for word in column])
        sizes = [len(word.partition(".")[0]) for word in column]
        usual = sorted(sizes)[len(sizes) * 9 // 10]
        large = [index for index, size in zip(group, sizes, strict=True) if size > usual]
        odd.update(large if len(large) <= FEWEST else [])
    return odd


def _by_status(group: list[int], columns: list[tuple[str, ...]]) -> list[list[int]]:
    """A number with few values that come and go is a status. Each value makes a template."""
    for column in columns:
        values = set(column)
        if 1 < len(values) <= _FEW_VALUES and sum(1 for _ in groupby(column)) > len(values):
            parts = [
                [i for i, word in zip(group, column, strict=True) if word == value]
                for value in sorted(values)
            ]
            return [part for part in parts if len(part) >= FEWEST]
    return [group]


def _seldom(group: list[int], values: Sequence[object]) -> set[int]:
    """The lines with a rare value, where nearly all others have a common one."""
    tally = Counter(values)
    found = {index for index, value in zip(group, values, strict=True) if tally[value] < FEWEST}
    is_exception = len(found) <= max(2, min(_ODD_SHARE * len(group), 3 * FEWEST))
    return found if is_exception else set()
