"""Where to look for logs: each agent's own places, and those that the user added."""

import os
from pathlib import Path

from threescore.agents import agents_with
from threescore.agents.reading.reader import reader_for
from threescore.base.folders import settings_file
from threescore.base.settings import load_settings, unknown_key
from threescore.base.text import well_formed

Folders = dict[str, list[Path]]


def log_folders() -> Folders:
    added, agents = load_settings().logs_folders, agents_with("logs")
    for name in added.keys() - agents:
        raise unknown_key(
            f"logs.folders.{name}", [f"logs.folders.{agent}" for agent in agents], settings_file()
        )
    return {
        agent: _distinct([*reader_for(agent).folders(), *map(Path, added.get(agent, ()))]) for agent in agents
    }


def account_name(folder: Path) -> str:
    """People with two accounts keep a log folder for each. It is named as they would type it."""
    home = os.path.expanduser("~")
    name = f"~/{folder.relative_to(home).as_posix()}" if Path(home) in folder.parents else str(folder)
    return well_formed(name)


def _distinct(folders: list[Path]) -> list[Path]:
    return list(dict.fromkeys(Path(os.path.abspath(os.path.expanduser(folder))) for folder in folders))
