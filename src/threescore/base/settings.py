"""The user's one settings file. docs/settings.md describes every key."""

from __future__ import annotations

import os

from threescore.base.errors import ThreescoreError
from threescore.base.files import read_text
from threescore.base.folders import settings_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

MAX_BYTES = 1_000_000
ADVICE_MODES = ("sparing", "always", "off")


class Settings:
    """Every setting with its default. `run_keep_days` is the key `keep_days` in the table `[run]`."""

    def __init__(self) -> None:
        self.logs_folders: dict[str, list[str]] = {}
        self.run_exclude: list[str] = []
        self.run_replay: list[str] = []
        self.run_rules: list[dict[str, Any]] = []
        self.run_references = True
        self.run_keep_days = 7
        self.run_keep_megabytes = 500
        self.advice_when = "sparing"
        self.advice_hold_cold_prompts = False
        self.budget_weekly = 0.0
        self.budget_monthly = 0.0
        self.prices_models: dict[str, dict[str, Any]] = {}
        self.team_server = ""
        self.team_token = ""
        self.team_share_names = False
        self.team_from_logs = False


def load_settings() -> Settings:
    settings = Settings()
    path = settings_file()
    if os.path.exists(path):
        _apply(settings, read_toml(path), path)
    return settings


def read_toml(path: str) -> dict[str, Any]:
    from threescore.base.parsed import parsed_once

    return parsed_once(path, read_text(path, MAX_BYTES), lambda text: _parse_toml(text, path))


def _parse_toml(text: str, path: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ThreescoreError(f"{path} is not valid TOML: {error}.", fix="Correct that line.") from error


def _apply(settings: Settings, tables: Mapping[str, Any], path: str) -> None:
    known = {name.replace("_", ".", 1): name for name in vars(settings)}
    for table, keys in tables.items():
        if not isinstance(keys, dict):
            raise unknown_key(table, known, path)
        for key, value in keys.items():
            dotted = f"{table}.{key}"
            if dotted not in known:
                raise unknown_key(dotted, known, path)
            expected, fits = _check(dotted, value, getattr(settings, known[dotted]))
            if not fits:
                raise ThreescoreError(
                    f"{path}: {dotted} has the wrong kind of value.", fix=f"Make it {expected}."
                )
            setattr(settings, known[dotted], value)


def _check(dotted: str, value: object, default: object) -> tuple[str, bool]:
    """What the key takes, in words, and whether `value` is that."""
    if dotted == "advice.when":
        return f"one of {', '.join(ADVICE_MODES)}", value in ADVICE_MODES
    if dotted == "run.rules":
        return "tables written as [[run.rules]]", _is_list_of(dict, value)
    if dotted == "prices.models":
        return 'tables written as [prices.models."NAME"]', isinstance(value, dict)
    if dotted == "logs.folders":
        fits = isinstance(value, dict) and all(_is_list_of(str, folders) for folders in value.values())
        return 'a table of lists, such as aider = ["~/code"]', fits
    if isinstance(default, list):
        return "a list of strings", _is_list_of(str, value)
    if isinstance(default, bool):
        return "true or false", isinstance(value, bool)
    if isinstance(default, float):
        fits = isinstance(value, int | float) and value is not True and 0 <= value < float("inf")
        return "a number of dollars, such as 50", fits
    if isinstance(default, int):
        return "a whole number, 0 or more", type(value) is int and value >= 0
    return "a string", isinstance(value, str)


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def unknown_key(key: str, known: Iterable[str], path: str) -> ThreescoreError:
    import difflib

    close = difflib.get_close_matches(key, list(known), n=1)
    fix = f"Did you mean {close[0]}?" if close else f"The keys are: {', '.join(known)}."
    return ThreescoreError(f"{path}: unknown key {key}.", fix=fix)
