"""Many short things on one line."""

from threescore.base import text

# The model needs every place, where a message to a person names a few.
_MOST = 200


def listed(items: list[str], most: int = _MOST) -> str:
    return text.listed(items, most)


def runs_of(indexes: list[int]) -> list[list[int]]:
    """Split ascending line numbers wherever one is skipped."""
    runs: list[list[int]] = []
    for index in indexes:
        if runs and runs[-1][-1] == index - 1:
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs


def shared_folder(paths: list[str]) -> str:
    """The folder that holds them all, with its closing slash, or nothing."""
    first, last = min(paths), max(paths)
    size = next(
        (at for at, pair in enumerate(zip(first, last, strict=False)) if pair[0] != pair[1]), len(first)
    )
    return first[: first.rfind("/", 0, size) + 1]
