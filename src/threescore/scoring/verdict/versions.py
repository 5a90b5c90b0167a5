"""Compares agents' versions, which come as `2.1.0`, `v2.1 (beta)`, `codex-cli 0.41.0` or `nightly`."""

import re
from collections.abc import Iterable


def is_later(version: str, other: str) -> bool:
    """Whether `version` is known to come after `other`. Any version comes after none."""
    if not other:
        return bool(version)
    return _numbers(version) > _numbers(other)


def major_release_since(tested: str, current: str, marked: Iterable[str]) -> str:
    """The major version that has shipped since `tested`, by its number or as `marked`; else empty."""
    if _numbers(current)[:1] > _numbers(tested)[:1]:
        return current
    for version in marked:
        comparable = _numbers(version) and _numbers(tested)
        if is_later(version, tested) if comparable else version == current != tested:
            return version
    return ""


def _numbers(version: str) -> tuple[int, ...]:
    """The first dotted number, or else the first number, without trailing zeros: 2.0 is 2.0.0."""
    runs = re.findall(r"[0-9]+(?:\.[0-9]+)*", version)
    if not runs:
        return ()
    numbers = [int(part) for part in next((run for run in runs if "." in run), runs[0]).split(".")]
    while len(numbers) > 1 and numbers[-1] == 0:
        numbers.pop()
    return tuple(numbers)
