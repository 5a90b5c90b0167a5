"""Writing files so that they are private and never half there, and reading them as people save them."""

import codecs
import os

from threescore.base.errors import ThreescoreError

PRIVATE_FILE = 0o600
PRIVATE_FOLDER = 0o700


def make_private_folder(path: str | os.PathLike[str]) -> None:
    """Create `path` and any missing parents, for the user alone."""
    parent = os.path.dirname(os.path.abspath(path))
    if not os.path.isdir(parent):
        make_private_folder(parent)
    os.makedirs(path, PRIVATE_FOLDER, exist_ok=True)


def write_atomically(path: str | os.PathLike[str], content: bytes, mode: int = PRIVATE_FILE) -> None:
    """Replace a file in one step. A symbolic link is followed, so that dotfile set-ups survive."""
    target = os.path.realpath(path)
    scratch = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        file = open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    except OSError as error:
        error.filename = target  # The scratch file's name would mean nothing to the user.
        raise
    try:
        with file:
            file.write(content)
        os.replace(scratch, target)
    except BaseException:
        os.unlink(scratch)
        raise


def read_text(path: str | os.PathLike[str], limit: int) -> str:
    """Read a user's text file of at most `limit` bytes: UTF-8, or UTF-16 with a byte-order mark."""
    try:
        with open(path, "rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise ThreescoreError(f"Cannot read {path}: {error.strerror}.", fix="Check the path.") from error
    if len(content) > limit:
        raise ThreescoreError(
            f"{path} is larger than {limit:,} bytes.", fix="Check that it is the right file."
        )
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if is_utf16 else "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ThreescoreError(f"{path}, line {line}, is not UTF-8.", fix="Save the file as UTF-8.") from error


def find_program(name: str) -> str | None:
    paths = [name] if os.sep in name else [os.path.join(folder, name) for folder in os.get_exec_path()]
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)
