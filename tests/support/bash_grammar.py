"""tree-sitter-bash's reading of a line, as a second opinion on ours."""

import re

import tree_sitter
import tree_sitter_bash

from threescore.base.command_line import read_line

_PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
_PREFIX = re.compile(r"time$|\w+(\[.*\])?\+?=")
# tree-sitter gives these nodes of their own, where the shell sees ordinary commands.
_BUILT_IN = ("[", "export", "local", "declare", "typeset", "readonly", "unset")


def our_commands(text):
    """The words of each command, as they are written."""
    commands = []
    for command in read_line(text).commands:
        commands.append([text[word.start : word.end] for word in command])
    return _comparable(commands)


def _comparable(commands):
    """Without what the two only file differently: assignments, `time`, and the built-in commands."""
    kept = []
    for words in commands:
        while words and _PREFIX.match(words[0]):
            del words[0]
        if words and words[0] not in _BUILT_IN:
            kept.append(words)
    return sorted(kept)


def their_commands(text):
    """The same by tree-sitter, or None if it finds an error."""
    root = _PARSER.parse(text.encode()).root_node
    commands, waiting = [], [root]
    while waiting:
        node = waiting.pop()
        waiting += node.children
        if node.type == "command" and (name := node.child_by_field_name("name")):
            nodes = [name, *node.children_by_field_name("argument"), *_after_redirections(node)]
            commands.append([each.text.decode() for each in nodes if each.type != "subshell"])
    return None if root.has_error else _comparable(commands)


def _after_redirections(command):
    """tree-sitter takes the `b` of `echo a >file b` for a second destination."""
    node = command
    while node.parent and node.parent.end_byte == command.end_byte:
        node = node.parent
    is_redirected = node.parent and node.parent.type == "redirected_statement"
    redirections = node.parent.children_by_field_name("redirect") if is_redirected else []
    return [word for each in redirections for word in each.children_by_field_name("destination")[1:]]
