"""What a person typed, without what Claude Code added. The prompt hook loads this, so it has no patterns."""

from threescore.agents.reading.injected import strip_tags

_INJECTED = (
    "<local-command-",
    "<bash-stdout>",
    "<bash-stderr>",
    "<task-notification",
    "<agent-notification",
    "<bash-notification",
    "<teammate-message",
    "<user-memory-input>",
    "This session is being continued",
    "Caveat: The messages below were generated",
    "Stop hook feedback",
    "Operation stopped by hook",
)
_SHARED_TAGS = (
    "system-reminder",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "user-prompt-submit-hook",
)


def typed_text(texts: list[str]) -> str:
    """The person's own words among the text blocks of a record."""
    stripped = (strip_tags(text, _SHARED_TAGS).strip() for text in texts)
    return "\n".join(text for text in stripped if text and not text.startswith(_INJECTED))
