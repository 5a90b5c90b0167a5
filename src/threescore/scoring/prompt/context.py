"""Context: the files, lines, symbols, commits, tests and errors that a prompt points to."""

import re
from collections.abc import Iterator

from threescore.scoring.prompt.lexicon import Lexicon
from threescore.scoring.prompt.locators import Locator, has_folder, is_test
from threescore.scoring.prompt.result import Span
from threescore.scoring.prompt.tokens import PromptWords

Clue = tuple[str, Span]
_SIGNAL_OF_KIND = {"<folder>": "context.folder", "<symbol>": "context.symbol", "<ref>": "context.git_ref"}
_SIGNAL_OF_PHRASE = {"line": "context.line_anchor", "git": "context.git_ref", "repro": "context.repro_test"}
_LINE_IN_A_TRACE = r"(?:\", |:| on )(line \d+)"


def context_clues(
    tokens: PromptWords, lexicon: Lexicon, phrases: dict[str, list[Span]], errors: list[Span]
) -> Iterator[Clue]:
    """Every signal as often as it occurs, with the characters that show it."""
    # A test that is to be written, or merely edited, reproduces nothing.
    tests_fail = bool(errors) or "failure" in phrases or "test run" in phrases
    yield from _from_locators(tokens.locators, tests_fail)
    for start, end in phrases.get("done", ()):
        for at in range(start, end):
            if tokens.words[at] in ("<file>", "<symbol>") and is_test(tokens.typed(at)):
                yield "context.repro_test", tokens.spans[at]
    for kind, signal in _SIGNAL_OF_PHRASE.items():
        for found in phrases.get(kind, ()):
            yield signal, tokens.span(*found)
    for start, end in phrases.get("git noun", ()):
        yield from _named_beside(tokens, lexicon, start, end)
    for span in errors:
        yield "context.error_output", span
    if errors and "line " in tokens.text:
        for line in re.finditer(_LINE_IN_A_TRACE, tokens.text):
            yield "context.line_anchor", line.span(1)


def _from_locators(locators: list[tuple[Locator, Span]], tests_fail: bool) -> Iterator[Clue]:
    first_file = ""
    for locator, span in locators:
        if locator.kind == "<file>":
            path = "/" + locator.name.replace("\\", "/").removeprefix("./").lstrip("/")
            if path.startswith(("/a/", "/b/")):  # The two sides of a diff.
                path = path[2:]
            first_file = first_file or path
            yield "context.file_path", span
            if not (path.endswith(first_file) or first_file.endswith(path)):
                yield "context.multiple_files", span
            yield from _within_a_path(locator, span)
        elif locator.kind in _SIGNAL_OF_KIND:
            yield _SIGNAL_OF_KIND[locator.kind], span
        if locator.kind in ("<file>", "<symbol>") and (locator.test or tests_fail) and is_test(locator.name):
            yield "context.repro_test", span


def _within_a_path(file: Locator, span: Span) -> Iterator[Clue]:
    if has_folder(file.name):
        yield "context.folder", span
    if file.line:
        yield "context.line_anchor", span
    if file.test:
        yield "context.symbol", span


def _named_beside(tokens: PromptWords, lexicon: Lexicon, start: int, end: int) -> Iterator[Clue]:
    """A "branch" is git's only beside a name: "the tax-rounding branch", not "the else branch"."""
    for at in (end, start - 1):
        if 0 <= at < len(tokens.words) and tokens.spans[at] != tokens.spans[start]:
            word, typed = tokens.words[at], tokens.typed(at)
            is_name = (
                not typed.replace("'", "").isalpha() and len(typed) > 2 and word not in ("<file>", "<n>")
            )
            if (is_name and word not in ("if", "else", "if/else")) or word in lexicon["branches"].singles:
                yield "context.git_ref", tokens.span(min(at, start), max(at + 1, end))
