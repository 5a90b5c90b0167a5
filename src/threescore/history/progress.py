"""How long work tells its caller what it is doing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Says nothing. The command line overrides it."""

    @contextmanager
    def step(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        """Yields a function to call with each amount of `total` that is done."""
        yield lambda amount: None

    def waiting(self) -> None:
        """Another process is updating the store."""
