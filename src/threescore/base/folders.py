"""Where our own files live. Paths are strings, because `pathlib` is too slow to import in a hook."""

import os


def data_folder() -> str:
    """The folder for the store, the journal and raw output. It may not exist yet."""
    return _moved_home() or os.path.join(_base("XDG_DATA_HOME", ".local/share"), "threescore")


def settings_file() -> str:
    folder = _moved_home() or os.path.join(_base("XDG_CONFIG_HOME", ".config"), "threescore")
    return os.path.join(folder, "settings.toml")


def lineage(folder: str) -> list[str]:
    """The folder, then each of its parents."""
    folders = [folder]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def _moved_home() -> str:
    moved = os.environ.get("THREESCORE_HOME")
    return os.path.abspath(os.path.expanduser(moved)) if moved else ""


def _base(variable: str, default: str) -> str:
    chosen = os.environ.get(variable, "")
    return chosen if os.path.isabs(chosen) else os.path.join(os.path.expanduser("~"), *default.split("/"))


def shown_path(path: str | os.PathLike[str]) -> str:
    """With `~` for the home folder."""
    path, home = os.fspath(path), os.path.expanduser("~")
    return f"~{path.removeprefix(home)}".replace(os.sep, "/") if path.startswith(home + os.sep) else path
