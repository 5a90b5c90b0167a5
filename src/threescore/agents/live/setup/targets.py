"""The two kinds of file that hooks go into: settings shared with the user, and a file of our own."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from threescore.agents.live.setup.jsonc import Document, Place
from threescore.agents.live.setup.launcher import InstallRequest, program_in

_STATUS_LINE = ("statusLine",)
_REFRESH_SECONDS = 30  # A cache goes cold while nothing happens that would redraw the line.
_ALLOW = ("permissions", "allow")


class Target(Protocol):
    """Text is None for a file that is not there. A file that cannot be edited raises `ValueError`."""

    @property
    def path(self) -> Path: ...

    def programs(self, text: str | None) -> set[str]:
        """The copies of threescore that the file calls; none if we are not installed in it."""

    def entries(self, text: str | None) -> list[str]:
        """What is ours in the file, a line each, to show to the user."""

    def installed(self, text: str | None) -> str:
        """The file with our entries, up to date."""

    def uninstalled(self, text: str, before: str | None) -> str | None:
        """The file without them. `before` is the file as it was before we first touched it."""


@dataclass(frozen=True)
class SharedSettings:
    """Settings in the shape that Claude Code, Codex and Gemini CLI have in common."""

    path: Path
    request: InstallRequest
    events: Mapping[str, str | None]  # event: matcher
    timeout: int  # in the agent's own unit
    status_line: bool = False
    show_rule: str | None = None  # the agent's way to allow `threescore show`

    def programs(self, text: str | None) -> set[str]:
        document = Document(text or "")
        return {program_in(document.get((*place, "command"))) or "" for place in our_commands(document)}

    def entries(self, text: str | None) -> list[str]:
        document = Document(text or "")
        lines = []
        for place in our_commands(document):
            matcher = document.get((*place[:3], "matcher"))
            label = ".".join(map(str, place[:2])) + (f" ({matcher})" if matcher else "")
            lines.append(f"{label}: {document.get((*place, 'command'))}")
        if self._rule_place(document):
            lines.append(f"{'.'.join(_ALLOW)}: {self.show_rule}")
        return lines

    def installed(self, text: str | None) -> str:
        document = Document(text or "")
        # What is up to date stays where it is, because Codex ties its trust in a hook to the position.
        for place in reversed(list(our_commands(document))):
            if not self._is_up_to_date(document, place):
                document = _without_command(document, place)
        present = {place[1] for place in our_commands(document) if place != _STATUS_LINE}
        for event, matcher in self.events.items():
            if event not in present:
                hooks = {"hooks": [{**self._handler(event), "timeout": self.timeout}]}
                group = {"matcher": matcher, **hooks} if matcher else hooks
                document = document.with_item(("hooks", event), group)
        if self.status_line and "statusLine" not in document.value:
            line = {**self._handler("statusLine"), "refreshInterval": _REFRESH_SECONDS}
            document = document.with_member(_STATUS_LINE, line)
        if self.show_rule and self.request.allow_show and not self._rule_place(document):
            document = document.with_item(_ALLOW, self.show_rule)
        return document.text

    def uninstalled(self, text: str, before: str | None) -> str | None:
        document, original = Document(text), Document(before or "")
        touched = list(our_commands(document))
        for place in reversed(touched):
            document = _without_command(document, place)
        rule = self._rule_place(document)
        if rule and (touched or before is not None) and not self._rule_place(original):
            document = document.without(rule)
            touched.append(rule)
        for holder in (place[:depth] for depth in (2, 1) for place in touched):
            if document.get(holder) in ([], {}) and original.get(holder) is None:
                document = document.without(holder)
        if not touched:
            return text
        return None if before is None and document.text.strip() == "{}" else document.text

    def _handler(self, event: str) -> dict[str, str]:
        return {"type": "command", "command": self.request.command(event)}

    def _is_up_to_date(self, document: Document, place: Place) -> bool:
        event = str(place[:2][-1])
        if document.get((*place, "command")) != self.request.command(event):
            return False
        if place == _STATUS_LINE:
            return self.status_line
        return event in self.events and document.get((*place[:3], "matcher")) == self.events[event]

    def _rule_place(self, document: Document) -> Place | None:
        rules = document.get(_ALLOW)
        if self.show_rule and isinstance(rules, list) and self.show_rule in rules:
            return (*_ALLOW, rules.index(self.show_rule))
        return None


def our_commands(document: Document) -> Iterator[Place]:
    """Where each of our commands is: ("hooks", event, group, "hooks", index), or the status line."""
    events = document.get(("hooks",))
    for event in events if isinstance(events, dict) else ():
        for group in _indexes(document, ("hooks", event)):
            handlers = ("hooks", event, group, "hooks")
            for index in _indexes(document, handlers):
                if program_in(document.get((*handlers, index, "command"))):
                    yield (*handlers, index)
    if program_in(document.get((*_STATUS_LINE, "command"))):
        yield _STATUS_LINE


def _indexes(document: Document, place: Place) -> range:
    items = document.get(place)
    return range(len(items) if isinstance(items, list) else 0)


def _without_command(document: Document, place: Place) -> Document:
    is_alone_in_group = place != _STATUS_LINE and len(document.get(place[:-1])) == 1
    return document.without(place[:3] if is_alone_in_group else place)


@dataclass(frozen=True)
class OwnFile:
    """A file that is ours from end to end, in a folder from which the agent loads every file."""

    path: Path
    text: str

    def programs(self, text: str | None) -> set[str]:
        return {program_in(command) or "" for command in self.entries(text)}

    def entries(self, text: str | None) -> list[str]:
        """Our files, JSON and JavaScript alike, hold each command as a JSON string that ends its line."""
        commands = []
        for line in (text or "").splitlines():
            with suppress(ValueError, RecursionError):
                commands.append(json.loads(line.partition('": ')[2].removesuffix(",")))
        return [command for command in commands if program_in(command)]

    def installed(self, text: str | None) -> str:
        if text and not self.programs(text):
            raise ValueError("it has our name, but threescore did not write it")
        return self.text

    def uninstalled(self, text: str, before: str | None) -> str | None:
        return None if self.programs(text) else text
