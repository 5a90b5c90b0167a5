"""Which programs a command line runs, behind its wrappers. A hint only: nothing is run from it."""

_LONGEST_LINE = 20_000
_DEEPEST_SHELL = 3
_SHELLS = ("sh", "bash", "zsh", "dash")
_KEYWORDS = ("do", "then", "else", "if", "elif", "while", "until", "!", "{", "}", "done", "fi")
_WRAPPERS = (
    *("sudo", "env", "time", "nice", "nohup", "timeout", "command", "exec", "stdbuf", "xargs"),
    *("npx", "bunx", "pnpx", "uvx", "cross-env", "xvfb-run"),
)
_TWO_WORD_WRAPPERS = {
    "run": ("uv", "poetry", "pipenv", "pdm", "pipx", "rye", "conda", "micromamba", "coverage", "threescore"),
    "exec": ("npm", "pnpm", "yarn", "bundle", "mise", "asdf"),
    "dlx": ("pnpm", "yarn"),
    "x": ("bun", "mise"),
}
_OPTIONS_WITH_VALUES = (
    *("-u", "-n", "-p", "-s", "-k", "-I", "--with", "--python", "--project", "--directory"),
    *("--package", "--from", "--extra", "--group"),
)


class LineStep:
    """One program of a command line. `piped`: it reads the step before. `target`: where its output goes."""

    __slots__ = ("arguments", "piped", "program", "target")

    def __init__(self, program: str, arguments: list[str], piped: bool, target: str) -> None:
        self.program = program
        self.arguments = arguments
        self.piped = piped
        self.target = target

    @property
    def operands(self) -> list[str]:
        return [word for word in self.arguments if not word.startswith("-")]


def steps_of(command: str, depth: int = 0) -> list[LineStep]:
    steps = []
    for written, piped in _simple_commands(_without_here_documents(command)[:_LONGEST_LINE]):
        words, target = _without_redirections(written)
        words = _unwrapped(words)
        if not words:
            continue
        program = _program(words[0])
        if program in _SHELLS and len(words) > 2 and words[1].endswith("c") and depth < _DEEPEST_SHELL:
            steps += steps_of(words[2], depth + 1)
        else:
            steps.append(LineStep(program, words[1:], piped and "xargs" not in written, target))
    return steps


def _without_here_documents(command: str) -> str:
    lines = []
    end = ""
    for line in command.split("\n"):
        if end:
            end = "" if line.strip() == end else end
            continue
        lines.append(line)
        word = line.partition("<<")[2].lstrip("- ").partition(" ")[0].strip("'\"")
        end = word if word.isidentifier() else ""
    return "\n".join(lines)


def _without_redirections(written: list[str]) -> tuple[list[str], str]:
    words = []
    target = ""
    remaining = iter(written)
    for word in remaining:
        if not word.startswith((">", "1>", "2>")):
            words.append(word)
            continue
        path = word.rpartition(">")[2] or next(remaining, "")
        if word[0] != "2" and not path.isdigit():
            target = path
    return words, target


def _program(word: str) -> str:
    return word.rpartition("/")[2].partition("@")[0].removesuffix(".exe")


def _simple_commands(line: str) -> list[tuple[list[str], bool]]:
    commands: list[tuple[list[str], bool]] = [([], False)]
    for word, is_operator in _words(line.replace("\\\n", " ").replace(">&", ">").replace("&>", ">")):
        if not is_operator:
            commands[-1][0].append(word)
        elif commands[-1][0]:
            commands.append(([], word == "|"))
        elif word == "|":  # The second bar of `||`, or a pipe out of brackets.
            commands[-1] = ([], not commands[-1][1])
    return commands


def _words(line: str) -> list[tuple[str, bool]]:
    words = []
    word = quote = ""
    escaped = False
    for character in line + "\n":
        if escaped:
            word += character
            escaped = False
        elif character == "\\" and quote != "'":
            escaped = True
        elif character == quote:
            quote = ""
        elif quote or character not in " \t\n;&|()'\"":
            word += character
        elif character in "'\"":
            quote = character
        else:
            words += [(word, False)] if word else []
            words += [(character, True)] if character not in " \t" else []
            word = ""
    return words


def _unwrapped(words: list[str]) -> list[str]:
    at = 0
    while at < len(words):
        program = _program(words[at])
        following = words[at + 1] if at + 1 < len(words) else ""
        if program in _KEYWORDS or ("=" in words[at] and words[at].partition("=")[0].isidentifier()):
            at += 1
        elif program in _WRAPPERS:
            at = _past_options(words, at + 1)
        elif program in _TWO_WORD_WRAPPERS.get(following, ()):
            at = _past_options(words, at + 2)
        elif program.startswith("python") and following == "-m":
            at += 2
        else:
            break
    return words[at:]


def _past_options(words: list[str], at: int) -> int:
    while at < len(words) and (words[at].startswith("-") or words[at][0].isdigit()):
        at += 2 if words[at] in _OPTIONS_WITH_VALUES else 1
    return at
