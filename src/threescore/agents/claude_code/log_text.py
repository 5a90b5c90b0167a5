"""Tells slash commands, refusals and corrections from the other text in a person's name."""

import re

from threescore.agents.claude_code.own_words import typed_text

INTERRUPT = "[Request interrupted by user"
INVALID_CALL = "<tool_use_error>"
PLAN = "Implement the following plan:"

_ASIDES = ("<command-name>", "<command-message>", "<command-args>", "<bash-input>", "/compact ")
_ASIDE_PART = re.compile(r"<(command-(?:name|message|args)|bash-input)>(.*?)(?:</\1>|\Z)", re.DOTALL)
_SLASH_COMMAND = re.compile(r"/[a-z][\w:-]*(?=\s|$)")

_REFUSALS = (
    "The user doesn't want to",
    "Permission for this",
    "Permission to use",
    "Claude requested permissions",
    "This command requires approval",
    "This Bash command contains",
    "PreToolUse:",
    INVALID_CALL,
)
# It starts at the colon, which is far quicker to look for than words in any case.
_CORRECTION = re.compile(r":(?:(?<=the user said:)|(?<=reason for the rejection:))\s*", re.IGNORECASE)
_AFTER_CORRECTION = "\n\nNote: The user's next message"
_BARE_CORRECTION_VERSIONS = re.compile(r"2\.0\.[12]?\d$")
_SPOKEN = re.compile(r"\b(?:please|instead|let's|don't|[Ww]ait|I|we)\b")


def is_aside(text: str, *, queued: bool = False) -> bool:
    """A slash command or a shell escape. The queue holds them as typed; elsewhere they are tagged."""
    if queued:
        return bool(_SLASH_COMMAND.match(text)) or text.startswith(_ASIDES)
    return text.startswith(_ASIDES) or bool(_SLASH_COMMAND.fullmatch(text))


def aside_as_typed(text: str) -> str:
    """`/review 12` or `!ls`, from the tags in which they are logged."""
    tagged = dict(_ASIDE_PART.findall(text))
    if "bash-input" in tagged:
        return f"!{tagged['bash-input']}"
    if name := tagged.get("command-name") or tagged.get("command-message"):
        return f"/{name.strip().removeprefix('/')} {tagged.get('command-args', '')}"
    return text if text.startswith("/") else ""


def was_refused(error: str) -> bool:
    """Whether a tool call's error says that it never ran."""
    return error.startswith(_REFUSALS) or "was blocked. For security" in error[:500]


def correction_in(error: str, version: str | None) -> str:
    """What the person said when refusing a tool call, if anything."""
    marker = _CORRECTION.search(error, 0, 500)
    if marker and (error.startswith(_REFUSALS) or "\n" not in error[: marker.start()]):
        return typed_text([error[marker.end() :].partition(_AFTER_CORRECTION)[0]])
    # Early 2.0 releases log the words alone, so only their voice tells them from a program's error.
    is_one_plain_line = (
        "\n" not in error and ": " not in error and len(error) < 2000 and not was_refused(error)
    )
    if is_one_plain_line and _BARE_CORRECTION_VERSIONS.match(version or "") and _SPOKEN.search(error):
        return error
    return ""
