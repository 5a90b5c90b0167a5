"""What sets a line apart from the others of its template. Each function returns row numbers."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, groupby
from operator import ne, neg

FEWEST = 10
_ODD_SHARE = 0.05
_UNUSUAL_SHARE = 0.04
_RARER_BY = 4
_FEW_STAGES = 4
_MOST_STATES = 12
_MOST_COMPARED = 8
_LONGEST_NUMBER = 18

Column = tuple[str, ...]


def odd_words(columns: list[Column]) -> set[int]:
    """A rare word, or among ever-changing names one of another look or with another ending."""
    odd: set[int] = set()
    for column in columns:
        odd |= _seldom(column) | _first_in_each_state(column)
        for trait in (_look_of, _ending_of):
            traits = {word: trait(word) for word in set(column)}
            odd |= _seldom([traits[word] for word in column])
    return odd


def odd_numbers(columns: list[Column]) -> set[int]:
    """A 500 among the 200s, a lone zero, a figure far from the rest, or two that should agree and do not."""
    odd: set[int] = set()
    for column in columns:
        odd |= _seldom(column) | _lone_zeros(column)
        odd |= _first_in_each_state(column) | _longer(column) | _far_off(column)
    for left, right in combinations(columns[:_MOST_COMPARED], 2):
        differing = list(map(ne, left, right))
        if sum(differing) <= _most_exceptions(len(left)):
            odd.update(row for row, differs in enumerate(differing) if differs)
    return odd


def in_minor_state(column: Column) -> set[int]:
    return {row for rows in _minor_states(column).values() for row in rows}


def in_unusual_state(column: Column) -> set[int]:
    """Codes are spread less evenly than words, so a minor one must also be rare, or come in a burst."""
    size = len(column)
    states = _minor_states(column).values()
    unusual = (rows for rows in states if len(rows) <= _UNUSUAL_SHARE * size or rows[-1] - rows[0] < size / 3)
    return {row for rows in unusual for row in rows}


def _first_in_each_state(column: Column) -> set[int]:
    """So that no minor state goes unseen, even one that is too common to be unusual."""
    return {rows[0] for rows in _minor_states(column).values()}


def _minor_states(column: Column) -> dict[str, list[int]]:
    """The values, of a handful, that have less than half of an even share."""
    tally = Counter(column)
    if len(tally) > _MOST_STATES or len(column) < FEWEST * len(tally):
        return {}
    if _FEW_STAGES < len(tally) == len(list(groupby(column))):  # A counter, which never goes back.
        return {}
    minor = (state for state, count in tally.items() if 2 * len(tally) * count < len(column))
    return {state: [row for row, value in enumerate(column) if value == state] for state in minor}


def _most_exceptions(rows: int) -> int:
    return max(2, min(int(_ODD_SHARE * rows), 3 * FEWEST))


def _seldom(values: Sequence[object]) -> set[int]:
    """The rows with a rare value, where nearly all others have a common one."""
    tally = Counter(values)
    counts = [count for count in tally.values() if count < FEWEST]
    if not 0 < sum(counts) <= _most_exceptions(len(values)):
        return set()
    most = min(FEWEST - 1, max(tally.values()) // _RARER_BY)
    return {row for row, value in enumerate(values) if tally[value] <= most}


def _look_of(word: str) -> tuple[bool, bool, bool]:
    return word.isupper(), word[0].isalnum(), word[-1].isalnum()


def _ending_of(word: str) -> str:
    return word.rpartition(".")[2] if "." in word else ""


def _lone_zeros(column: Column) -> set[int]:
    if "0" not in column or {"1", "2", "3"}.issubset(column):
        return set()
    return _seldom([number == "0" for number in column])


def _longer(column: Column) -> set[int]:
    sizes = [len(number.partition(".")[0]) for number in column]
    usual = sorted(sizes)[len(sizes) * 9 // 10]
    found = {row for row, size in enumerate(sizes) if size > usual}
    return found if len(found) <= FEWEST else set()


def _far_off(column: Column) -> set[int]:
    """The few beyond a gap, at either end, that is wider than the spread of the rest."""
    if max(map(len, column)) > _LONGEST_NUMBER:
        return set()
    try:
        values = list(map(float, column))
    except ValueError:  # Hashes and versions have no size.
        return set()
    few = _most_exceptions(len(column))
    odd: set[int] = set()
    for figures in (values, list(map(neg, values))):
        ranked = sorted(figures)
        for rank in range(len(ranked) - few, len(ranked)):
            if ranked[rank] - ranked[rank - 1] > ranked[rank - 1] - ranked[few] > 0:
                odd.update(row for row, figure in enumerate(figures) if figure >= ranked[rank])
                break
    return odd
