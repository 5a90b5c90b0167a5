"""JSON for the hot path. The `json` package imports `re`, which takes as long as Python does to start."""

from __future__ import annotations

from threescore.base.fast_imports import json_core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WHITESPACE = " \t\r\n"


class _Options:
    """What the C scanner reads from a `json.JSONDecoder`."""

    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


def loads(text: str) -> Any:
    """Raises ValueError for anything but one JSON value."""
    text = text.strip(_WHITESPACE)
    options: Any = _Options
    try:
        value, end = json_core.make_scanner(options)(text, 0)
    except (StopIteration, RecursionError, SystemError) as error:
        # SystemError is how Python 3.11 reports bad JSON when `json.decoder` is not loaded.
        raise ValueError("not JSON") from error
    if end != len(text):
        raise ValueError("not JSON")
    return value


def dumps(value: object) -> str:
    """One line of ASCII."""
    if isinstance(value, str):
        return json_core.encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ",".join(f"{dumps(str(key))}:{dumps(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(dumps, value)) + "]"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return repr(value) if value - value == 0 else "null"
    if value is None:
        return "null"
    raise TypeError(f"{type(value).__name__} is not JSON")
