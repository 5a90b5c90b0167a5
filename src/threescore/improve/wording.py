"""Phrases that several kinds of finding share."""

from pathlib import Path

from threescore.improve.edits import SettingEdit


def shown_path(path: str | Path) -> str:
    path = Path(path)
    return f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else str(path)


def set_in_file(edit: SettingEdit) -> str:
    return f"Set {edit} in {shown_path(edit.file)}."
