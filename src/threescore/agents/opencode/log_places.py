"""Where OpenCode, or an agent that is built on it, keeps its sessions."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from threescore.agents.opencode import log_storage
from threescore.agents.reading.reader import OnError, Source, folders_from


@dataclass(frozen=True)
class DataPlaces:
    """The folder and the database are named after `program`, and `variable` moves the database."""

    program: str
    variable: str

    def folders(self) -> list[Path]:
        data = folders_from("XDG_DATA_HOME", "~/.local/share")[0] / self.program
        moved = os.environ.get(self.variable)
        return [data / moved, data] if moved and (data / moved).parent != data else [data]

    def find(self, folder: Path, on_error: OnError) -> Iterable[Source]:
        """An upgrade copies the old data and leaves it in place, so the newest copy of a session is taken."""
        newest: dict[str, Source] = {}
        for database in [folder] if folder.is_file() else self._databases(folder):
            try:
                for id, source in log_storage.sessions_in_database(database):
                    newest.setdefault(id, source)
            except OSError as error:
                on_error(error)
        for id, source in log_storage.sessions_in_files(folder / "storage", on_error):
            newest.setdefault(id, source)
        return newest.values()

    def _databases(self, folder: Path) -> list[Path]:
        usual = f"{self.program}.db"
        named = [folder / (os.environ.get(self.variable) or usual), folder / usual]
        candidates = dict.fromkeys([*named, *sorted(folder.glob(f"{self.program}-*.db"))])
        return [path for path in candidates if path.parent == folder and path.is_file()]
