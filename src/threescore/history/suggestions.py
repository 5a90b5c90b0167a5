"""The files and symbols of a repository that a prompt probably means. They never change its score."""

import math
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

import msgspec

from threescore.scoring.prompt.locators import is_test
from threescore.scoring.prompt.reading import subject_words

_MOST_SUGGESTIONS = 3
_MOST_TERMS = 12
_MOST_FILES = 200_000
_MOST_DEFINITIONS = 20_000
_PROMPT_CHARACTERS = 4_000
_GIT_SECONDS = 3
# A suggestion must come this close to the best one, and match this much of its own name.
_NEAR_THE_BEST = 0.6
_ENOUGH_OF_A_NAME = 0.5
_FOLDER_WEIGHT = 0.4
_ASIDE_WEIGHT = 0.5

_DEFINERS = "def|class|func|function|fn|fun|struct|interface|trait|enum|type|module|record|object|const"
_DEFINITION = re.compile(rf"\b(?:{_DEFINERS}) +(?:\([^)]{{0,80}}\) *)?([A-Za-z_]\w{{2,80}})")
_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ENDING = re.compile(r"(?<=...)(?:ations?|ions?|ing|[eo]rs?|ed|ies|es|s|e|y)$")
_NOT_OURS = re.compile(r"(?:^|/)(?:node_modules|vendor|third_party|dist|\.venv)/|\.(?:lock|min\.js|map)$")
_PROSE = (".md", ".rst", ".txt")


class Suggestion(msgspec.Struct, frozen=True, omit_defaults=True):
    path: str
    symbol: str | None = None
    line: int | None = None


class RepositoryIndex:
    """The repository around a folder. Outside one, or without git, it suggests nothing."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def files_for(self, prompt: str) -> list[Suggestion]:
        terms = _terms(prompt)
        paths = {path for term in terms for path in self._paths_by_term.get(term, ())}
        return _best((self._fit(Path(path).stem, path, terms), Suggestion(path)) for path in paths)

    def symbols_for(self, prompt: str) -> list[Suggestion]:
        terms = _terms(prompt)
        found = self._definitions(terms) if terms and self._paths_by_term else ()
        return _best(
            (self._fit(name, path, terms), Suggestion(path, name, line)) for path, line, name in found
        )

    def _fit(self, name: str, path: str, terms: list[str]) -> float:
        """Rare words count for more, and so does a name with little else in it."""
        own = set(_roots(name)) - {"test"} or {"test"}
        folders = set(_roots(path.rpartition("/")[0]))
        matched = own.intersection(terms)
        if len(matched) < len(own) * _ENOUGH_OF_A_NAME and len(matched) < 2 and folders.isdisjoint(terms):
            return 0
        fit = sum(map(self._rarity, matched)) * (1 + len(matched) / len(own))
        fit += _FOLDER_WEIGHT * sum(map(self._rarity, folders.intersection(terms) - matched))
        is_aside = path.endswith(_PROSE) or (is_test(path) and "test" not in terms)
        return fit * _ASIDE_WEIGHT if is_aside else fit

    def _rarity(self, term: str) -> float:
        return 1 / math.log(4 + len(self._paths_by_term.get(term, ())))

    @cached_property
    def _paths_by_term(self) -> dict[str, list[str]]:
        listed = self._git("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":/")
        index = defaultdict(list)
        for path in dict.fromkeys(listed.split("\0")[:_MOST_FILES]):
            if not _NOT_OURS.search(path):
                for root in set(_roots(path.rpartition(".")[0] or path)):
                    index[root].append(path)
        return index

    def _definitions(self, terms: list[str]) -> Iterator[tuple[str, int, str]]:
        pattern = rf"({_DEFINERS}) +(\([^)]*\) *)?[a-z0-9_]*({'|'.join(terms)})"
        found = self._git(
            "grep", "-nIiEz", "--no-color", "--no-column", "--untracked", "-e", pattern, "--", ":/"
        )
        for row in found.split("\n")[:_MOST_DEFINITIONS]:
            path, _, rest = row.partition("\0")
            line, _, code = rest.partition("\0")
            definition = _DEFINITION.search(code[:300])
            is_ours = not _NOT_OURS.search(path) and not path.endswith(_PROSE)
            if definition and is_ours and line.isdigit() and not set(terms).isdisjoint(_roots(definition[1])):
                yield path, int(line), definition[1]

    def _git(self, *arguments: str) -> str:
        # A repository's own settings may name a file monitor, which git would run.
        command = ["git", "-c", "core.fsmonitor=false", *arguments]
        try:
            done = subprocess.run(
                command, cwd=self._folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_GIT_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired):
            return ""
        return done.stdout.decode(errors="replace")


def _terms(prompt: str) -> list[str]:
    words = subject_words(prompt[:_PROMPT_CHARACTERS])
    return list(dict.fromkeys(root for word in words for root in _roots(word)))[:_MOST_TERMS]


def _roots(name: str) -> list[str]:
    """`RateLimiter`, `rate_limit` and "rate limiting" all come to the same two."""
    return [_ENDING.sub("", part.lower()) for part in _NAME_PART.findall(name) if len(part) > 2]


def _best(fits: Iterable[tuple[float, Suggestion]]) -> list[Suggestion]:
    ranked = sorted(fits, key=lambda pair: (-pair[0], len(pair[1].path), pair[1].path, pair[1].line))
    return [
        found for fit, found in ranked[:_MOST_SUGGESTIONS] if fit and fit >= ranked[0][0] * _NEAR_THE_BEST
    ]
