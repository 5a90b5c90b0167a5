"""What a run of characters that is not a plain word stands for: a file, a symbol, a commit..."""

from typing import NamedTuple

from threescore.scoring.prompt.spelling import compiled
from threescore.scoring.prompt.wordlists import word_set

_LINE = r"(?::\d+(?:[:-]\d+)?|#L?\d+(?:-L?\d+)?|\(\d+|:\[\d+|:L\d+(?:-L?\d+)?)"
_IDENTIFIER = r"[$@#]?[A-Za-z_]\w*(?:(?:\.|::|#)[A-Za-z_]\w*)*"
_TEST_NAME = (
    r"(?:^|[/\\.:])(?:test_|Test[A-Z_]|test[A-Z])|[a-z](?:Tests?|Spec)\b"
    r"|[_.](?:test|spec)\b|\b(?:tests?|spec)/"
)
_HEXADECIMAL = frozenset("0123456789abcdef")
_COMMIT_LENGTHS = (*range(7, 13), 40)
# No path or name is longer; what is, is data.
_LONGEST = 400


class Locator(NamedTuple):
    """`kind` is the token that stands for the run in phrases, such as "<file>"."""

    kind: str
    name: str
    line: str = ""
    test: str = ""


def classify(run: str, *, quoted: bool = False) -> Locator | None:
    """`quoted` says that the run stood alone in backticks, which makes any name a symbol."""
    if len(run) > _LONGEST or "://" in run or run.startswith(("www.", "git@")):
        return Locator("<link>", run)
    if _is_git_ref(run):
        return Locator("<ref>", run)
    if "." in run or "/" in run or "\\" in run or run.partition(":")[0] in word_set("code", "file names"):
        place = _place(run)
        if place or "/" in run:
            return place
    return _symbol(run, quoted)


def has_folder(path: str) -> bool:
    return "/" in path.removeprefix("./").replace("\\", "/")


def is_test(name: str) -> bool:
    """Whether a file or a symbol is named as test frameworks name tests."""
    lowered = name.lower()
    if "test" not in lowered and "spec" not in lowered:
        return False
    return compiled(_TEST_NAME).search(name) is not None


def _is_git_ref(run: str) -> bool:
    if len(run) in _COMMIT_LENGTHS and _HEXADECIMAL.issuperset(run):
        # Digits alone are a number, and letters alone a word ("defaced").
        return not run.isdigit() and not run.isalpha()
    if run.startswith(("HEAD~", "HEAD^", "HEAD@", "stash@")):
        return True
    if ".." in run and "./" not in run:
        ends = [end for end in run.replace("...", "..").split("..") if end]
        return len(ends) == 2 and any(end in ("HEAD", "main", "master") or _is_git_ref(end) for end in ends)
    prefix, _, rest = run.partition("/")
    if not rest or prefix not in word_set("code", "branch prefixes"):
        return False
    return not rest.endswith("/") and not _is_file(rest.partition(":")[0])


def _place(run: str) -> Locator | None:
    path, _, test = run.removeprefix("@").partition("::")
    line = ""
    if (":" in path or "#" in path or "(" in path) and (found := compiled(_LINE).search(path)):
        path, line = path[: found.start()], found[0]
    path = path.rpartition("=")[2]
    if "(" in path and ")" not in path:
        path = path.rpartition("(")[2]
    if _is_address(path):
        return Locator("<link>", run)
    if _is_file(path):
        return Locator("<file>", path, line, test)
    name, _, member = path.replace("#", ":").rpartition(":")
    if member.isidentifier() and _is_file(name):
        return Locator("<file>", name)
    return Locator("<folder>", path) if _is_folder(path, mentioned=run.startswith("@")) else None


def _is_address(path: str) -> bool:
    host = path.partition("/")[0]
    name, _, domain = host.rpartition(".")
    return bool(name) and domain in word_set("code", "domains") and (host.islower() or host.isupper())


def _is_file(path: str) -> bool:
    folder, _, name = path.replace("\\", "/").rpartition("/")
    base, dot, extension = name.rpartition(".")
    names = word_set("code", "file names")
    if name in names or base in names or (folder and name.capitalize() in names):
        return True
    if not dot or not extension[:1].isalpha() or "*" in name or "(" in name:
        return False
    if not base:
        return bool(folder) or extension.endswith(("rc", "ignore", "config", "-version"))
    if name.lower() in word_set("code", "not files") and (not folder or "." in folder):
        return False
    if extension.lower() in word_set("code", "extensions"):
        return bool(folder) or not _reads_as_code(base, extension)
    return bool(folder) and extension.isalnum() and extension.islower() and len(extension) <= 8


def _reads_as_code(base: str, extension: str) -> bool:
    """`console.log` and `res.json` are members, though they end as files do; `a.m` is a time."""
    is_abbreviation = len(extension) == 1 and extension not in "ch" and len(base) == 1
    return (
        is_abbreviation
        or base in word_set("code", "receivers")
        or (extension.istitle() and len(extension) > 3)
    )


def _is_folder(path: str, *, mentioned: bool) -> bool:
    parts = [part for part in path.replace("\\", "/").split("/") if part]
    if (
        not parts
        or not has_folder(path.replace("./", "_/"))
        or not any(map(str.isalpha, parts[-1] + parts[0]))
    ):
        return False
    if path.startswith("/"):
        # Most of these are routes or slash commands.
        return len(parts) > 1 and parts[0] in word_set("code", "root folders")
    marked = path.startswith((".", "~")) or path.endswith(("/", "*")) or path[1:3] == ":\\"
    if marked:
        return len(path) > 2
    folders = word_set("code", "folders")
    return parts[0] in folders or ((mentioned or len(parts) > 2) and not folders.isdisjoint(parts))


def _symbol(run: str, quoted: bool) -> Locator | None:
    name, called, arguments = run.partition("(")
    if not name.isidentifier() and not compiled(_IDENTIFIER).fullmatch(name):
        return None
    if name == "O":  # O(n log n)
        return None
    if called and arguments not in ("s", "s)", "es)", "es"):
        return Locator("<symbol>", name)
    lowered = name.lower()
    if (
        not name.strip("_")
        or lowered in word_set("code", "not symbols")
        or lowered in word_set("code", "not files")
    ):
        return None
    if quoted or "_" in name.strip("_") or "::" in name or name.startswith(("__", "$")):
        return Locator("<symbol>", name)
    if "." in name or "#" in name[1:]:
        parts = name.replace("#", ".").split(".")
        return Locator("<symbol>", name) if min(map(len, parts)) > 1 and len(name) > 5 else None
    return Locator("<symbol>", name) if _has_humps(name) else None


def _has_humps(name: str) -> bool:
    """`parseDate` and `HTTPServer`, but not `URLs`, `iPad` or a late shift key's `THe`."""
    if name[1:].islower() or name.isupper() or len(name) < 5:
        return False
    return (
        compiled(r"[a-z]{2}[A-Z]|[A-Z][a-z][A-Z][a-z]|[A-Z]{3}[a-z]{3}|^I[A-Z][a-z]{3}").search(name)
        is not None
    )
