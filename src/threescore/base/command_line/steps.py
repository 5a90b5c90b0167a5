"""The program that a command runs, behind its wrappers. A hint only: nothing is run from it."""

_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash")
_UV_OPTIONS = (
    "-p -w --python --with --with-editable --with-requirements --from --project --directory --package "
    "--extra --group --only-group --no-group --env-file --index"
)
# Each wrapper, with those of its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("nohup", "setsid", "command", "builtin", "busybox", "cross-env", "unbuffer"), ""),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "rye run", "threescore run"), ""),
    **dict.fromkeys(("bundle exec", "asdf exec", "mise exec", "mise x", "yarn exec", "pnpm exec"), ""),
    **dict.fromkeys(("npx", "bunx", "pnpx", "bun x", "pnpm dlx", "yarn dlx"), "-p --package"),
    **dict.fromkeys(("uv run", "uvx"), _UV_OPTIONS),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), "-n -p --name --prefix --cwd"),
    **dict.fromkeys(("timeout", "gtimeout"), "-s -k --signal --kill-after"),
    **dict.fromkeys(("sudo", "doas"), "-u -g -p -C -D --user --group --chdir"),
    "coverage run": "--source --include --omit --rcfile --data-file",
    "env": "-u -C --unset --chdir",
    "exec": "-a",
    "ionice": "-c -n",
    "nice": "-n --adjustment",
    "npm exec": "-w --workspace --package",
    "pipx run": "--spec --python",
    "stdbuf": "-i -o -e",
    "time": "-f -o --format --output",
    "xargs": "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
    "xvfb-run": "-n -s --server-num --server-args",
}
_GIT_OPTIONS = "-c -C --git-dir --work-tree --namespace --config-env --attr-source"
_SHELL_OPTIONS = ("o", "O", "--rcfile", "--init-file")


class LineStep:
    """One program of a line. It has no name where a command only assigns or redirects."""

    def __init__(self, program: str, arguments: list[str], wrappers: tuple[str, ...] = ()) -> None:
        self.program = program
        self.arguments = arguments  # git's begin at its subcommand
        self.wrappers = wrappers  # as in ("timeout", "uv run")
        self.piped = False  # it reads what the step before prints
        self.captured = False  # it is inside a substitution
        self.reader: LineStep | None = None  # the step that it is piped into
        self.source = ""  # the file after `<`
        self.target = ""  # the file after `>`

    @property
    def operands(self) -> list[str]:
        return [word for word in self.arguments if not word.startswith("-")]


def step_of(words: list[str]) -> LineStep:
    *wrappers, (program, at) = programs_in(words)
    arguments = words[at + 1 :]
    if program == "git" and "--help" not in arguments[:1]:
        arguments = arguments[past_options(arguments, 0, _GIT_OPTIONS) :] or arguments
    return LineStep(program, arguments, tuple(name for name, _ in wrappers))


def programs_in(words: list[str]) -> list[tuple[str, int]]:
    """A command's wrappers and then its program, each with its place among the words."""
    programs: list[tuple[str, int]] = []
    at = 0
    while True:
        while at < len(words) and _is_assignment(words[at]):
            at += 1
        name = words[at].rpartition("/")[2].removesuffix(".exe") if at < len(words) else ""
        name = name.partition("@")[0] or name
        wrapper, inner = _wrapper(name, words, at + 1)
        if inner >= len(words):
            return [*programs, (name, at)]
        programs.append((wrapper, at))
        at = inner


def is_launcher(wrapper: str) -> bool:
    """Whether it finds its program in a project or a registry, as `uv run` does, and not on the PATH."""
    return wrapper in ("npx", "bunx", "pnpx", "uvx") or (" " in wrapper and wrapper != "threescore run")


def script_of(step: LineStep) -> str | None:
    """The line that `bash -c` or `eval` runs. It is empty for a shell that reads its input, as in `| sh`."""
    if step.program == "eval":
        return " ".join(step.arguments)
    if step.program not in _SHELLS:
        return None
    letters = ""
    words = iter(step.arguments)
    for word in words:
        if not word.startswith(("-", "+")):
            return word if "c" in letters else "" if "s" in letters else None
        is_long = word.startswith("--")
        letters += "" if is_long else word
        if (word if is_long else word[-1]) in _SHELL_OPTIONS:
            next(words, "")
    return ""


def past_options(words: list[str], at: int, with_values: str) -> int:
    """Where the next operand is. `with_values` lists the options that take a value."""
    valued = with_values.split()
    while at < len(words) and words[at].startswith("-"):
        word = words[at]
        # In `-Eu`, the value is the next word only if the first letter that takes one is the last.
        letters = (place for place, letter in enumerate(word, 1) if f"-{letter}" in valued)
        takes_next = word in valued if word.startswith("--") else next(letters, 0) == len(word)
        at += 2 if takes_next else 1
    return at


def _wrapper(program: str, words: list[str], at: int) -> tuple[str, int]:
    """Its name, and where the command that it starts is: past the last word if `program` starts none."""
    following = words[at] if at < len(words) else ""
    if (name := f"{program} {following}") in _WRAPPERS:
        return name, past_options(words, at + 1, _WRAPPERS[name])
    if program in _WRAPPERS and name not in ("command -v", "command -V"):
        return program, past_options(words, at, _WRAPPERS[program]) + program.endswith("timeout")
    module = past_options(words, at, "-W -X -c") if program.startswith("python") else at
    return f"{program} -m", module if words[module - 1 : module] == ["-m"] else len(words)


def _is_assignment(word: str) -> bool:
    name, sign, _ = word.partition("=")
    return bool(sign) and name.removesuffix("+").partition("[")[0].isidentifier()
