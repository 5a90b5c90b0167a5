"""Which commands can go through `threescore run` with every one of Codex's decisions unchanged.

Codex judges the rewritten line. That comes to the same only if no rule, built-in list or hook tells the
two apart. Whatever cannot be shown to be so is left alone.
"""

from __future__ import annotations

import os

from threescore.agents.live.commands import is_switched_off_in
from threescore.agents.live.payload import dig, folder_from, paths_in, read_file
from threescore.base import quick_json
from threescore.base.command_line import join_words, printed_files, read_line
from threescore.base.command_line.plain import plain_commands
from threescore.base.folders import lineage
from threescore.shell.storage.records import CHECK_FAMILIES
from threescore.summaries.families import family_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from threescore.agents.codex.rules import Pattern

_SYSTEM_FOLDER = "/etc/codex"
_SHELLS = ("bash", "sh", "zsh", "dash")
# Of the programs that start another, those that Codex does not look behind. It does behind sudo and env.
_LAUNCHERS = ("uv", "uvx", "poetry", "pipenv", "pdm", "npx", "bunx", "npm", "pnpm", "yarn", "bundle", "mise")
_GIT_READERS = ("status", "diff", "log", "show", "grep", "blame")
_LISTERS = ("ls", "tree", "find")
_COMPANIONS = ("cd", "head", "tail", "sort", "uniq", "wc", "cut", "cat", "true")
# Under these, neither Codex's list of safe commands nor the text of a failure decides what is asked.
_PLAIN_POLICIES = ("on-request", "never")


def folder() -> str:
    return folder_from("CODEX_HOME", ".codex")


def managed_files() -> list[str]:
    """Where an administrator's requirements are: on the machine, and as fetched for the account."""
    cloud_settings = [path for path in paths_in(folder(), ".json") if "/cloud-" in path]
    return [f"{_SYSTEM_FOLDER}/requirements.toml", *cloud_settings]


def rewritten(line: str, program: str, cwd: str, transcript: str) -> list[str] | None:
    """The words to run in place of `line`, or None to leave it alone."""
    commands = plain_commands(line)
    if not commands or is_switched_off_in(line):
        return None
    if line.startswith("threescore show "):
        argv = [program, *commands[0][1:]]  # Codex's login shell need not have us on its PATH.
    elif is_worth_wrapping(line, lambda: _recent_commands(cwd, transcript)) and not _is_excluded(line, cwd):
        argv = [program, "run", "--", *(commands[0] if len(commands) == 1 else ["bash", "-c", line])]
    else:
        return None
    return argv if _turn_permits(transcript, commands) and not obstacle(cwd, [*commands, argv]) else None


def line_of(argv: list[str], original: str) -> str:
    if argv[1] == "show":
        return join_words(argv[:1]) + original.removeprefix("threescore")
    return join_words(argv) + (" 2>&1" if argv[-1] != original and original.endswith(" 2>&1") else "")


def is_worth_wrapping(line: str, recent_commands: Callable[[], list[str]]) -> bool:
    """Known tools are. A plain read of a file is only if it numbers its lines, or may repeat a recent one."""
    commands = plain_commands(line) or []
    tools = [argv for argv in commands if not (argv[0] in _COMPANIONS or _only_prints_lines(argv))]
    if not commands or not all(map(_is_known_tool, tools)):
        return False
    from threescore.shell.run.liveness import is_live

    if any(map(is_live, commands)):
        return False
    if tools or any(argv[0] == "nl" or argv[:2] == ["cat", "-n"] for argv in commands):
        return True
    names = [os.path.basename(path) for path in printed_files(read_line(line).steps)]
    return bool(names) and any(name in earlier for earlier in recent_commands() for name in names)


def obstacle(cwd: str, commands: list[list[str]]) -> str | None:
    """A file of Codex's that may have a say on one of `commands`, or on any command at all."""
    projects = dict.fromkeys(os.path.join(above, ".codex") for above in lineage(cwd) + lineage(os.getcwd()))
    for path in managed_files():
        if "prefix_rules" in read_file(path):
            return path
    for layer in filter(os.path.isdir, dict.fromkeys((folder(), _SYSTEM_FOLDER, *projects))):
        for path in (os.path.join(layer, "hooks.json"), os.path.join(layer, "config.toml")):
            # Such a hook decides by the command's text, and is shown the rewritten one.
            if "permissionrequest" in read_file(path).lower().replace("_", ""):
                return path
        for path in paths_in(os.path.join(layer, "rules"), ".rules"):
            if _has_a_say(read_file(path), commands):
                return path
    return None


def _has_a_say(source: str, commands: list[list[str]]) -> bool:
    from threescore.agents.codex.rules import could_match, patterns_in

    try:
        patterns = patterns_in(source)
    except ValueError:
        return True
    return any(
        _covers_any_script(pattern) or any(could_match(pattern, argv) for argv in commands)
        for pattern in patterns
    ) or _names_script(patterns, commands)


def _covers_any_script(pattern: Pattern) -> bool:
    """Codex judges a line that it cannot split as `SHELL -lc LINE`."""
    return len(pattern) < 3 and _is_for_shell(pattern)


def _names_script(patterns: list[Pattern], commands: list[list[str]]) -> bool:
    """Whether a rule for one such line could be for this one."""
    scripts = (script for pattern in patterns if _is_for_shell(pattern) for script in pattern[-1])
    return any(os.path.basename(argv[0]) in script for script in scripts for argv in commands)


def _is_for_shell(pattern: Pattern) -> bool:
    return any(os.path.basename(name) in _SHELLS for spellings in pattern[:1] for name in spellings)


def _only_prints_lines(argv: list[str]) -> bool:
    """`nl`, or `sed -n` with line numbers. Any other sed script may write a file or run a command."""
    if argv[:2] != ["sed", "-n"] or len(argv) < 3:
        return argv[0] == "nl"
    ranges = argv[2].replace(" ", "").split(";")
    is_numeric = all(part.endswith("p") and not part[:-1].strip("0123456789,$") for part in ranges)
    return is_numeric and not any(word.startswith("-") for word in argv[3:])


def _recent_commands(cwd: str, transcript: str) -> list[str]:
    from threescore.agents.codex.shown import context_entries
    from threescore.agents.live.shown import recent_outputs
    from threescore.shell.rules import load_rules

    is_on = load_rules(cwd).settings.run_references
    return [shown.command for shown in recent_outputs(transcript, context_entries)] if is_on else []


def _is_excluded(line: str, cwd: str) -> bool:
    from threescore.shell.rules import load_rules

    return load_rules(cwd).excludes(line)


def _is_known_tool(argv: list[str]) -> bool:
    """A tool that we can summarise, and that is on no list of Codex's as dangerous."""
    name, line = os.path.basename(argv[0]), join_words(argv)
    if name == "git":
        return len(argv) > 1 and argv[1] in _GIT_READERS
    parsed = read_line(line)
    is_direct = [step.program for step in parsed.steps] == [name]
    if not parsed.is_understood or not (is_direct or name in _LAUNCHERS or name.startswith("python")):
        return False
    if name in _LISTERS:
        return not any(word.startswith(("-delete", "-exec", "-ok")) for word in argv)
    return family_of(line) in (*CHECK_FAMILIES, "install", "github", "search")


def _turn_permits(transcript: str, commands: list[list[str]]) -> bool:
    """Goes by the turn's approval policy and sandbox, which only the session's log tells."""
    context, wants_approval = _latest_turn(transcript)
    if context is None:
        # With no log the policy is unknown, so keep to commands that the list of safe ones never holds.
        return any(family_of(join_words(argv)) in (*CHECK_FAMILIES, "install") for argv in commands)
    entries = dig(context, "permission_profile", "file_system", "entries")
    can_read_us = entries is None or (
        any(dig(entry, "path", "value", "kind") == "root" for entry in entries)
        and all(dig(entry, "access") in ("read", "write") for entry in entries)
    )
    # The user should be asked about the model's own command, and be offered a rule for that.
    return dig(context, "approval_policy") in _PLAIN_POLICIES and can_read_us and not wants_approval


def _latest_turn(transcript: str) -> tuple[object, bool]:
    """The turn's settings, and whether a call that is still open asks to leave the sandbox."""
    if not os.path.isfile(transcript) or not os.path.getsize(transcript):
        return None, False
    import mmap

    with open(transcript, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as log:
        found = log.rfind(b'"type":"turn_context"')
        if found < 0:
            return None, False
        log.seek(log.rfind(b"\n", 0, found) + 1)
        context = dig(quick_json.loads(log.readline().decode()), "payload")
        open_calls = max(log.tell(), log.rfind(b'_call_output"', found))
        return context, log.find(b"sandbox_permissions", open_calls) >= 0
