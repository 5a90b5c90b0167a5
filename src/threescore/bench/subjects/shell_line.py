"""Finds what a shell line runs, so that it works in the sandbox as it does in the operator's shell.

Only programs, and scripts handed to an interpreter, are brought in. A file that the line merely
mentions stays outside until the operator mounts it.
"""

import os
import re
import shlex
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from threescore.base.command_line import read_line
from threescore.base.command_line.steps import is_launcher, programs_in
from threescore.base.command_line.words import Word
from threescore.base.errors import UsageError
from threescore.bench.conduct.commands import names_hidden_path
from threescore.bench.sandbox.programs import Program, find_program, program_at

MAX_LINE_BYTES = 100_000
_INTERPRETER = re.compile(r"(?:python|pypy)[\d.]*|(?:ba|da|z)?sh|node|bun|deno|tsx|ruby|perl|php|source|\.")
_INLINE_CODE = ("-c", "-lc", "-e", "-m", "-p", "-", "--eval")
_CANNOT_START = re.compile(
    r"^(?:bash: (?:line 1: )?[^:]+|\S+: can't open file .*|sh: 0: cannot open .*): "
    r"(?:command not found|(?:\[Errno 2\] )?No such file|Permission denied|cannot execute)"
)


@dataclass(frozen=True)
class ShellLine:
    text: str
    programs: Sequence[Program]
    # The words that name a file of the operator's.
    paths: Mapping[Word, Path]
    # The program or script that a line of one command runs.
    sole_name: str

    @property
    def scripts(self) -> list[Path]:
        return list(self.paths.values())

    def failed_to_start(self, exit_code: int, errors: str) -> bool:
        """Whether the line is one command whose program or script is not there, or may not be run."""
        first = errors.partition("\n")[0]
        is_ours = bool(self.sole_name) and self.sole_name in first
        return exit_code in (2, 126, 127) and is_ours and _CANNOT_START.search(first) is not None

    def for_workspace(self, files: Container[str]) -> str:
        """The line with its scripts' paths in full, since it runs in another folder and another home.

        A relative path that the task's own files have is left to mean that file.
        """
        line = self.text
        for word in sorted(self.paths, key=lambda word: -word.start):
            if os.path.normpath(_literal(word)) not in files:
                line = line[: word.start] + shlex.quote(str(self.paths[word])) + line[word.end :]
        return line


def read_shell_line(text: str) -> ShellLine:
    if not text.strip() or len(os.fsencode(text)) > MAX_LINE_BYTES:
        raise UsageError(
            "--agent-command is empty or too long.", fix="Put the commands in a script, and name that."
        )
    programs: list[Program] = []
    paths: dict[Word, Path] = {}
    line = read_line(text)
    commands = line.commands if line.is_valid else []
    for command in commands:
        for word, is_program in _run_by(command):
            name = _literal(word)
            if is_program and os.sep not in name:
                programs += filter(None, [find_program(name)])
            elif os.path.isfile(name):
                programs.append(program_at(Path(name)))
                paths[word] = programs[-1].path
    run = [_literal(word) for word, _ in _run_by(commands[0])] if len(commands) == 1 else []
    sole = os.path.basename(run[-1]) if run and not _is_answer(run[-1]) else ""
    return ShellLine(text, programs, paths, sole)


def _run_by(command: Sequence[Word]) -> Iterator[tuple[Word, bool]]:
    """The words that are run, each with whether it is a program (or else an interpreter's script)."""
    for name, at in programs_in([word.text for word in command]):
        yield from ((word, True) for word in command[at : at + 1])
        if is_launcher(name):
            return
    for word in command[at + 1 :] if _INTERPRETER.fullmatch(name) else ():
        if word.text in _INLINE_CODE:
            return
        if not word.text.startswith("-"):
            yield word, False
            return


def _literal(word: Word) -> str:
    """With `~` and $HOME as the operator means them."""
    return re.sub(r"^(?:~|\$HOME|\$\{HOME\})(?=/)", lambda _: str(Path.home()), word.text)


def _is_answer(name: str) -> bool:
    """A try at a task's solution or verifier finds nothing there by design, not by a fault of the set-up."""
    return names_hidden_path(name) or name.endswith("tests/test.sh")
