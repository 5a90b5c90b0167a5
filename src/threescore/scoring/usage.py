"""How many tokens a model used, in the same terms for logs, benchmarks and catalogues."""

from collections.abc import Iterable
from typing import Annotated

import msgspec

MAX_NUMBER = 10**12
Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_NUMBER)]


class Tokens(msgspec.Struct, rename="camel", forbid_unknown_fields=True, frozen=True):
    """`input` leaves out cached tokens, and `output` includes reasoning. Null is unknown."""

    input: Count | None = None
    cache_read: Count | None = None
    cache_write: Count | None = None
    output: Count | None = None

    @classmethod
    def of_prompt(
        cls, prompt: int | None, read: int | None, written: int | None, output: int | None
    ) -> "Tokens":
        """From a provider whose count of the prompt includes the cache, which it leaves out when unused."""
        read, written = read or 0, written or 0
        return cls(None if prompt is None else max(0, prompt - read - written), read, written, output)

    @property
    def counts(self) -> tuple[int | None, ...]:
        return self.input, self.cache_read, self.cache_write, self.output

    @property
    def total(self) -> int | None:
        """Of the counts that are known."""
        return None if set(self.counts) == {None} else sum(filter(None, self.counts))


def add_tokens(parts: Iterable[Tokens]) -> Tokens | None:
    """None for no parts. A count is unknown if it is so in any part."""
    columns = list(zip(*(part.counts for part in parts), strict=True))
    return Tokens(*(None if None in column else sum(column) for column in columns)) if columns else None
