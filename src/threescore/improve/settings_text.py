"""Reads and changes one key in the text of a JSON or TOML file, leaving the rest as it was written."""

import tomllib
from collections.abc import MutableMapping
from typing import Any

from threescore.agents.live.payload import dig
from threescore.agents.live.setup.jsonc import Document

Keys = tuple[str, ...]
_MARK = "\ufeff"


def value_in(file: str, text: str | None, place: Keys) -> Any:
    if not file.endswith(".toml"):
        return Document(text or "").get(place)
    return dig(tomllib.loads((text or "").removeprefix(_MARK)), *place)


def with_value(file: str, text: str | None, place: Keys, value: object) -> str:
    if file.endswith(".toml"):
        return _edited_toml(text or "", place, value)
    return Document(text or "").with_value(place, value).text


def without_key(file: str, text: str, place: Keys) -> str:
    return _edited_toml(text, place, None) if file.endswith(".toml") else Document(text).without(place).text


def _edited_toml(text: str, place: Keys, value: object) -> str:
    import tomlkit

    mark = _MARK if text.startswith(_MARK) else ""
    table: Any
    table = document = tomlkit.parse(text.removeprefix(mark))
    for key in place[:-1]:
        if key not in table:
            table[key] = tomlkit.table()
        if not isinstance(table := table[key], MutableMapping):
            raise ValueError(f"{key} is not a table")
    if value is None:
        del table[place[-1]]
    else:
        table[place[-1]] = value
    edited = tomlkit.dumps(document)
    if "\r\n" in text and text.count("\n") == text.count("\r\n"):
        edited = edited.replace("\r\n", "\n").replace("\n", "\r\n")
    if value_in(".toml", edited, place) != value:
        raise ValueError(f"there is no safe place in it for {'.'.join(place)}")
    return mark + edited
