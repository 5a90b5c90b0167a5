"""A command's output as it arrives, in flat memory."""

from threescore.base.fast_imports import Iterator
from threescore.shell.storage.places import new_raw_id
from threescore.summaries import Digest, Rules, Summary, estimate_tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.shell.storage.raw import RawFile

HELD_BYTES = 4_000_000
TAIL_BYTES = 4_096


class Output:
    """Holds the start and the end. It goes to disk when asked to, or when it outgrows memory."""

    def __init__(self, cwd: str, rules: Rules | None, *, may_store: bool = True) -> None:
        self.raw_id = new_raw_id()
        self.hint = f"threescore show {self.raw_id}"
        self.size = 0
        self.head = bytearray()
        self.tail = b""
        self.file: RawFile | None = None
        self.has_keep_rules = bool(rules and rules.keep)
        self._cwd = cwd
        self._may_store = may_store
        self._digest: Digest | None = Digest(rules)

    @property
    def whole(self) -> bytes | None:
        return bytes(self.head) if len(self.head) == self.size else None

    @property
    def tokens(self) -> int:
        """Beyond what is held, the rest is taken to be as dense as the start."""
        return estimate_tokens(bytes(self.head)) * self.size // len(self.head) if self.size else 0

    def add(self, chunk: bytes) -> bool:
        """Returns whether `between` can give this chunk back."""
        fits = self.size + len(chunk) <= HELD_BYTES
        is_written = (self.file is not None or not fits) and self.store() and self._write(chunk)
        self.head += chunk[: HELD_BYTES - len(self.head)]
        self.tail = (self.tail + chunk[-TAIL_BYTES:])[-TAIL_BYTES:]
        self.size += len(chunk)
        try:
            if self._digest:
                self._digest.feed(chunk)
        except Exception:  # A fault in a summariser costs the summary, never the output.
            self._digest = None
        return fits or is_written

    def store(self) -> bool:
        """Put all of it so far on disk, and what follows too. False if that cannot be done."""
        if self.file is None and self._may_store:
            from threescore.shell.storage.raw import RawFile

            try:
                self.file = RawFile(self.raw_id, self._cwd)
                self.file.write(bytes(self.head))
            except OSError:
                self._may_store = False
        return self._may_store

    def keep(self) -> str | None:
        """Store it, and return the command that gets it back."""
        return self.hint if self.store() else None

    def give_up_summary(self) -> None:
        """From here on it is only counted."""
        self._may_store = False
        self._digest = None

    def summary(self, command: str, exit_code: int | None, *, read_small: bool) -> Summary | None:
        try:
            if self._digest:
                return self._digest.summary(command, exit_code, raw_hint=self.hint, read_small=read_small)
        except Exception:
            self._digest = None
        return None

    def between(self, start: int, end: int) -> Iterator[bytes]:
        if end <= len(self.head):
            yield bytes(self.head[start:end])
        elif self.file:
            yield from self.file.between(start, end)

    def close(self, *, keep: bool) -> None:
        if self.file:
            self.file.close(keep=keep)

    def _write(self, chunk: bytes) -> bool:
        try:
            if self.file:
                self.file.write(chunk)
        except OSError:
            self._may_store = False
        return self._may_store
