"""Path patterns: `*` stays within a folder, and `**` stands for any number of folders.

A pattern that ends in `/` or `/**` covers all that is in that folder.
"""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase


def matches(path: str, patterns: Iterable[str]) -> bool:
    parts = path.split("/")
    return any(_fits(parts, pattern) for pattern in patterns)


def _fits(parts: list[str], pattern: str) -> bool:
    # How many of the path's parts the pattern so far can account for. Nothing is tried twice.
    reached = {0}
    for piece in (re.sub(r"/(?:\*\*)?$", "/**/*", pattern)).split("/"):
        if piece == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {
                at + 1
                for at in reached
                if at < len(parts) and (parts[at] == piece or fnmatchcase(parts[at], piece))
            }
        if not reached:
            return False
    return len(parts) in reached
