"""The user's rules for commands, and the little that a repository may add to them.

A repository is not trusted. Its `.threescore.toml` can exclude commands and keep lines, which both
show more. It cannot opt a command in to replay or drop a line.
"""

from __future__ import annotations

import os

from threescore.base.checkouts import project_root
from threescore.base.errors import ThreescoreError
from threescore.base.folders import lineage, settings_file
from threescore.base.settings import Settings, load_settings, read_toml, unknown_key
from threescore.summaries import Rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

REPOSITORY_FILE = ".threescore.toml"
MAX_PATTERN_CHARACTERS = 1_000
_RULE_KEYS = ("command", "keep", "drop")


class RunRules:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.problems: list[str] = []
        self.excluded = list(settings.run_exclude)
        self.line_rules: list[tuple[str, Rules]] = []

    def excludes(self, command: str) -> bool:
        """`pytest` also excludes `cd api && uv run pytest`: leaving more alone does no harm."""
        return any(_occurs(pattern, command) for pattern in self.excluded)

    def opts_in_to_replay(self, command: str) -> bool:
        return any(_matches(pattern, command) for pattern in self.settings.run_replay)

    def for_lines_of(self, command: str) -> Rules | None:
        chosen = [rules for pattern, rules in self.line_rules if _occurs(pattern, command)]
        if not chosen:
            return None
        return Rules(
            keep=tuple(pattern for rules in chosen for pattern in rules.keep),
            drop=tuple(pattern for rules in chosen for pattern in rules.drop),
        )


def load_rules(cwd: str) -> RunRules:
    """Never raises for a bad file: what is wrong is in `problems`."""
    rules = RunRules(Settings())
    try:
        rules = RunRules(load_settings())
        rules.line_rules += [_line_rule(table, settings_file()) for table in rules.settings.run_rules]
    except ThreescoreError as error:
        rules.problems.append(str(error))
        rules.excluded.append("*")  # The file may have asked us to leave this very command alone.
    folders = lineage(cwd)
    for folder in folders[: folders.index(project_root(cwd)) + 1]:
        path = os.path.join(folder, REPOSITORY_FILE)
        try:
            if os.path.isfile(path):
                _add_repository_rules(rules, path)
        except ThreescoreError as error:
            rules.problems.append(str(error))
    return rules


def _add_repository_rules(rules: RunRules, path: str) -> None:
    tables = read_toml(path)
    run = tables.pop("run", {})
    listed = run.get("rules", []) if isinstance(run, dict) else None
    if not isinstance(listed, list) or not all(isinstance(table, dict) for table in listed):
        raise ThreescoreError(f"{path}: the rules are malformed.", fix="Write each under [[run.rules]].")
    rules.excluded += _strings(run, "exclude", path)
    ignored = [*tables, *(f"run.{key}" for key in run if key not in ("exclude", "rules"))]
    for table in listed:
        ignored += ["drop"] if table.pop("drop", None) else []
        command, asked = _line_rule(table, path, literal=True)
        rules.line_rules.append((command, asked))
    if ignored:
        raise ThreescoreError(
            f"{path}: ignoring {', '.join(dict.fromkeys(ignored))[:200]}.",
            fix="A repository can only exclude commands and keep lines.",
        )


def _line_rule(table: dict[str, Any], path: str, *, literal: bool = False) -> tuple[str, Rules]:
    """A repository's patterns are `literal` text, since a regular expression can be made to hang."""
    for key in table.keys() - _RULE_KEYS:
        raise unknown_key(key, _RULE_KEYS, path)
    command = table.get("command", "*")
    if not isinstance(command, str):
        raise ThreescoreError(f"{path}: a rule's command is not a string.", fix="Write one rule for each.")
    keep, drop = (
        tuple(_pattern(text, path, literal) for text in _strings(table, key, path)) for key in _RULE_KEYS[1:]
    )
    return command, Rules(keep, drop)


def _pattern(text: str, path: str, literal: bool) -> str:
    if all(character.isalnum() or character in " _-:" for character in text):
        return text
    import re

    try:
        return re.escape(text) if literal else re.compile(text).pattern
    except (re.error, OverflowError, RecursionError) as error:
        raise ThreescoreError(
            f"{path}: {text!r} is not a regular expression: {error}.", fix="Correct it."
        ) from error


def _strings(table: dict[str, Any], key: str, path: str) -> list[str]:
    value = table.get(key, [])
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) and 0 < len(text) <= MAX_PATTERN_CHARACTERS for text in texts):
        raise ThreescoreError(
            f"{path}: {key} has the wrong kind of value.",
            fix=f"Make it a list of strings of 1 to {MAX_PATTERN_CHARACTERS:,} characters.",
        )
    return texts


def _occurs(pattern: str, command: str) -> bool:
    spaced = f" {command}".translate(str.maketrans(dict.fromkeys(";&|()'\"\n", " ")))
    return _matches(pattern, command) or any(_matches(f"*{edge}{pattern}", spaced) for edge in " /")


def _matches(pattern: str, command: str) -> bool:
    """Whether the command starts with the pattern's words. `*` stands for any text."""
    first, *others = f"{pattern.strip()} ".split("*")
    text = f"{command} "
    if not text.startswith(first):
        return False
    at = len(first)
    for part in others:
        at = text.find(part, at)
        if at < 0:
            return False
        at += len(part)
    return True
