"""Where one task ends and the next begins. The hooks use it too, so it imports nothing."""

GAP_MINUTES = 30
GAP_MS = GAP_MINUTES * 60_000


def is_break(idle_ms: float) -> bool:
    """Whether this long since the last activity, the agent's included, ends a task."""
    return idle_ms > GAP_MS


def starts_new_task(
    idle_ms: float, repos: tuple[str | None, str | None], branches: tuple[str | None, str | None]
) -> bool:
    """Each pair is the task's and the prompt's. An unknown repository or branch never splits."""
    return is_break(idle_ms) or any(old and new and old != new for old, new in (repos, branches))
