"""Compares agents' versions, which come as `2.1.0`, `v2.1 (beta)`, `codex-cli 0.41.0` or `nightly`."""

import re
from collections.abc import Sequence


def is_later(version: str, other: str) -> bool:
    """Whether `version` is known to come after `other`. Any version comes after none."""
    if not other:
        return bool(version)
    return _numbers(version) > _numbers(other)


def major_release_since(tested: str, current: str, marked: Sequence[str]) -> str:
    """The major version that has shipped since `tested`, by its number or as `marked`; else empty."""
    if _numbers(current)[:1] > _numbers(tested)[:1]:
        return current
    for version in marked:
        if _numbers(version) and _numbers(tested) and is_later(version, tested):
            return version
    # Names have no order, so only the last one marked, and today's, are known to be recent enough.
    if marked and not (_numbers(marked[-1]) and _numbers(tested)) and tested not in (marked[-1], current):
        return marked[-1]
    return ""


def same_major(one: str, other: str, marked: Sequence[str]) -> bool:
    """True unless a major release, by its number or as `marked`, is known to lie between the two."""
    first, second = _numbers(one), _numbers(other)
    if not (first and second):
        return one == other or not (one and other) or {one, other}.isdisjoint(marked)
    releases = filter(None, map(_numbers, marked))
    return first[0] == second[0] and all((first < release) == (second < release) for release in releases)


def _numbers(version: str) -> tuple[int, ...]:
    """The first dotted number, or else the first number outside a hash. 2.0 is the same as 2.0.0."""
    runs = re.findall(r"(?<![a-uw-z0-9])[0-9]+(?:\.[0-9]+)*+(?![a-f][0-9a-f]{3})", version.lower())
    if not runs:
        return ()
    numbers = [int(part) for part in next((run for run in runs if "." in run), runs[0]).split(".")]
    while len(numbers) > 1 and numbers[-1] == 0:
        numbers.pop()
    return tuple(numbers)
