"""Edits JSON with comments in place, so that every byte outside the edit stays as its owner wrote it."""

import json
import re
from dataclasses import dataclass
from typing import Any, NoReturn

Place = tuple[str | int, ...]

# An unclosed string or comment runs to the end, so that the search never starts again inside it.
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]++|\\.)*+"?|//[^\r\n]*|/\*.*?(?:\*/|\Z)|\A\ufeff', re.DOTALL)
_SPACE = " \t\r\n"
_GAP = re.compile(r"[ \t\r\n,:]*")
_INDENT = re.compile(r"[ \t]*")


@dataclass(frozen=True)
class _Span:
    """A member of an object, or an item of a list. `start` is that of the key, where there is one."""

    key: str | int
    start: int
    value_start: int
    end: int


class Document:
    """A JSON object. Edits return a new document. Raises `ValueError` on anything else."""

    def __init__(self, text: str) -> None:
        self._bare = _STRING_OR_COMMENT.sub(_blank_if_comment, text)
        if not self._bare.strip(_SPACE):
            opening = text + "\n" if text.strip(_SPACE + "\ufeff") else text
            text, self._bare = opening + "{}\n", " " * len(opening) + "{}\n"
        self.text = text
        try:
            self.value: dict[str, Any] = json.loads(self._bare, parse_constant=_refuse_constant)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None
        if not isinstance(self.value, dict):
            raise ValueError("it is not a JSON object")

    @property
    def has_comments(self) -> bool:
        return self.text.removeprefix("\ufeff").split() != self._bare.split()

    def get(self, place: Place) -> Any:
        """The value at `place`, or None."""
        found: Any = self.value
        for key in place:
            try:
                found = found[key]
            except (LookupError, TypeError):
                return None
        return found

    def with_member(self, place: tuple[str, ...], value: object) -> "Document":
        """Add a key that is not there yet, and any objects that lead to it."""
        parent, key = place[:-1], place[-1]
        if not self._has(parent):
            return self.with_member(parent, {key: value})
        if not isinstance(self.get(parent), dict):
            raise ValueError(f"{'.'.join(parent)} is not an object")
        return self._appended(parent, f"{json.dumps(key)}: ", value)

    def with_value(self, place: tuple[str, ...], value: object) -> "Document":
        """Give a key this value, whether or not it is there."""
        if not self._has(place):
            return self.with_member(place, value)
        span = self._span(place)
        return Document(self.text[: span.value_start] + json.dumps(value) + self.text[span.end :])

    def with_item(self, place: tuple[str, ...], value: object) -> "Document":
        """Add to the end of a list, which need not be there yet."""
        if not self._has(place):
            return self.with_member(place, [value])
        if not isinstance(self.get(place), list):
            raise ValueError(f"{'.'.join(place)} is not a list")
        return self._appended(place, "", value)

    def without(self, place: Place) -> "Document":
        """Remove a member or an item, with its comma and its line. Comments beside it stay."""
        parent = self._span(place[:-1])
        siblings, gone = self._children(parent), self._span(place)
        text = self.text
        start, end = len(text[: gone.start].rstrip(_SPACE)), gone.end
        if gone != siblings[-1]:
            comma = self._bare.index(",", end)
            text = text[:comma] + text[comma + 1 :]
        if "\n" in text[start : gone.start] and not text[end:].lstrip(" \t").startswith(("\r", "\n")):
            start = gone.start  # that line break may be what ends a comment
        text = text[:start] + text[end:]
        if gone == siblings[-1] and len(siblings) > 1:
            comma = self._bare.index(",", siblings[-2].end)
            text = text[:comma] + text[comma + 1 :]
        inside = slice(parent.value_start + 1, parent.end - 1 - (len(self.text) - len(text)))
        if not text[inside].strip(_SPACE):
            text = text[: inside.start] + text[inside.stop :]
        return Document(text)

    def _has(self, place: tuple[str, ...]) -> bool:
        return not place or (isinstance(parent := self.get(place[:-1]), dict) and place[-1] in parent)

    def _appended(self, place: Place, label: str, value: object) -> "Document":
        parent, text = self._span(place), self.text
        siblings = self._children(parent)
        if siblings and "\n" not in text[parent.value_start : siblings[0].start]:
            at = siblings[-1].end
            return Document(f"{text[:at]}, {label}{json.dumps(value)}{text[at:]}")

        newline = "\r\n" if "\r\n" in text else "\n"
        step, outer = self._indent_step(), self._indent_at(parent.start)
        indent = self._indent_at(siblings[0].start) if siblings else outer + step
        added = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", newline + indent)
        at = len(text[: parent.end - 1].rstrip(_SPACE))
        if not siblings:
            closing = "" if "\n" in text[at : parent.end] else newline + outer
            return Document(text[:at] + added + closing + text[at:])
        comma = siblings[-1].end
        return Document(f"{text[:comma]},{text[comma:at]}{added}{text[at:]}")

    def _indent_at(self, position: int) -> str:
        found = _INDENT.match(self.text, self.text.rfind("\n", 0, position) + 1)
        return found[0] if found else ""

    def _indent_step(self) -> str:
        members = self._children(self._span(()))
        return (self._indent_at(members[0].start) if members else "") or "  "

    def _span(self, place: Place) -> _Span:
        start = self._skip_gap(0)
        span = _Span("", start, start, len(self._bare.rstrip(_SPACE)))
        for key in place:
            # Of two members with one key, the last counts.
            span = next(child for child in reversed(self._children(span)) if child.key == key)
        return span

    def _children(self, parent: _Span) -> list[_Span]:
        decode = json.JSONDecoder().raw_decode
        children: list[_Span] = []
        start = self._skip_gap(parent.value_start + 1)
        while start < parent.end - 1:
            is_member = self._bare[parent.value_start] == "{"
            key, key_end = decode(self._bare, start) if is_member else (len(children), start)
            value_start = self._skip_gap(key_end)
            children.append(_Span(key, start, value_start, decode(self._bare, value_start)[1]))
            start = self._skip_gap(children[-1].end)
        return children

    def _skip_gap(self, position: int) -> int:
        found = _GAP.match(self._bare, position)
        return found.end() if found else position


def _blank_if_comment(found: re.Match[str]) -> str:
    """Spaces in a comment's place keep every position, and so the line numbers in errors."""
    token = found[0]
    is_unclosed = token.startswith("/*") and not token[2:].endswith("*/")
    return token if token.startswith('"') or is_unclosed else re.sub(r"[^\n]", " ", token)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")
