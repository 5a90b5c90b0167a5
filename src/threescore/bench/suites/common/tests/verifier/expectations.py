"""How a check says what it expects."""

import contextlib


class Failure(Exception):
    """A check did not pass. The message is shown in the report."""


class Raised(Failure):
    """The project's code raised an error. `kinds` names its class and the classes above it."""

    def __init__(self, kinds, message):
        super().__init__(f"{kinds[0]}: {message}")
        self.kinds = kinds
        self.message = message


def require(condition, complaint):
    if not condition:
        raise Failure(complaint)


def expect(actual, expected, about=""):
    if actual != expected:
        raise Failure(f"{about}{about and ': '}expected {expected!r:.250}, got {actual!r:.250}")


@contextlib.contextmanager
def raises(kind, mentioning="", about=""):
    wanted = f"{about}{about and ': '}expected {kind}" + (f" mentioning {mentioning!r}" if mentioning else "")
    try:
        yield
    except Raised as error:
        require(kind in error.kinds and mentioning in error.message, f"{wanted}, got {error}")
    else:
        raise Failure(f"{wanted}, got no error")
