"""Works out what a file will become, and then makes it so, with a backup and a receipt."""

import hashlib
import os
import stat
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path

import msgspec

from threescore.agents.live.setup.targets import Target
from threescore.base.errors import ThreescoreError
from threescore.base.files import PRIVATE_FILE, make_private_folder, write_atomically
from threescore.base.folders import data_folder

MAX_BYTES = 5_000_000
RECEIPT_VERSION = 1
_KEPT_BACKUPS = 10


class InstallReceipt(msgspec.Struct, frozen=True, rename="camel"):
    """What `uninstall` needs to put a file back exactly."""

    version: int
    before: str | None  # the file without us; None if we made it
    digest: str  # of the file as we left it
    made_folders: int  # how many of the folders above it we made


@dataclass(frozen=True)
class SettingsChange:
    """One file's text before and after. None stands for no file."""

    target: Target
    old: str | None
    new: str | None
    without_us: str | None

    @property
    def is_needed(self) -> bool:
        return self.old != self.new

    @property
    def added(self) -> list[str]:
        return [line for line in self.target.entries(self.new) if line not in self.target.entries(self.old)]

    @property
    def removed(self) -> list[str]:
        return [line for line in self.target.entries(self.old) if line not in self.target.entries(self.new)]


def plan_change(target: Target, *, install: bool) -> SettingsChange:
    old = read_settings(target.path)
    if install and old is None:
        _refuse_dangling_link(target.path)
    try:
        without_us = _without_us(target, old, install=install)
        change = SettingsChange(target, old, target.installed(old) if install else without_us, without_us)
    except ValueError as error:
        raise unusable(target.path, error) from error
    if change.is_needed:
        refuse_read_only(target.path)
    return change


def refuse_read_only(path: Path) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise ThreescoreError(f"{path} is read-only.", fix="Make it writable, and try again.")


def _refuse_dangling_link(path: Path) -> None:
    """A link to a file that is yet to be made is fine. One into a missing folder is not ours to mend."""
    for link in (path, *path.parents):
        end = os.path.realpath(link)
        can_be_made = link == path and os.path.isdir(os.path.dirname(end)) and not os.path.islink(end)
        if link.is_symlink() and not link.exists() and not can_be_made:
            raise ThreescoreError(
                f"{link} is a link to {os.readlink(link)}, which does not exist.",
                fix="Correct or remove the link, and try again.",
            )


def _without_us(target: Target, text: str | None, *, install: bool) -> str | None:
    if text is None or (install and not target.programs(text)):
        return text
    receipt = _read_receipt(target.path)
    if receipt and receipt.digest == _digest(text):
        return receipt.before
    return target.uninstalled(text, receipt.before if receipt else None)


def read_settings(path: Path) -> str | None:
    """The exact text, with any byte-order mark and line endings, or None if there is no such file."""
    if not path.exists():
        return None
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise unusable(path, f"it is not a file of at most {MAX_BYTES:,} bytes")
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError as error:
        raise unusable(path, "it is not saved as UTF-8") from error


def unusable(path: Path, reason: object) -> ThreescoreError:
    return ThreescoreError(f"Cannot use {path}: {reason}.", fix="Correct the file, and try again.")


def apply_change(change: SettingsChange) -> Path | None:
    """Make the change, and return the backup's path if there was a file to back up."""
    path = change.target.path
    earlier = _read_receipt(path)
    made_folders = missing_folders(path) or (earlier.made_folders if earlier else 0)
    backup = replace_file(path, change.old, change.new, made_folders)
    if change.new is None or change.new == change.without_us:
        _receipt_path(path).unlink(missing_ok=True)
    else:
        receipt = InstallReceipt(RECEIPT_VERSION, change.without_us, _digest(change.new), made_folders)
        write_atomically(_receipt_path(path), msgspec.json.encode(receipt))
    return backup


def missing_folders(path: Path) -> int:
    return len(list(takewhile(lambda folder: not folder.exists(), path.parents)))


def replace_file(
    path: Path,
    old: str | None,
    new: str | None,
    made_folders: int,
    *,
    shelf: str = "",
    mode: int = PRIVATE_FILE,
) -> Path | None:
    """Returns the backup's path, on that `shelf` of the backups folder. `mode` is for a new file."""
    if read_settings(path) != old:
        raise ThreescoreError(f"{path} has just been changed by something else.", fix="Try again.")
    folder = backups_folder() / shelf / _records_folder(path).name
    make_private_folder(folder)
    backup = None if old is None else _back_up(folder, old)
    if new is None:
        path.resolve().unlink()
        for parent in path.parents[:made_folders]:
            with suppress(OSError):  # something else lives there now
                parent.rmdir()
    else:
        _write_like_before(path, new, mode)
    return backup


def _write_like_before(path: Path, text: str, mode: int) -> None:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text.encode(), mode)
        return
    before = path.stat()
    if before.st_nlink > 1:  # A new file would leave its other names behind. The backup covers a crash.
        with path.open("r+b") as file:
            file.write(text.encode())
            file.truncate()
        return
    write_atomically(path, text.encode())
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(path, before.st_uid, before.st_gid)
    path.chmod(stat.S_IMODE(before.st_mode))


def _back_up(folder: Path, text: str) -> Path:
    backup = folder / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.bak"
    write_atomically(backup, text.encode())
    # The first is kept for good: it is the file as it was before threescore.
    for surplus in sorted(folder.glob("*.bak"))[1 : 1 - _KEPT_BACKUPS]:
        surplus.unlink()
    return backup


def _read_receipt(path: Path) -> InstallReceipt | None:
    """None if it is lost or damaged. Our entries can still be found, if not the file's exact old form."""
    try:
        fields = msgspec.json.decode(_receipt_path(path).read_bytes(), type=dict)
        if isinstance(fields.get("version"), int) and fields["version"] > RECEIPT_VERSION:
            raise ThreescoreError(
                f"A newer threescore installed the hooks in {path}.", fix="Upgrade this one."
            )
        return msgspec.convert(fields, InstallReceipt)
    except (OSError, msgspec.DecodeError):
        return None


def _receipt_path(path: Path) -> Path:
    return _records_folder(path) / "receipt.json"


def backups_folder() -> Path:
    return Path(data_folder(), "backups")


def _records_folder(path: Path) -> Path:
    return backups_folder() / f"{path.parent.name.lstrip('.')}-{path.name}-{_digest(str(path))[:8]}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()
