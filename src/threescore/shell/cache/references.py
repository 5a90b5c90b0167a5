"""Paths outside the project that its files point to: `extends = "../base.toml"`, `import "../../shared"`."""

import os

from threescore.shell.cache.inputs import fixed_part, read_start, with_packages
from threescore.shell.cache.snapshot import NotCacheable
from threescore.shell.storage.places import is_within

MAX_REFERENCES = 200
_SOURCE_ENDINGS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".sh")
_SETTINGS_ENDINGS = (".toml", ".ini", ".cfg", "rc", ".flake8", "rc.json", "rc.yml", "rc.yaml")
_DELIMITERS = str.maketrans(dict.fromkeys("\"'`,=:;()[]<>\0", " "))
_SETTINGS_FOLDER = "$MYPY_CONFIG_FILE_DIR"


def references_in(files: list[str], root: str, cwd: str) -> list[str]:
    found: dict[str, None] = {}
    for path in files:
        name = os.path.basename(path)
        if name == "pyvenv.cfg":  # It names the base Python, whose packages the environment does not see.
            continue
        is_settings = name.endswith(_SETTINGS_ENDINGS) or ("config" in name and ".json" in name)
        is_settings = is_settings or (name.endswith(".json") and "base" in name)
        if is_settings or name.endswith(_SOURCE_ENDINGS):
            for target in _targets(path, cwd, is_settings):
                # Tests and comments are full of `../..`; only settings can mean the whole of a parent.
                if not is_within(target, root) and (is_settings or not is_within(root, target)):
                    found.update(dict.fromkeys(_resolved(target, is_settings)))
        if len(found) > MAX_REFERENCES:
            raise NotCacheable
    return list(dict.fromkeys(with_packages(list(found))))


def _targets(path: str, cwd: str, is_settings: bool) -> list[str]:
    text = read_start(path)
    if not is_settings and "../" not in text:
        return []
    folder = os.path.dirname(path)
    targets = []
    for line in text.splitlines():
        if (is_settings or "../" in line) and not line.lstrip().startswith(("#", "//", ";")):
            for word in line.replace(_SETTINGS_FOLDER, ".").translate(_DELIMITERS).split():
                if word == ".." or word.startswith(("../", "./../")):
                    # Some tools resolve a setting from its file, and some from where they were started.
                    starts = (folder, cwd) if is_settings and is_within(cwd, folder) else (folder,)
                    targets += [os.path.join(start, fixed_part(word)) for start in starts]
                elif is_settings and _is_absolute(word):
                    targets.append(os.path.expanduser(fixed_part(word)))
    return [os.path.normpath(target) for target in targets]


def _is_absolute(word: str) -> bool:
    """Not a URL, and not a pattern such as `/build` that is anchored to the project."""
    return word.startswith("~/") or (word.startswith("/") and "/" in word.strip("/") and word[1] != "/")


def _resolved(target: str, is_settings: bool) -> list[str]:
    """An import may leave out the ending of its file."""
    if target == os.sep or target.startswith(("/dev", "/proc", "/sys")):
        return []
    folder, name = os.path.split(target)
    if is_settings or os.path.isdir(target) or not os.path.isdir(folder):
        return [target, target + ".json"]
    stem = name.partition(".")[0]
    files = [os.path.join(folder, other) for other in os.listdir(folder) if other.partition(".")[0] == stem]
    return files or [target + ending for ending in ("", ".d.ts", *_SOURCE_ENDINGS)]
