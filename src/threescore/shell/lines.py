"""The shape of a shell line. tree-sitter is slow to load, so plain lines are read without it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

MAX_CHARACTERS = 100_000
_PLAIN = frozenset("_@%+=:,./-")
_RESERVED = "if then else elif fi case esac for select while until do done in function time coproc".split()  # noqa: SIM905
_SLICERS = ("head", "tail", "grep", "egrep", "rg", "sed", "awk", "cut", "wc", "sort", "uniq", "cat", "jq")


def join_words(argv: list[str]) -> str:
    """As `shlex.join`, which imports `re`."""
    return " ".join(
        word if word and all(map(_is_plain, word)) else "'" + word.replace("'", "'\\''") + "'"
        for word in argv
    )


def simple_argv(line: str) -> list[str] | None:
    """The words of one command that needs nothing of the shell but quotes and a final `2>&1`."""
    if len(line) > MAX_CHARACTERS:
        return None
    words: list[str] = []
    word: list[str] | None = None
    quote = ""
    for character in line.strip(" \t\n").removesuffix(" 2>&1") + " ":
        if quote == '"' and character in "$`\\!":
            return None
        if not quote and character in " \t":
            words += [] if word is None else ["".join(word)]
            word = None
            continue
        word = word or []
        if character == quote or (not quote and character in "'\""):
            quote = "" if quote else character
        elif quote or (_is_plain(character) and (word or character != "=")):  # zsh expands `=name`.
            word.append(character)
        else:
            return None
    return words if words and not quote and "=" not in words[0] and words[0] not in _RESERVED else None


def unsliced(line: str) -> str:
    """The line without the filters at its end: `pytest 2>&1 | tail -5` gives `pytest`."""
    argv = simple_argv(line) or []
    if len(argv) == 3 and argv[0].rpartition("/")[2] in ("sh", "bash", "zsh") and argv[1] in ("-c", "-lc"):
        line = argv[2]
    if "|" in line and (statements := _statements(line)):
        line = _encoded(line)[: _end_of_source(statements[-1])].decode()
    return line.strip().removesuffix("2>&1").rstrip()


def _end_of_source(node: Node) -> int:
    """Where the last command that is not a filter ends."""
    body = _without_redirects(node)
    while body.type == "list":
        body = _without_redirects(body.named_children[-1])
    stages = body.named_children if body.type == "pipeline" else []
    end = node.end_byte
    while len(stages) > 1 and _program(stages.pop()) in _SLICERS:
        end = stages[-1].end_byte
    return end


def _program(stage: Node) -> str:
    name = _without_redirects(stage).child_by_field_name("name")
    return (name.text or b"").decode() if name else ""


def _without_redirects(node: Node) -> Node:
    return (node.child_by_field_name("body") or node) if node.type == "redirected_statement" else node


def _statements(line: str) -> list[Node]:
    """Nothing for a line that is too long, is not valid, or starts a background job."""
    if len(line) > MAX_CHARACTERS:
        return []
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    root = Parser(Language(tree_sitter_bash.language())).parse(_encoded(line)).root_node
    if root.has_error or any(child.type == "&" for child in root.children):
        return []
    return [child for child in root.named_children if child.type != "comment"]


def _encoded(line: str) -> bytes:
    return line.encode("utf-8", "replace")


def _is_plain(character: str) -> bool:
    return character.isalnum() or character in _PLAIN
