"""The three kinds of edit that a change is made of. Each can be made to a text, and taken out of one.

Text is None for a file that is not there. A file that cannot be edited raises `ValueError`.
"""

from pathlib import Path
from typing import Self

import msgspec

from threescore.agents.live.setup.agent import setup_of
from threescore.agents.live.setup.changes import read_settings, unusable
from threescore.agents.live.setup.launcher import InstallRequest
from threescore.agents.live.setup.tuning import AgentSetting, SettingValue
from threescore.improve.settings_text import value_in, with_value, without_key


class SettingEdit(msgspec.Struct, frozen=True, tag="setting"):
    file: str
    place: tuple[str, ...]
    value: SettingValue

    @classmethod
    def of(cls, setting: AgentSetting) -> Self:
        return cls(str(setting.path), setting.place, setting.value)

    def __str__(self) -> str:
        return f"{'.'.join(self.place)} = {msgspec.json.encode(self.value).decode()}"

    def present_value(self) -> object:
        try:
            return value_in(self.file, read_settings(Path(self.file)), self.place)
        except ValueError as error:
            raise unusable(Path(self.file), error) from error

    def made(self, text: str | None) -> str:
        return with_value(self.file, text, self.place, self.value)

    def unmade(self, text: str, before: str | None) -> str:
        """A value that the person has since changed is theirs, and stays."""
        if value_in(self.file, text, self.place) != self.value:
            return text
        if (earlier := value_in(self.file, before, self.place)) is not None:
            return with_value(self.file, text, self.place, earlier)
        for depth in range(len(self.place), 0, -1):
            place = self.place[:depth]
            is_ours = place == self.place or value_in(self.file, text, place) == {}
            if is_ours and value_in(self.file, before, place) is None:
                text = without_key(self.file, text, place)
        return text


class LineEdit(msgspec.Struct, frozen=True, tag="line"):
    """An item at the end of an instruction file. It was taken from a prompt sent at `quoted_at`."""

    file: str
    line: str
    quoted_at: int = msgspec.field(name="quotedAt")

    def made(self, text: str | None) -> str:
        text = text or ""
        newline, last = "\r\n" if "\r\n" in text else "\n", text.rstrip().rpartition("\n")[2]
        ending = newline if text.strip("\ufeff") and not text.endswith("\n") else ""
        gap = newline if last.strip("\ufeff") and not last.startswith("- ") else ""
        return f"{text}{ending}{'' if text.endswith(2 * newline) else gap}- {self.line}{newline}"

    def unmade(self, text: str, before: str | None) -> str:
        lines = text.splitlines(keepends=True)
        ours = [at for at, line in enumerate(lines) if line.strip().lstrip("-*+ ") == self.line]
        return "".join(line for at, line in enumerate(lines) if [at] != ours[-1:])


class HooksEdit(msgspec.Struct, frozen=True, tag="hooks"):
    """`install` for one agent, without its offer of an allow rule."""

    file: str
    agent: str

    @classmethod
    def if_missing(cls, agent: str) -> Self | None:
        target = setup_of(agent).target(InstallRequest(agent, "threescore"))
        try:
            return None if target.programs(read_settings(target.path)) else cls(str(target.path), agent)
        except ValueError as error:
            raise unusable(target.path, error) from error


Edit = SettingEdit | LineEdit | HooksEdit
