"""Phrases that several kinds of finding share."""

from threescore.base.folders import shown_path
from threescore.improve.edits import SettingEdit


def set_in_file(edit: SettingEdit) -> str:
    return f"Set {edit} in {shown_path(edit.file)}."
