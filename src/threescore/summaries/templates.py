"""Finding the lines that share a template, and the odd ones among them, in any language.

Lines with as many words are set out in columns and split wherever a column takes few values, such
as a level or a status. What cannot be split further is a template, if enough of it is constant.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from threescore.summaries.looks import is_timed
from threescore.summaries.oddities import (
    FEWEST,
    Column,
    in_minor_state,
    in_unusual_state,
    odd_numbers,
    odd_words,
)

_FEW_VALUES = 4
_DOMINANT_SHARE = 0.3
_MOST_COLUMNS = 80
_NUMBER = "0"
_NUMBERS = r"\b(?=[a-f]{0,16}\d)[0-9a-f]{7,}(?:-[0-9a-f]{4,12}){0,4}\b|\d+(?:\.\d+)*"
_SEPARATORS = str.maketrans(',;="|，：、', " " * 8)


class Template:
    """`members` are line numbers. `names` are the columns that vary by more than their numbers."""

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
        states = (in_minor_state(column) for column in columns if _NUMBER not in column[0])
        if parts := _by_leader(group, columns, tallies) or _by_state(group, states):
            groups += parts
        elif _is_mostly_constant(tallies):
            written = list(zip(*(words_of(lines[index]) for index in group), strict=True))
            numbered = _numbered(written, tallies)
            codes = [column for column in numbered if _is_code(column[0])]
            if parts := _by_state(group, map(in_unusual_state, codes)):
                groups += parts
                continue
            names = [place for place, tally in enumerate(tallies) if len(tally) > 1]
            odd_rows = odd_words([columns[place] for place in names]) | odd_numbers(_numbers_in(numbered))
            odd = {group[row] for row in odd_rows}
            templates += [Template(part, names, odd) for part in _by_status(group, numbered)]
    return templates


def _by_leader(group: list[int], columns: list[Column], tallies: list[Counter[str]]) -> list[list[int]]:
    """By the column with the fewest values, if it has few or one that leads."""
    for place in sorted(range(len(columns)), key=lambda place: len(tallies[place])):
        tally = tallies[place]
        leader, count = tally.most_common(1)[0]
        if len(tally) > 1 and (len(tally) <= _FEW_VALUES or count >= _DOMINANT_SHARE * len(group)):
            return _parted(group, {row for row, word in enumerate(columns[place]) if word != leader})
    return []


def _by_state(group: list[int], rows_by_column: Iterable[set[int]]) -> list[list[int]]:
    """All columns at once, so that the group is not read again for each."""
    rows = {row for column in rows_by_column for row in column}
    return _parted(group, rows) if 0 < len(rows) < len(group) / 2 else []


def _parted(group: list[int], rows: set[int]) -> list[list[int]]:
    return [[index for row, index in enumerate(group) if (row in rows) == side] for side in (False, True)]


def _is_mostly_constant(tallies: list[Counter[str]]) -> bool:
    """Rows of bare numbers or names are data, which somebody asked for."""
    constants = [next(iter(tally)) for tally in tallies if len(tally) == 1]
    has_wording = any(character.isalpha() for word in constants for character in word)
    return has_wording and 2 * len(constants) >= len(tallies)


def _numbered(written: list[Column], tallies: list[Counter[str]]) -> list[Column]:
    """The columns that differ in their numbers and in nothing else, time stamps aside."""
    alike = (column for column, masks in zip(written, tallies, strict=True) if len(masks) == 1)
    return [column for column in alike if len(set(column)) > 1 and not is_timed(column[0])]


def _is_code(word: str) -> bool:
    """Like a status, and unlike a measurement, it has no unit and no fraction."""
    return not word[-1].isalpha() and "." not in word and "%" not in word


def _numbers_in(columns: list[Column]) -> list[Column]:
    """A word such as 2/3 makes two columns."""
    find_all = re.compile(_NUMBERS).findall
    numbers: list[Column] = []
    for column in columns:
        is_bare = "".join(column).isdecimal()
        numbers += [column] if is_bare else zip(*map(find_all, column), strict=False)
    return [column for column in numbers if len(set(column)) > 1][:_MOST_COLUMNS]


def _by_status(group: list[int], columns: list[Column]) -> list[list[int]]:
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
