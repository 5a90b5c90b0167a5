"""Errors that a user can act on. Each names its cause, and the fix where there is one."""


class ThreescoreError(Exception):
    """A refusal or a failed check."""

    exit_code = 1

    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(cause, fix)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.cause} {self.fix}".rstrip()


class UsageError(ThreescoreError):
    """The arguments were wrong."""

    exit_code = 2
