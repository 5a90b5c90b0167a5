"""What the reader is told about a run that has an earlier one to compare with.

The reader may be a subagent that never saw the earlier run, so every answer names each failure.
"""

from __future__ import annotations

from threescore.base.text import counted
from threescore.shell.records import digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.shell.cache.entries import Entry
    from threescore.summaries import Summary

_MOST_NAMED = 8
_SAME = "[same output as the last run]\n"


def replay_notice(age_seconds: float) -> str:
    age = f"{age_seconds:.0f} s" if age_seconds < 120 else f"{age_seconds / 60:.0f} min"
    return (
        f"[replayed from cache, not run: nothing changed since {age} ago. "
        "To force a run, set THREESCORE_FRESH=1]\n"
    )


def repeated(summary: Summary, text: str, exit_code: int | None, hint: str, lines: int) -> str:
    """The failures and the closing counts, where that is shorter than the summary."""
    if not summary.failures or not all(failure.place for failure in summary.failures):
        return _SAME + text
    *body, _ = text.splitlines()
    status = f"exit {exit_code}; " if exit_code else ""
    brief = [
        f"[same output as the last run, with {counted(len(summary.failures), 'failure')}]",
        *map(str, summary.failures),
        *_closing_counts(body),
        f"[{status}all {counted(lines, 'line')}: {hint}]\n",
    ]
    return min("\n".join(brief), _SAME + text, key=len)


def changes(earlier: Entry, summary: Summary, exit_code: int | None) -> str:
    """One line on what was fixed and what is new. Empty where the failures do not tell."""
    before = {pair[0]: pair[1] for pair in earlier.failures}
    now = {digest_of(failure.identity): failure.name for failure in summary.failures}
    is_clean = exit_code == 0 and not summary.shows_failure
    if not (now or is_clean) or not (before or earlier.exit_code == 0):
        return ""
    gone = [name for identity, name in before.items() if identity not in now]
    new = [name for identity, name in now.items() if identity not in before]
    if not gone and not new:
        return ""
    # A run that fails may have stopped before it reached the test that failed last time.
    parts = [_named("fixed" if is_clean else "fixed or not reached", gone), _named("new", new)]
    if unchanged := len(now) - len(new):
        parts.append(f"{unchanged} still failing")
    return f"[since the last run: {'; '.join(filter(None, parts))}]\n"


def _named(label: str, names: list[str]) -> str:
    if not names:
        return ""
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return f"{len(names)} {label} ({', '.join(name[:120] for name in names[:_MOST_NAMED])}{more})"


def _closing_counts(lines: list[str]) -> list[str]:
    words = ("passed", "failed", "passing", "failing", " error", " problem", " test")
    return [
        line
        for line in lines[-6:]
        if len(line) < 160 and any(map(str.isdigit, line.split())) and any(word in line for word in words)
    ]
