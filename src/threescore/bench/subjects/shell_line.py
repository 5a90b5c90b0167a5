"""Finds what a shell line runs, so that it works in the sandbox as it does in the operator's shell.

Only programs, and scripts handed to an interpreter, are brought in. A file that the line merely
mentions stays outside until the operator mounts it.
"""

import os
import re
import shlex
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import tree_sitter
import tree_sitter_bash

from threescore.base.errors import UsageError
from threescore.bench.conduct.commands import names_hidden_path
from threescore.bench.sandbox.programs import Program, find_program, program_at

MAX_LINE_BYTES = 100_000
_INTERPRETER = re.compile(r"(?:python|pypy)[\d.]*|(?:ba|da|z)?sh|node|bun|deno|tsx|ruby|perl|php|source|\.")
_WRAPPERS = ("env", "exec", "command", "nohup", "setsid", "nice", "time", "timeout", "stdbuf", "xargs")
_INLINE_CODE = ("-c", "-lc", "-e", "-m", "-p", "-", "--eval")
_CANNOT_START = re.compile(
    r"^(?:bash: (?:line 1: )?[^:]+|\S+: can't open file .*|sh: 0: cannot open .*): "
    r"(?:command not found|(?:\[Errno 2\] )?No such file|Permission denied|cannot execute)"
)


@dataclass(frozen=True)
class _Word:
    """A word of the line that names a file of the operator's. The offsets count bytes."""

    text: str
    start: int
    end: int
    path: Path


@dataclass(frozen=True)
class ShellLine:
    text: str
    programs: Sequence[Program]
    words: Sequence[_Word]
    # The program or script that a line of one command runs.
    sole_name: str

    @property
    def scripts(self) -> list[Path]:
        return [word.path for word in self.words]

    def failed_to_start(self, exit_code: int, errors: str) -> bool:
        """Whether the line is one command whose program or script is not there, or may not be run."""
        first = errors.partition("\n")[0]
        is_ours = bool(self.sole_name) and self.sole_name in first
        return exit_code in (2, 126, 127) and is_ours and _CANNOT_START.search(first) is not None

    def for_workspace(self, files: Container[str]) -> str:
        """The line with its scripts' paths in full, since it runs in another folder and another home.

        A relative path that the task's own files have is left to mean that file.
        """
        line = os.fsencode(self.text)
        for word in sorted(self.words, key=lambda word: -word.start):
            if os.path.normpath(word.text) not in files:
                line = line[: word.start] + os.fsencode(shlex.quote(str(word.path))) + line[word.end :]
        return os.fsdecode(line)


def read_shell_line(text: str) -> ShellLine:
    source = os.fsencode(text)
    if not text.strip() or len(source) > MAX_LINE_BYTES:
        raise UsageError(
            "--agent-command is empty or too long.", fix="Put the commands in a script, and name that."
        )
    programs: list[Program] = []
    words: list[_Word] = []
    commands = list(_commands(source))
    for command in commands:
        for node, is_program in _run_by(command):
            name = _literal(node)
            if is_program and os.sep not in name:
                programs += filter(None, [find_program(name)])
            elif os.path.isfile(name):
                program = program_at(Path(name))
                programs.append(program)
                words.append(_Word(name, node.start_byte, node.end_byte, program.path))
    run = [_literal(node) for node, _ in _run_by(commands[0])] if len(commands) == 1 else []
    sole = os.path.basename(run[-1]) if run and not _is_answer(run[-1]) else ""
    return ShellLine(text, programs, words, sole)


def _commands(source: bytes) -> Iterator[list[tree_sitter.Node]]:
    """The words of each simple command."""
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
    waiting = [parser.parse(source).root_node]
    while waiting:
        node = waiting.pop()
        waiting += reversed(node.children)
        if node.type == "command" and (name := node.child_by_field_name("name")):
            yield [name, *node.children_by_field_name("argument")]


def _run_by(command: Sequence[tree_sitter.Node]) -> Iterator[tuple[tree_sitter.Node, bool]]:
    """The words that are run, each with whether it is a program (or else an interpreter's script)."""
    wants_script = False
    for node in command:
        word = _literal(node)
        if wants_script and word in _INLINE_CODE:
            return
        if word.startswith("-") or re.fullmatch(r"\w+=.*|[\d.]+[smh]?(?<!\.)", word):
            continue
        yield node, not wants_script
        name = os.path.basename(word)
        if wants_script or not (name in _WRAPPERS or _INTERPRETER.fullmatch(name)):
            return
        wants_script = name not in _WRAPPERS


def _literal(node: tree_sitter.Node) -> str:
    """A word without its quotes, and with `~` and $HOME as the operator means them."""
    text = os.fsdecode(node.text or b"")
    try:
        (word,) = shlex.split(text)
    except ValueError:
        return ""
    return re.sub(r"^(?:~|\$HOME|\$\{HOME\})(?=/)", lambda _: str(Path.home()), word)


def _is_answer(name: str) -> bool:
    """A try at a task's solution or verifier finds nothing there by design, not by a fault of the set-up."""
    return names_hidden_path(name) or name.endswith("tests/test.sh")
