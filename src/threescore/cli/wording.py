"""Phrases and figures that several commands print the same way."""

from threescore.agents import title_of
from threescore.base.folders import settings_file, shown_path
from threescore.cli.filters import Opened
from threescore.history.sync.log_folders import Folders


def without_history(opened: Opened) -> str:
    """What to say if there are neither logs nor stored sessions, so that no filter would help."""
    if not opened.synced or opened.synced.found or opened.store.value("SELECT 1 FROM sessions"):
        return ""
    return where_we_looked(opened.synced.folders)


def where_we_looked(folders: Folders) -> str:
    width = max(len(title_of(agent)) for agent in folders)
    lines = [
        f"  {'' if index else title_of(agent):<{width}}  {shown_path(folder)}"
        for agent, places in folders.items()
        for index, folder in enumerate(places)
    ]
    advice = f"If yours are elsewhere, add the folder under [logs.folders] in {shown_path(settings_file())}."
    return "\n".join(["No agent logs found. Looked in:", *lines, advice])
