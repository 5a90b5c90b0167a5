"""Command output in, shorter text out. Pure.

Importing this package, and summarising small output, loads neither `re` nor any format.
"""

from threescore.base.command_line import read_line
from threescore.summaries.families import FAMILIES, family_of, family_of_steps
from threescore.summaries.records import CommandContext, Failure, Rules, Summary, as_bytes, as_text
from threescore.summaries.tokens import estimate_tokens

__all__ = [
    "FAMILIES",
    "Digest",
    "Failure",
    "Rules",
    "Summary",
    "as_bytes",
    "estimate_tokens",
    "family_of",
    "summarize",
]

TYPE_CHECKING = False  # Importing typing would slow every command.
if TYPE_CHECKING:
    from threescore.summaries.excerpt import Excerpt

SMALL = 400
WHOLE = 2_000_000


def summarize(
    output: str | bytes,
    command: str,
    exit_code: int | None,
    *,
    raw_hint: str,
    rules: Rules | None = None,
    read_small: bool = False,
) -> Summary:
    """Summarise what `command` printed. `raw_hint` names the way to the whole output.

    Small output is passed through unread, unless `read_small` asks for its failures.
    """
    digest = Digest(rules)
    digest.feed(as_bytes(output))
    return digest.summary(command, exit_code, raw_hint=raw_hint, read_small=read_small)


class Digest:
    """Takes output piece by piece, in flat memory. Beyond `WHOLE` bytes it holds only an excerpt."""

    def __init__(self, rules: Rules | None = None) -> None:
        self._rules = rules or Rules()
        self._held = bytearray()
        self._excerpt: Excerpt | None = None

    def feed(self, chunk: bytes) -> None:
        if self._excerpt is None and len(self._held) + len(chunk) > WHOLE:
            from threescore.summaries.excerpt import Excerpt

            self._excerpt = Excerpt(self._rules.keep)
            self._excerpt.feed(bytes(self._held))
            self._held.clear()
        if self._excerpt:
            self._excerpt.feed(chunk)
        else:
            self._held += chunk

    def summary(
        self, command: str, exit_code: int | None, *, raw_hint: str, read_small: bool = False
    ) -> Summary:
        line = read_line(command)
        family = family_of_steps(line.steps)
        output, skipped = self._excerpt.taken() if self._excerpt else (bytes(self._held), 0)
        is_small = len(output) < SMALL and not skipped
        if (is_small and not read_small) or b"\0" in output:
            return Summary(None, family)

        from threescore.summaries.reading import read

        run = CommandContext(line, family, exit_code)
        summary = read(as_text(output), run, self._rules, raw_hint, skipped)
        if is_small:
            summary.text, summary.lines_left_out = None, 0
        return summary
