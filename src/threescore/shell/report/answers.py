"""What the reader is told about a run that has an earlier one to compare with.

The reader may be a subagent that never saw the earlier run, so every answer names each failure.
"""

from threescore.base.text import counted, listed
from threescore.shell.cache.entries import CacheEntry
from threescore.shell.storage.records import digest_of
from threescore.summaries import Failure, Summary
from threescore.summaries.alarms import is_alarming

_MOST_LISTED = 200
_COUNTED = ("pass", "fail", "error", "problem", "test")
SAME = "[same output as the last run]\n"


def repeated(summary: Summary, text: str, exit_code: int | None, hint: str, lines: int) -> str:
    """The failures and the closing counts, where that is shorter than the summary."""
    if not 0 < len(summary.failures) <= _MOST_LISTED or not all(
        failure.place for failure in summary.failures
    ):
        return SAME + text
    *body, _ = text.splitlines()
    status = f"exit {exit_code}; " if exit_code else ""
    brief = [
        f"[same output as the last run, with {counted(len(summary.failures), 'failure')}]",
        *map(str, summary.failures),
        *_other_news(body, summary.failures),
        f"[{status}all {counted(lines, 'line')}: {hint}]\n",
    ]
    return min("\n".join(brief), SAME + text, key=len)


def changes(earlier: CacheEntry, summary: Summary, exit_code: int | None) -> str:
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
    return f"{len(names)} {label} ({listed([name[:120] for name in names])})"


def _other_news(lines: list[str], failures: tuple[Failure, ...]) -> list[str]:
    """The closing counts, and any alarm that is not about a named failure, such as missed coverage."""
    known = [text for failure in failures for text in (failure.name, failure.place, failure.message) if text]
    return [
        line
        for number, line in enumerate(lines, -len(lines))
        if ((number >= -6 and _is_count(line)) or _is_own_alarm(line))
        and not any(text in line for text in known)
    ]


def _is_count(line: str) -> bool:
    return any(map(str.isdigit, line.split())) and any(word in line for word in _COUNTED)


def _is_own_alarm(line: str) -> bool:
    """Indented lines and pytest's marked ones are the details of a failure above them."""
    return not line.startswith((" ", "\t", "E ", "> ")) and is_alarming(line)
