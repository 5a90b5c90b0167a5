"""A quick look at whether a project's own files have changed. It finds waste; it never allows a replay."""

import os

from threescore.base.checkouts import VCS_FOLDERS, project_root
from threescore.base.folders import data_folder
from threescore.shell.storage.places import spool_name
from threescore.shell.storage.records import digest_of

MAX_FILES = 10_000

# What tools write for their own use, which changes no result.
TOOL_CACHES = frozenset(
    "__pycache__ .mypy_cache .ruff_cache .pytest_cache .eslintcache .stylelintcache .DS_Store".split()  # noqa: SIM905
)
# Too large to walk for every command. Installing or removing a package changes the folder's own time.
_DEPENDENCIES = frozenset(("node_modules", "site-packages", "vendor"))
_BY_PRODUCTS = frozenset((".cache", ".coverage", ".gradle", ".hypothesis", ".next", ".tox", "target"))
# These differ from one tool call to the next, and mean nothing to a checker.
_PASSING_VARIABLES = frozenset(("_", "OLDPWD", "PWD", "SHLVL", "PYTEST_CURRENT_TEST", "TRACEPARENT"))
_PASSING_PREFIXES = ("THREESCORE_", "CLAUDE_CODE_", "CODEX_", "COPILOT_")


def environment_state() -> str:
    return digest_of(
        *sorted(
            f"{name}={value}"
            for name, value in os.environ.items()
            if name not in _PASSING_VARIABLES and not name.startswith(_PASSING_PREFIXES)
        )
    )


def workspace_state(cwd: str) -> str:
    """Empty, for unknown, if the project is too large or cannot be read."""
    skipped = TOOL_CACHES | _BY_PRODUCTS | {*VCS_FOLDERS, spool_name()}
    ours = data_folder()
    folders = [project_root(cwd)]
    seen: list[str] = []
    try:
        for folder in folders:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if entry.name in skipped or entry.path == ours:
                        continue
                    if entry.is_dir(follow_symlinks=False) and entry.name not in _DEPENDENCIES:
                        folders.append(entry.path)
                    else:
                        found = entry.stat(follow_symlinks=False)
                        seen.append(f"{entry.path} {found.st_size} {found.st_ctime_ns}")
                    if len(seen) + len(folders) > MAX_FILES:
                        return ""
    except OSError:
        return ""
    return digest_of("\0".join(sorted(seen)))
