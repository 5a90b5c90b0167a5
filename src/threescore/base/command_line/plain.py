"""Lines that mean the same to every shell, and to an agent's permission rules."""

from threescore.base.command_line.grammar import RESERVED, read_line
from threescore.base.command_line.words import Word, is_plain

_LONGEST = 100_000
_JOINTS = ("&&", "||", ";", "|")


def plain_commands(text: str) -> list[list[str]] | None:
    """The commands of a line that has only literal words and `2>&1`, joined by `&&`, `||`, `;` and `|`.

    Every character must be accounted for, so whatever else the parser may learn to read is still refused.
    """
    if len(text) > _LONGEST or "\n" in text or not (line := read_line(text)).is_understood:
        return None
    at = 0
    for command in line.commands:
        if "=" in command[0].text or command[0].text in RESERVED:
            return None
        for word in command:
            gap = text[at : word.start]
            is_expected = _joint(gap) in _JOINTS if at and word is command[0] else not gap.strip(" \t")
            if not (is_expected and _is_literal(word, text)):
                return None
            at = word.end
    if not line.commands or _joint(text[at:]):
        return None
    return [[word.text for word in command] for command in line.commands]


def _joint(gap: str) -> str:
    return gap.lstrip(" ").removeprefix("2>&1").strip(" \t")


def _is_literal(word: Word, text: str) -> bool:
    # In double quotes a backslash is itself, as in `"a\|b"`, unless it comes before one of these.
    signs = ("$", "`", "!", '\\"', "\\\\")
    may_expand = '"' in word.bare and any(sign in text[word.start : word.end] for sign in signs)
    names_program = word.text.startswith("=") and "=" in word.bare  # zsh expands `=name`.
    return is_plain(word.bare.replace("'", "").replace('"', "")) and not (may_expand or names_program)
