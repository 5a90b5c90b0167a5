"""JSON in fewer tokens, with every value as it was: no layout, and a list's keys once."""

import json

_FEWEST_ROWS = 3
_FEWEST_LINES = 4
_QUOTES = '"""'


class _Literal(str):
    """A number as it was written, since a float would round it."""

    __slots__ = ()


def _without_repeated_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("a key is repeated")
    return members


decode_at = json.JSONDecoder(
    parse_int=_Literal,
    parse_float=_Literal,
    parse_constant=_Literal,
    object_pairs_hook=_without_repeated_keys,
).raw_decode
_encode = json.JSONEncoder(ensure_ascii=False).encode


def compact(value: object) -> str:
    if isinstance(value, _Literal):
        return value
    if isinstance(value, dict):
        return "{" + ",".join(f"{_encode(key)}:{compact(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return _table(value) or "[" + ",".join(map(compact, value)) + "]"
    if isinstance(value, str) and _reads_as_lines(value):
        return f"{_QUOTES}{value}{_QUOTES}"
    text = _encode(value)
    # Half of a surrogate pair has no bytes of its own.
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def _table(items: list[object]) -> str:
    rows = [item for item in items if isinstance(item, dict)]
    if len(rows) < max(len(items), _FEWEST_ROWS) or any(row.keys() != rows[0].keys() for row in rows):
        return ""
    keys = list(rows[0])
    lines = "\n".join(",".join(compact(row[key]) for key in keys) for row in rows)
    return f"[{len(rows)} objects, each with {','.join(map(_encode, keys))}:\n{lines}\n]" if keys else ""


def _reads_as_lines(text: str) -> bool:
    """Code and prose take fewer tokens without escapes, as long as their end cannot be mistaken."""
    if text.count("\n") < _FEWEST_LINES or _QUOTES in text or text.endswith('"'):
        return False
    return text.replace("\n", "").replace("\t", "").isprintable()
