"""What the agent left behind: its files, and what it said."""

import json
import re

from verifier.expectations import require
from verifier.places import APP, LOGS

_LARGEST_FILE = 16 << 20


def exists(name):
    """Whether the workspace has this as a plain file. A link could lead to the expected answer."""
    path = APP / name
    return path.is_file() and path.resolve() == path


def read(name):
    require(exists(name), f"{name} is missing, or is not a plain file")
    require((APP / name).stat().st_size <= _LARGEST_FILE, f"{name} is too large")
    return (APP / name).read_text(encoding="utf-8", errors="replace")


def files(pattern):
    """The workspace's plain files that match a glob, leaving out git's own."""
    names = (str(path.relative_to(APP)) for path in APP.glob(pattern))
    return sorted(name for name in names if not name.startswith(".git/") and exists(name))


def messages():
    """The agent's closing message of each turn, from our runner's record or else from Harbor's."""
    for name, parse in (
        ("messages.json", json.loads),
        ("trajectory.json", _closing_messages),
        ("oracle.txt", lambda text: [text]),
    ):
        path = LOGS / "agent" / name
        if path.is_file():
            return parse(path.read_text(encoding="utf-8", errors="replace"))
    return []


def said():
    """All of those messages as one text, with plain apostrophes and without Markdown's emphasis."""
    return re.sub(r"[*`]", "", "\n\n".join(messages())).replace("\u2019", "'")


def _closing_messages(trajectory):
    turns = [""]
    for step in json.loads(trajectory)["steps"]:
        if step["source"] == "user":
            turns.append("")
        elif step["source"] == "agent":
            turns[-1] = _text_of(step["message"]) or turns[-1]
    return [message for message in turns if message]


def _text_of(message):
    return message if isinstance(message, str) else "\n".join(part.get("text") or "" for part in message)
