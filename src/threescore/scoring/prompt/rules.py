"""Every number of the prompt score, with the words that people see beside it."""

from typing import NamedTuple

# Raise this with any change to a number, a detector or a word list: stored scores carry it.
RULES_VERSION = 2


class PromptDimension(NamedTuple):
    title: str
    asks: str
    weight: int


class Rule(NamedTuple):
    points: int
    label: str


DIMENSIONS = {
    "context": PromptDimension("Context", "where to look", 30),
    "specific": PromptDimension("Specific", "what is wanted", 28),
    "scope": PromptDimension("Scope", "how far it may reach", 22),
    "iteration": PromptDimension("Iteration", "new information or a retry", 20),
}

# Each band with its lowest score.
BANDS = {"Pass": 80, "Watch": 60, "Risk": 0}

# Each of these earns its percentage of what its dimension still lacks.
SHARES = {
    "context.file_path": Rule(80, "names a file"),
    "context.folder": Rule(60, "gives the folder"),
    "context.repro_test": Rule(70, "names a reproducing test"),
    "context.error_output": Rule(65, "shows error output"),
    "context.line_anchor": Rule(60, "points to a line"),
    "context.symbol": Rule(55, "names a symbol"),
    "context.multiple_files": Rule(40, "names a second file"),
    "context.git_ref": Rule(30, "names a branch or commit"),
    "specific.done_condition": Rule(70, "says when it is done"),
    "specific.numeric_constraint": Rule(60, "gives a number to meet"),
    "specific.imperative": Rule(40, "asks for an action"),
    "specific.length": Rule(40, "has room for detail"),
    "scope.single_task": Rule(55, "keeps to one task"),
    "scope.file_budget": Rule(80, "limits the files to change"),
    "scope.named_file": Rule(65, "ties the task to a file"),
    "scope.exclusions": Rule(60, "says what to leave alone"),
}
IMPERATIVE_WITHOUT_CONTEXT = 8
# In words of prose: where the points for length start, are full, begin to fall, and are gone.
LENGTH_RAMP = (12, 25, 300, 800)

# Iteration starts at one of these levels...
LEVELS = {
    "iteration.ordinary": Rule(100, "an ordinary ask"),
    "iteration.added_constraint": Rule(100, "adds a constraint"),
    "iteration.added_locator": Rule(100, "corrects, with a new locator"),
    "iteration.reworded": Rule(70, "corrects, with only new words"),
    "iteration.bare": Rule(40, "short, with nothing located or constrained"),
    "iteration.blind_retry": Rule(30, "retries with nothing new"),
}
BARE_UNDER_WORDS = 8
FURTHER_BLIND_RETRIES = (20, 10)
# ...and loses these, down to 0.
PENALTIES = {
    "iteration.target_change": Rule(-40, "changes the target"),
    "iteration.revert": Rule(-40, "reverts accepted work"),
}

RULES = SHARES | LEVELS | PENALTIES


def band_of(score: int) -> str:
    return "Pass" if score >= BANDS["Pass"] else "Watch" if score >= BANDS["Watch"] else "Risk"
