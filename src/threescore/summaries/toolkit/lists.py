"""Many short things on one line."""

_MOST = 200


def listed(items: list[str], most: int = _MOST) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def runs_of(indexes: list[int]) -> list[list[int]]:
    """Split ascending line numbers wherever one is skipped."""
    runs: list[list[int]] = []
    for index in indexes:
        if runs and runs[-1][-1] == index - 1:
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs
