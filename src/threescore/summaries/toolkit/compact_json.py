"""JSON in fewer tokens, with every value as it was: no layout, and a list's keys once."""

import json

_FEWEST_ROWS = 3
_FEWEST_LINES = 4
_DITTO = "<as above>"
_SHORTEST_DITTO = 40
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
    columns = _columns(items) if len(items) >= _FEWEST_ROWS else {}
    if not columns:
        return ""
    lines = "\n".join(map(",".join, zip(*map(_with_dittos, columns.values()), strict=True)))
    return f"[{len(items)} objects, each with {','.join(columns)}:\n{lines}\n]"


def _columns(items: list[object]) -> dict[str, list[str]]:
    """Empty unless all are objects with the same keys. Such objects inside them give `"author"."login"`."""
    rows = [item for item in items if isinstance(item, dict)]
    if len(rows) < len(items) or any(row.keys() != rows[0].keys() for row in rows):
        return {}
    columns: dict[str, list[str]] = {}
    for key in rows[0]:
        values = [row[key] for row in rows]
        inner = {f"{_encode(key)}.{name}": cells for name, cells in _columns(values).items()}
        columns |= inner or {_encode(key): list(map(compact, values))}
    return columns


def _with_dittos(cells: list[str]) -> list[str]:
    return [
        _DITTO if cell == above and len(cell) >= _SHORTEST_DITTO else cell
        for above, cell in zip(["", *cells], cells, strict=False)
    ]


def _reads_as_lines(text: str) -> bool:
    """Code and prose take fewer tokens without escapes, as long as their end cannot be mistaken."""
    if text.count("\n") < _FEWEST_LINES or _QUOTES in text or text.endswith('"'):
        return False
    return text.replace("\n", "").replace("\t", "").isprintable()
