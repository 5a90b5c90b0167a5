"""The interface of a log reader."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Protocol, cast

import msgspec

from threescore.agents import load_part
from threescore.agents.reading.transcript import Transcript

OnError = Callable[[OSError], None]


class Source(msgspec.Struct, frozen=True, gc=False):
    """A file, or one `part` of a database. It is read whenever its `stamp` has changed."""

    path: str
    stamp: str
    size: int
    part: str = ""


class LogReader(Protocol):
    def folders(self) -> list[Path]:
        """Where the agent keeps its data on this machine, honouring its own variables."""

    def find(self, folder: Path, on_error: OnError) -> Iterable[Source]:
        """The sources in one such folder, in a stable order. What cannot be listed goes to `on_error`."""

    def read(self, source: Source, log: Transcript) -> None:
        """Tell `log` what is in `source`. Logs are only ever opened for reading."""


def reader_for(agent: str) -> LogReader:
    return cast(LogReader, load_part(agent, "logs"))


def folders_from(variable: str, *defaults: str) -> list[Path]:
    """The folder that `variable` names, or else `defaults`, which may start with `~`."""
    moved = os.environ.get(variable)
    return [Path(os.path.expanduser(folder)) for folder in ([moved] if moved else defaults)]


def find_files(folder: Path, endings: tuple[str, ...], on_error: OnError) -> Iterator[Source]:
    """Every file under `folder` whose name has one of `endings`. Linked folders are followed once."""
    pending, seen = [str(folder)], set()
    while pending:
        try:
            with os.scandir(pending.pop()) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            on_error(error)
            continue
        for entry in entries:
            try:
                if entry.name.endswith(endings) and entry.is_file():
                    yield file_source(entry.path, entry.stat())
                elif entry.is_dir():
                    real = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
                    if real not in seen:
                        seen.add(real)
                        pending.append(entry.path)
            except OSError as error:
                on_error(error)


def file_source(path: str, status: os.stat_result) -> Source:
    return Source(path, f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}", status.st_size)
