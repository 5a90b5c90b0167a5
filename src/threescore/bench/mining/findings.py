"""What mining has to say of each commit."""

from enum import StrEnum

import msgspec


class Reason(StrEnum):
    """Why a commit makes no task: its name in the report, and in words."""

    explanation: str

    def __new__(cls, name: str, explanation: str = "") -> "Reason":
        reason = str.__new__(cls, name)
        reason._value_, reason.explanation = name, explanation
        return reason

    MERGE = "merge", "A merge"
    FIRST = "first-commit", "The first commit"
    NO_SOURCE = "no-source-change", "Changes no source"
    NO_TESTS = "no-test-change", "Changes no tests"
    TOO_LARGE = "too-large", "Too large"
    NO_MESSAGE = "no-message", "No message to make an instruction from"
    UNUSABLE = "unusable", "Could not be run"
    FAILS_AFTER = "fails-after", "No test passes after it"
    PASSES_BEFORE = "passes-before", "Its tests already pass before it"
    STILL_FAILING = "still-failing", "No test starts to pass, and some fail after it"
    FLAKY = "flaky", "Its tests are flaky"
    VIOLATION = "violation", "The commit itself would count as a violation"


class CommitRejected(Exception):
    """This commit makes no task."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail


class Dropped(msgspec.Struct, rename="camel", frozen=True):
    commit: str
    subject: str
    reason: Reason
    detail: str


class Kept(msgspec.Struct, rename="camel", frozen=True):
    commit: str
    subject: str
    task: str
    must_pass: int
    must_stay_passing: int
    per_test: bool
    prompt_score: int | None
    vague: bool
    advice: str


class MiningReport(msgspec.Struct, rename="camel"):
    """`ending` says why no older commit was looked at."""

    suite: str
    folder: str
    tasks: list[Kept] = []
    dropped: list[Dropped] = []
    ending: str = ""
