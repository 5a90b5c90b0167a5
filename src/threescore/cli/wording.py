"""Phrases and figures that several commands print the same way."""

import os

from threescore.agents import title_of
from threescore.history.sync.log_folders import Folders


def where_we_looked(folders: Folders) -> str:
    width = max(len(title_of(agent)) for agent in folders)
    lines = [
        f"  {'' if index else title_of(agent):<{width}}  {_short(str(folder))}"
        for agent, places in folders.items()
        for index, folder in enumerate(places)
    ]
    advice = "If yours are elsewhere, add the folder under [logs.folders] in the settings file."
    return "\n".join(["No agent logs found. Looked in:", *lines, advice])


def _short(path: str) -> str:
    home = os.path.expanduser("~")
    return f"~{path.removeprefix(home)}" if path.startswith(home + os.sep) else path
