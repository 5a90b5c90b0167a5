"""Loads the files in `words/`. Their notation is described in `words/README.md`."""

import os
from collections.abc import Iterable, Sequence
from functools import cache

from threescore.scoring.prompt.spelling import is_ideographic, plain

_FOLDER = os.path.join(os.path.dirname(__file__), "words")


class Alternatives:
    """Words, or runs of words, any of which will do. Chinese and Japanese run by characters."""

    __slots__ = ("_runs", "firsts", "longest", "singles")

    def __init__(self, options: Iterable[str]) -> None:
        self.singles: set[str] = set()
        self._runs: dict[str, list[list[str]]] = {}
        for option in options:
            if "_" in option or (not option.isascii() and len(option) > 1 and is_ideographic(option[0])):
                run = option.split("_") if "_" in option else list(option)
                self._runs.setdefault(run[0], []).append(run)
            else:
                self.singles.add(option)
        self.firsts = self.singles.union(self._runs)
        self.longest = max((len(run) for runs in self._runs.values() for run in runs), default=1)

    def end(self, words: Sequence[str], at: int) -> int:
        """Where the longest option that starts at `at` ends; 0 if none starts there."""
        if at >= len(words) or words[at] not in self.firsts:
            return 0
        end = at + 1 if words[at] in self.singles else 0
        for run in self._runs.get(words[at], ()):
            if at + len(run) > end and words[at : at + len(run)] == run:
                end = at + len(run)
        return end


@cache
def sections(language: str) -> dict[str, str]:
    with open(os.path.join(_FOLDER, f"{language}.txt"), encoding="utf-8") as file:
        parts = ("\n" + file.read()).split("\n[")[1:]
    return {name: body for name, _, body in (part.partition("]\n") for part in parts)}


def lines(language: str, section: str) -> list[str]:
    body = plain(sections(language).get(section, ""))
    return [line for line in body.split("\n") if line and not line.startswith("# ")]


@cache
def entries(language: str, section: str) -> list[str]:
    """The entries of a word list, each with the endings that the language gives that list."""
    listed = " ".join(lines(language, section)).split()
    endings = " ".join(lines(language, f"{section} endings")).split()
    if not endings:
        return listed
    stems = [entry[:-1] for entry in listed if entry.endswith("-")]
    whole = [entry for entry in listed if not entry.endswith("-")]
    return whole + [stem + ending.lstrip("-") for stem in stems for ending in endings]


@cache
def word_set(language: str, section: str) -> frozenset[str]:
    return frozenset(entries(language, section))


@cache
def code_lines(section: str) -> tuple[str, ...]:
    return tuple(lines("code", section))
