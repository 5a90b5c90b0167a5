"""Makes a record of a file's sound fields, and says in plain words what is wrong with the others."""

import json
import re
from typing import Any, TypeVar

import msgspec
from msgspec.inspect import ListType, LiteralType, Metadata, StructType, Type, UnionType, type_info

from threescore.base.text import one_line
from threescore.catalog.problems import Problem, suggest
from threescore.catalog.records import Record

_TYPE_WORDS = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
    "date": "a date",
}

R = TypeVar("R", bound=Record)


def convert_fields(values: dict[str, Any], kind: type[R], file: str, problems: list[Problem]) -> R | None:
    """Convert field by field, since msgspec alone would stop at the first fault."""
    fields = {field.encode_name: field for field in msgspec.structs.fields(kind)}
    for name in sorted(values.keys() - fields.keys()):
        shown = one_line(name, 100)
        problems.append(Problem(file, shown, "There is no such field.", suggest(shown, fields, "fields")))
    kept = {}
    for name, field in fields.items():
        if name in values:
            try:
                kept[field.name] = msgspec.json.decode(json.dumps(values[name], default=str), type=field.type)
            except (msgspec.DecodeError, RecursionError) as error:
                problems.append(_wrong_value(file, name, field.type, error))
        elif field.required:
            problems.append(Problem(file, name, "This field is missing.", _how_to_add(field.type)))
    is_usable = all(field.name in kept for field in fields.values() if field.required)
    return kind(**kept) if is_usable else None


def _how_to_add(annotation: object) -> str:
    wanted = type_info(annotation)
    described = wanted.extra_json_schema if isinstance(wanted, Metadata) else None
    return f"Add it. {(described or {}).get('description', '')}".rstrip()


def _wrong_value(file: str, name: str, annotation: object, error: Exception) -> Problem:
    if not isinstance(error, msgspec.ValidationError):
        return Problem(file, name, "This value is not a finite number or plain text.", "Correct it.")
    message, _, inner = str(error).partition(" - at `$")
    inner = inner.removesuffix("`")
    if message.startswith("Invalid enum") and (choices := _choices(type_info(annotation), inner)):
        given = one_line(message.removeprefix("Invalid enum value "), 100)
        return Problem(file, name + inner, f"{given} is not allowed.", f"Give one of: {', '.join(choices)}.")
    plain = re.sub(r"`([^`]*)`", lambda quoted: _in_words(quoted[1]), message[:200])
    return Problem(file, name + inner, f"{plain}.", "Correct it; `threescore verdict schema` has the types.")


def _in_words(types: str) -> str:
    """`float | null` is "a number or null"."""
    return " or ".join(_TYPE_WORDS.get(name, name) for name in types.split(" | "))


def _choices(wanted: Type, path: str) -> list[str]:
    """The values allowed at a path such as `[0].axis`."""
    match wanted:
        case LiteralType():
            return list(map(str, wanted.values))
        case Metadata():
            return _choices(wanted.type, path)
        case UnionType():
            return _choices(wanted.types[0], path)
        case ListType():
            return _choices(wanted.item_type, path.partition("]")[2])
        case StructType():
            fields = (field for field in wanted.fields if path == f".{field.encode_name}")
            return [choice for field in fields for choice in _choices(field.type, "")]
    return []
