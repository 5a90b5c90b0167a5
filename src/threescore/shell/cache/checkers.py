"""The commands that may be replayed: checkers that only read files and print what they find.

Behind `npm run lint` or `make check` the real flags are hidden, so those always run.
"""

import os

from threescore.base.files import find_program
from threescore.base.folders import lineage

# checker: the arguments, one of which makes it read-only. Empty where it is read-only by default.
_CHECKERS = {
    **dict.fromkeys(("mypy", "pyright", "basedpyright", "flake8", "pylint", "pyflakes", "pycodestyle"), ""),
    **dict.fromkeys(("eslint", "stylelint", "oxlint", "shellcheck", "yamllint"), ""),
    **dict.fromkeys(("tsc", "vue-tsc", "tsgo"), "--noEmit"),
    "ruff": "check --check --diff",
    "prettier": "--check -c --list-different -l",
    "black": "--check --diff",
    "isort": "--check --check-only -c --diff",
}
# An option that starts with one of these writes, reads stdin, waits, or looks beyond the files.
_UNSAFE_OPTIONS = (
    *("--fix", "--unsafe-fix", "--write", "--add-noqa", "--suppress", "--prune", "--init", "--install"),
    *("--output-file", "--output=", "--junit", "--create", "--generate", "--build", "--watch", "--stdin"),
    *("--from-stdin", "--noEmit=", "--statistics-file", "--inspect", "--tee", "--writebaseline"),
)
_UNSAFE_ARGUMENTS = frozenset(("-", "-w", "-o", "-b", "--output", "false", "/dev/stdin"))


def checker_programs(argv: list[str], cwd: str) -> list[str] | None:
    """The files of the programs that would run, if this is a checker that can be replayed."""
    programs = [find_program(argv[0])]
    name, arguments = os.path.basename(argv[0]), argv[1:]
    if name.startswith("python") and len(arguments) > 1 and arguments[0] == "-m":
        name, arguments = arguments[1], arguments[2:]
    elif name == "npx" and arguments:
        # Without a local copy, npx fetches whichever version is the latest.
        name, arguments = arguments[0], arguments[1:]
        local = (os.path.join(folder, "node_modules", ".bin", name) for folder in lineage(cwd))
        programs.append(next(filter(os.path.exists, local), None))
    if name not in _CHECKERS or None in programs or any(map(_is_unsafe, arguments)):
        return None
    if _CHECKERS[name] and set(_CHECKERS[name].split()).isdisjoint(arguments):
        return None
    return [program for program in programs if program]


def _is_unsafe(argument: str) -> bool:
    option = argument.partition("=")[0]
    return (
        argument in _UNSAFE_ARGUMENTS
        or argument.startswith((*_UNSAFE_OPTIONS, "/dev/", "/proc/"))
        or (option.startswith("--") and option.endswith("-report"))
    )
