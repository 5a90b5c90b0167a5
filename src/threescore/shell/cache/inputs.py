"""Everything that a checker may read: the project, the tool, installed packages and outer settings."""

import os

from threescore.base.checkouts import git_folder, project_root
from threescore.base.files import find_program
from threescore.base.folders import lineage
from threescore.shell.cache.snapshot import NotCacheable
from threescore.shell.storage.places import is_within

# A file or folder above the project, or in a settings folder, counts if its name has one of these.
_SETTINGS_WORDS = (
    *("mypy", "pyright", "ruff", "flake8", "pylint", "pycodestyle", "pep8", "black", "isort", "yamllint"),
    *("eslint", "prettier", "stylelint", "oxlint", "shellcheck", "tsconfig", "jsconfig", "browserslist"),
    *("pyproject.toml", "setup.cfg", "tox.ini", "package.json", "package.yaml", "editorconfig", "babel"),
    *("ignore", "gitconfig", "npmrc", "python-version", "node-version", "nvmrc", "tool-versions"),
    *("node_modules", "__init__.py", ".pnp."),
)
# Without one of these or a leading dot, it is more likely a saved log or report, such as `mypy.out`.
_SETTINGS_ENDINGS = (
    *(".toml", ".ini", ".cfg", ".conf", ".json", ".jsonc", ".json5", ".yaml", ".yml", "rc"),
    *(".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", *_SETTINGS_WORDS),
)
_PROJECT_FILES = ("tsconfig.json", "pyrightconfig.json", "pyproject.toml", "package.json", "__init__.py")
_SEARCH_VARIABLES = ("PYTHONPATH", "MYPYPATH", "NODE_PATH")
_TOOL_VARIABLES = ("MYPY", "RUFF", "PYRIGHT", "PYLINT", "ESLINT", "PRETTIER", "YAMLLINT", "BLACK", "TS_")
_GIT_SETTINGS = ("HEAD", "config", "info")
_GIT_STATE = ("index", "refs", "packed-refs")
_SHELLS = ("sh", "bash", "zsh", "dash")
_LAUNCHERS = frozenset(("docker", "podman", "ssh", "uv", "uvx", "pipx", "npx", "poetry", "nix-shell"))
_SHIM_FOLDERS = ("shims", ".volta")


def inputs_of(argv: list[str], programs: list[str], cwd: str, *, reads_git: bool) -> list[str]:
    """Paths that need not exist: that one is missing is part of the state."""
    repository, root = project_root(cwd), widest_project(cwd)
    if root == os.sep:
        raise NotCacheable
    git_files = _GIT_SETTINGS + _GIT_STATE if reads_git else _GIT_SETTINGS
    named = _named_paths(argv[1:])
    paths = [
        root,
        *(os.path.join(git_folder(repository), name) for name in git_files),
        *(path for program in programs for path in _installation(program)),
        *_active_environments(),
        *named,
        *_outer_settings([root, *(path for path in named if not is_within(path, root))]),
    ]
    return list(dict.fromkeys(map(os.path.abspath, paths)))


def widest_project(cwd: str) -> str:
    """A checker that finds its settings in a parent folder may check all that is below that folder."""
    root = project_root(cwd)
    not_projects = {*lineage(os.path.realpath(os.path.expanduser("~"))), "/tmp"}
    for folder in lineage(root):
        if folder not in not_projects and any(os.path.exists(f"{folder}/{name}") for name in _PROJECT_FILES):
            root = folder
    return root


def _named_paths(arguments: list[str]) -> list[str]:
    """What the arguments and the tools' own variables point to."""
    words = [part for argument in arguments for part in argument.lstrip("@").replace("=", ",").split(",")]
    for name, value in os.environ.items():
        if name in _SEARCH_VARIABLES or (name.startswith(_TOOL_VARIABLES) and "CACHE" not in name):
            words += value.split(os.pathsep)
    return with_packages([os.path.abspath(os.path.expanduser(fixed_part(word))) for word in words if word])


def with_packages(paths: list[str]) -> list[str]:
    """Naming a Python means its packages too."""
    pythons = [path for path in paths if os.path.basename(path).startswith("python") and os.path.isfile(path)]
    return paths + [path for python in pythons for path in _python_packages(python)]


def fixed_part(pattern: str) -> str:
    """The folder in which a glob starts."""
    for sign in "*?{[":
        if sign in pattern:
            pattern = os.path.dirname(pattern.partition(sign)[0]) or "."
    return pattern


def _outer_settings(starts: list[str]) -> list[str]:
    home = os.path.expanduser("~")
    config = os.environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config")
    above = [folder for start in starts for folder in lineage(start)[1:]]
    found = [os.path.join(config, "git")]
    for folder in dict.fromkeys((*above, home, config, os.path.join(home, ".config"))):
        for name in _names_in(folder):
            path = os.path.join(folder, name)
            if _names_settings(name):
                is_other_project = os.path.isdir(path) and folder != config and name != "node_modules"
                found += [] if is_other_project else [path]
    return found


def _names_settings(name: str) -> bool:
    has_form = name.startswith(".") or name.endswith(_SETTINGS_ENDINGS)
    return has_form and "cache" not in name and any(word in name for word in _SETTINGS_WORDS)


def _installation(program: str, is_wrapped: bool = False) -> list[str]:
    """The program, and the interpreter and packages that it is made of."""
    real = os.path.realpath(program)
    name = os.path.basename(program)
    if name.startswith("python"):
        return _python_packages(program)
    if any(folder in program.split(os.sep) for folder in _SHIM_FOLDERS):
        raise NotCacheable  # A version manager picks the real program anew each time.
    paths = [program]
    if "/node_modules/" in real and name != "npx":
        paths.append(real.partition("/node_modules/")[0] + "/node_modules")
    if interpreter := _interpreter(real):
        is_python = os.path.basename(interpreter).startswith("python")
        paths += _python_packages(interpreter) if is_python else [interpreter]
        if os.path.basename(interpreter) in _SHELLS and not is_wrapped:
            paths += [path for inner in _wrapped_programs(real) for path in _installation(inner, True)]
    if "pyright" in name and (python := find_program("python3") or find_program("python")):
        paths += _python_packages(python)
    return paths


def _wrapped_programs(script: str) -> list[str]:
    """What a shell script that stands in for a tool hands over to."""
    words = [word.strip("'\"") for word in read_start(script, 20_000).split()[1:]]
    if not _LAUNCHERS.isdisjoint(words):
        raise NotCacheable
    handed = [word for at, word in enumerate(words) if words[at - 1] == "exec" or word[:1] == "/"]
    return [program for word in handed if word and (program := find_program(word))]


def _interpreter(script: str) -> str | None:
    with open(script, "rb") as file:
        start = os.fsdecode(file.read(1024))
    if not start.startswith("#!"):
        return None
    first, _, second = start[2:].partition("\n")
    # pip starts Python from the second line when its path is too long for the first.
    words = second.split()[1:2] if second.startswith("'''exec'") else first.split()
    names = [word.strip("'\"") for word in words if not word.startswith("-") and not word.endswith("/env")]
    interpreter = find_program(names[0]) if names else None
    if interpreter is None:
        raise NotCacheable
    return interpreter


def _active_environments() -> list[str]:
    prefixes = [os.environ.get(name) for name in ("VIRTUAL_ENV", "CONDA_PREFIX")]
    return [path for prefix in prefixes if prefix for path in _site_packages(prefix)]


def _python_packages(python: str) -> list[str]:
    prefix = os.path.dirname(os.path.dirname(os.path.abspath(python)))
    settings = os.path.join(prefix, "pyvenv.cfg")
    prefixes = [prefix]
    if "include-system-site-packages = false" not in read_start(settings):
        base = os.path.dirname(os.path.dirname(os.path.realpath(python)))
        user = os.environ.get("PYTHONUSERBASE") or os.path.expanduser("~/.local")
        prefixes += [base, os.path.join(base, "local"), user]
        prefixes += _folders_in(os.path.expanduser("~/Library/Python"))
    paths = [python, settings]
    if os.path.basename(os.path.dirname(python)) == "shims":
        prefixes += _pyenv_choices(prefix)
    return paths + [path for each in prefixes for path in _site_packages(each)]


def _pyenv_choices(root: str) -> list[str]:
    """Every Python that something asks pyenv for. `3.11` stands for any 3.11.x."""
    files = [os.path.join(folder, ".python-version") for folder in lineage(os.getcwd())]
    asked = os.environ.get("PYENV_VERSION", "").replace(":", " ").split()
    asked += [name for path in (*files, os.path.join(root, "version")) for name in read_start(path).split()]
    choices = [path for name in asked for path in _folders_in(os.path.join(root, "versions"), name)]
    if not choices or "system" in asked:
        raise NotCacheable  # It is another manager's shim, or leads to a Python that we cannot name.
    return choices


def _site_packages(prefix: str) -> list[str]:
    """The package folders of a Python, and the projects that are installed in them as editable."""
    paths = []
    for library in _folders_in(os.path.join(prefix, "lib"), "python"):
        for name in ("site-packages", "dist-packages"):
            folder = os.path.join(library, name)
            paths += [folder, *_editable_projects(folder)]
    return paths


def _editable_projects(folder: str) -> list[str]:
    paths = []
    for name in _names_in(folder):
        if name.endswith((".pth", ".egg-link")):
            lines = read_start(os.path.join(folder, name)).splitlines()
            paths += [os.path.join(folder, line) for line in lines if line[:1] in ("/", ".")]
        elif name.startswith(("__editable__", "_editable")) and name.endswith(".py"):
            quoted = read_start(os.path.join(folder, name)).replace('"', "'").split("'")
            paths += [text for text in quoted if text.startswith("/") and len(text) > 1 and "\n" not in text]
    return paths


def read_start(path: str, limit: int = 1_000_000) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return os.fsdecode(file.read(limit))


def _folders_in(folder: str, prefix: str = "") -> list[str]:
    return [os.path.join(folder, name) for name in _names_in(folder) if name.startswith(prefix)]


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []
