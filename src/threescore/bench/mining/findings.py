"""What mining has to say of each commit."""

from enum import StrEnum

import msgspec


class Reason(StrEnum):
    MERGE = "merge"
    FIRST = "first-commit"
    NO_SOURCE = "no-source-change"
    NO_TESTS = "no-test-change"
    TOO_LARGE = "too-large"
    NO_MESSAGE = "no-message"
    UNUSABLE = "unusable"
    FAILS_AFTER = "fails-after"
    PASSES_BEFORE = "passes-before"
    STILL_FAILING = "still-failing"
    FLAKY = "flaky"
    VIOLATION = "violation"


EXPLANATIONS = {
    Reason.MERGE: "A merge",
    Reason.FIRST: "The first commit",
    Reason.NO_SOURCE: "Changes no source",
    Reason.NO_TESTS: "Changes no tests",
    Reason.TOO_LARGE: "Too large",
    Reason.NO_MESSAGE: "No message to make an instruction from",
    Reason.UNUSABLE: "Could not be run",
    Reason.FAILS_AFTER: "No test passes after it",
    Reason.PASSES_BEFORE: "Its tests already pass before it",
    Reason.STILL_FAILING: "No test starts to pass, and some fail after it",
    Reason.FLAKY: "Its tests are flaky",
    Reason.VIOLATION: "The commit itself would count as a violation",
}


class Drop(Exception):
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
