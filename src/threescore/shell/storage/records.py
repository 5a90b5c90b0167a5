"""What the journal and the cache store. `dataclasses` would double the start-up time of `run`."""

from __future__ import annotations

import os

from threescore.base.fast_imports import blake2b

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self, dataclass_transform
else:

    def dataclass_transform(**_):
        return lambda decorated: decorated


# Each command of these families is one cache lookup.
CHECK_FAMILIES = ("test", "build", "typescript", "eslint", "lint")

_JSON_TYPES = {type(None): "None", bool: "bool", int: "int", float: "float", str: "str", list: "list"}
_FIELDS: dict[type, list[tuple[str, str, object, list[str]]]] = {}


@dataclass_transform(kw_only_default=True)
class PlainRecord:
    """Fields are declared as in a dataclass."""

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    def replace(self, **changes: object) -> Self:
        return type(self)(**vars(self) | changes)


class JsonRecord(PlainRecord):
    """In JSON, the names of its fields are camelCase."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.to_json() == other.to_json()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.to_json()})"

    def to_json(self) -> dict[str, Any]:
        return {key: getattr(self, name) for name, key, _, _ in _fields_of(type(self))}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """Raises ValueError if a field is missing or of the wrong type. Unknown fields are ignored."""
        fields = {}
        for name, key, default, types in _fields_of(cls):
            value = stored.get(key, default)
            if type(value) is int and "float" in types:
                value = float(value)
            if _JSON_TYPES.get(type(value)) not in types:
                raise ValueError(f"{name} is not {' | '.join(types)}")
            fields[name] = value
        return cls(**fields)


class CommandRecord(JsonRecord):
    """One finished command. It holds no output."""

    id: str
    session: str
    agent: str
    call_id: str = ""  # The agent's id for the tool call, where it has one.
    source: str = "run"  # "run", "hook", or "log" for a projection.
    time: float  # When it started, in seconds since the epoch.
    seconds: float | None = None
    cwd: str
    command: str  # A shell line, with secrets masked.
    exit_code: int | None = None
    family: str
    raw_tokens: int
    shown_tokens: int  # What the agent would have shown of the raw output, after its own limit.
    returned_tokens: int
    summarized: bool = False
    verbatim: bool = False  # Streamed, as for a server, so that no summary was possible.
    lookup: bool = False
    hit: bool = False
    replayed: bool = False
    output_fingerprint: str = ""  # Equal for equal output. Empty is unknown, here and below.
    failure_fingerprint: str = ""  # Equal for the same set of failures. Empty if nothing failed.
    workspace_before: str = ""  # Equal while no file of the project has changed.
    workspace_after: str = ""
    raw_id: str = ""  # For `threescore show`, if the output was stored.
    deliverable: bool = True  # False for a projection of a command that no hook can reach today.


class FetchRecord(JsonRecord):
    """Raw output that was fetched back, which is taken off the saving of the command with `raw_id`."""

    id: str
    time: float
    cwd: str  # That of the command, so that both are forgotten together.
    raw_id: str
    tokens: int


def new_id() -> str:
    return os.urandom(8).hex()


def digest_of(*parts: str | bytes) -> str:
    digest = blake2b(digest_size=16)
    for part in parts:
        digest.update(part if isinstance(part, bytes) else part.encode("utf-8", "surrogatepass"))
        digest.update(b"\0")
    return digest.hexdigest()


def _fields_of(kind: type) -> list[tuple[str, str, object, list[str]]]:
    """The name of each, its key in JSON, its default and its types."""
    if kind not in _FIELDS:
        _FIELDS[kind] = [
            (name, _camel_case(name), getattr(kind, name, None), annotation.partition("[")[0].split(" | "))
            for name, annotation in kind.__annotations__.items()
        ]
    return _FIELDS[kind]


def _camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(map(str.title, others))
