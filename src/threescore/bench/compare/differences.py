"""How two arms are set up differently, in words that hold no secret."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from threescore.base.redaction import MASK
from threescore.base.text import listed, one_line
from threescore.bench.compare.arms import Arm
from threescore.bench.evidence import Masker
from threescore.bench.subjects.subject import is_secret_name

_WIDTH = 300
_NONE = "none"


class SetupDifference(NamedTuple):
    what: str
    a: str
    b: str


class _Part(NamedTuple):
    """`value` decides whether two arms differ, and `shown` is how it is put."""

    value: object
    shown: str


def differences_between(a: Arm, b: Arm) -> list[SetupDifference]:
    found, absent = [], _Part(None, _NONE)
    first, second = dict(_parts(a, b)), dict(_parts(b, a))
    for what in dict.fromkeys([*first, *second]):
        one, other = first.get(what, absent), second.get(what, absent)
        if one.value != other.value:
            in_a, in_b = _safe(one.shown, a, b), _safe(other.shown, a, b)
            found.append(SetupDifference(what, in_a, f"{in_b} (not the same)" if in_a == in_b else in_b))
    return found


def command_of(arm: Arm) -> str | None:
    return arm.setup.command and _safe(arm.setup.command, arm)


def _parts(arm: Arm, other: Arm) -> Iterator[tuple[str, _Part]]:
    setup, subject = arm.setup, arm.subject
    plain = {
        "agent": setup.agent and f"{setup.agent} {subject.profile.version}",
        "command": setup.command,
        "model": subject.model,
        "hooks": "installed" if setup.hooks else None,
        "arguments": shlex.join(setup.arguments),
        "prices": setup.pricing.prices and str(setup.pricing.prices),
    }
    yield from ((what, _Part(value, value)) for what, value in plain.items() if value)
    if setup.home_files:
        own = [name for name, file in setup.home_files.items() if other.setup.home_files.get(name) != file]
        files = f", with its own {listed(own, 4)}" if own else ""
        yield "home", _Part(setup.home_files, f"{setup.grants.home}{files}")
    for name, value in setup.grants.variables.items():
        yield f"${name}", _Part(value, MASK if is_secret_name(name) else value or "empty")
    for change in setup.changes:
        yield change.what, _Part(change.version, change.description)


def _safe(text: str, *arms: Arm) -> str:
    secrets = sorted((secret for arm in arms for secret in arm.subject.secrets), key=len, reverse=True)
    return one_line(Masker(secrets)(text), _WIDTH)
