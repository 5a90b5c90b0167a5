"""What goes into a summary and what comes out. Plain classes: dataclasses cost 10 ms to import."""

from threescore.base.command_line import CommandLine


class CommandContext:
    """What is known of a command besides its output."""

    __slots__ = ("exit_code", "family", "is_understood", "steps")

    def __init__(self, line: CommandLine, family: str, exit_code: int | None) -> None:
        self.steps = line.steps
        self.is_understood = line.is_understood
        self.family = family
        self.exit_code = exit_code


class Failure:
    """One failed test or one error of a checker. `place` and `message` may be empty."""

    __slots__ = ("message", "name", "occurrence", "place")

    def __init__(self, name: str, place: str = "", message: str = "") -> None:
        self.name = name
        self.place = place
        self.message = message
        self.occurrence = 1

    @property
    def identity(self) -> str:
        """The same from run to run, though edits move the failure to another line."""
        identity = f"{self.place.rstrip('0123456789:')} {self.name}".strip()
        return identity if self.occurrence == 1 else f"{identity} #{self.occurrence}"

    def __str__(self) -> str:
        text = f"{self.name} ({self.place})" if self.place else self.name
        return f"{text}: {self.message}" if self.message else text

    def __repr__(self) -> str:
        return f"Failure({self.name!r}, {self.place!r}, {self.message!r})"


class Rules:
    """A user's regular expressions, searched for in each line. Keeping wins over dropping."""

    __slots__ = ("drop", "keep")

    def __init__(self, keep: tuple[str, ...] = (), drop: tuple[str, ...] = ()) -> None:
        self.keep = keep
        self.drop = drop


class Summary:
    """`text` is what to print, or None where the output must be passed through as it is."""

    __slots__ = ("failures", "family", "formats", "lines_left_out", "shows_failure", "text")

    def __init__(
        self,
        text: str | None,
        family: str,
        *,
        formats: tuple[str, ...] = (),
        lines_left_out: int = 0,
        shows_failure: bool = False,
        failures: tuple[Failure, ...] = (),
    ) -> None:
        self.text = text
        self.family = family
        self.formats = formats
        self.lines_left_out = lines_left_out
        self.shows_failure = shows_failure
        self.failures = failures

    @property
    def is_for_readers_only(self) -> bool:
        """It stands for JSON or a patch, which a program that was waiting for one could not read."""
        return "json_documents" in self.formats or "generated_files" in self.formats


def as_bytes(text: str | bytes) -> bytes:
    """The bytes that `as_text` read, including those that were not UTF-8."""
    if isinstance(text, bytes):
        return text
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace")


def as_text(output: str | bytes) -> str:
    return output if isinstance(output, str) else output.decode("utf-8", "surrogateescape")
