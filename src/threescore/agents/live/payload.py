"""Reading what an agent sends and keeps. Its shapes change between versions, so nothing is assumed."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from threescore.agents.live.turns import PromptAnswer

    Payload = dict[str, Any]
    # JSON for the agent, a line of text, or nothing to say.
    Answer = dict[str, Any] | str | None

MAX_FILE_CHARACTERS = 5_000_000


def dig(value: object, *keys: str) -> Any:
    """The value under `keys`, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: object, *keys: str) -> str:
    found = dig(value, *keys)
    return found if isinstance(found, str) else ""


def number_at(value: object, *keys: str) -> float:
    """0 for anything but a positive number."""
    found = dig(value, *keys)
    return found if type(found) in (int, float) and 0 < found < float("inf") else 0


def joined_text(content: object) -> str:
    """The text of a message, which is a string or a list of parts."""
    if isinstance(content, list):
        return "\n".join(filter(None, (text_at(part, "text") for part in content)))
    return content if isinstance(content, str) else ""


def working_folder(*paths: str) -> str:
    """Each of `paths` is relative to the one before, or empty. Hooks start in the session's folder."""
    return os.path.abspath(os.path.join("", *paths))


def hook_output(event: str, **fields: object) -> Answer:
    """The envelope that Claude Code, Codex and Gemini CLI have in common."""
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def prompt_output(answer: PromptAnswer) -> Answer:
    """As Claude Code, Codex and Gemini CLI take it. Neither text reaches the model."""
    if answer.held:
        return {"decision": "block", "reason": answer.held}
    return {"systemMessage": answer.message} if answer.message else None


def read_file(path: str) -> str:
    """A small text file, or nothing if it is not there. Raises OSError if it cannot be read."""
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        text = file.read(MAX_FILE_CHARACTERS + 1)
    if len(text) > MAX_FILE_CHARACTERS:
        raise OSError(f"{path} has more than {MAX_FILE_CHARACTERS:,} characters")
    return text


def paths_in(folder: str, ending: str = "") -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in sorted(names) if name.endswith(ending)]


def folder_from(variable: str, default: str) -> str:
    """The folder that an environment variable names, or else `default` in the home folder."""
    return os.path.abspath(os.environ.get(variable) or os.path.join(os.path.expanduser("~"), default))
