"""What a command line says about how much of its output is wanted."""

from threescore.base.command_line import LineStep, read_line
from threescore.base.command_line.printing import PRINTERS, edits_in_place, files_read_by, printing_steps
from threescore.summaries.families import is_log_file

_DOCUMENT_PRINTERS = ("diff", "colordiff", "difft", "delta", "comm", "man", "pydoc", "base64", "json.tool")
_GIT_PRINTERS = ("show", "blame", "annotate", "cat-file", "diff", "range-diff", "format-patch")
_GIT_LISTINGS = ("--name-only", "--name-status", "--stat")
# These print a file when they are given one of these letters as an option.
_PRINTING_FLAGS = {
    "tar": "O",
    "unzip": "pc",
    "perl": "np",
    "ruby": "np",
    "gzip": "c",
    "gunzip": "c",
    "xz": "c",
}
# These run a command that is somewhere among their arguments.
_RUNNERS = ("find", "fd", "parallel", "docker", "podman", "kubectl", "ssh", "su", "flock", "chroot", "fish")
_SEARCHES = ("grep", "egrep", "fgrep", "rg", "ag", "ack")
_ASIDES = ("", "cd", "echo", "sleep")
_GH_BODY_OPTIONS = ("-f", "-F", "--field", "--raw-field", "--input")  # Any of them makes the method POST.
_PLAIN_ENDINGS = ("", "txt", "jsonl", "ndjson")


def wants_every_line(steps: list[LineStep], *, looks_like_log: bool) -> bool:
    """Whether a source file, a diff or a manual is printed. Output that the line saved in a file is none."""
    saved = {step.target for step in steps if step.program not in (*PRINTERS, "echo", "printf")}
    saved.update(name for step in steps if step.program == "tee" for name in step.operands)
    saved -= {step.target for step in steps if _prints_files(step) or _prints_document(step)}
    for step in printing_steps(steps):
        if _prints_document(step):
            return True
        if _prints_files(step):
            files = files_read_by(step)
            logs = [f for f in files if is_log_file(f) or f in saved or (looks_like_log and _is_plain(f))]
            if not files or logs != files:
                return True
    return False


def may_print_saved_output(steps: list[LineStep]) -> bool:
    """Whether a printed file could hold what some tool once said, going by its name."""
    return any(is_log_file(name) or _is_plain(name) for step in steps for name in files_read_by(step))


def searches_in(steps: list[LineStep]) -> list[LineStep]:
    return [step for step in steps if _is_search(step)]


def picks_lines(steps: list[LineStep]) -> bool:
    """Whether the lines were chosen already, as in `pytest -v | grep PASSED`."""
    return any(
        step.piped and step.program in ("grep", "egrep", "rg") and not _has_flag(step, "v") for step in steps
    )


def only_sends(steps: list[LineStep]) -> bool:
    """Whether the line only writes to GitHub, so that what it prints is a receipt and was not asked for."""
    sources = [step for step in steps if not (step.piped or step.captured or step.program in _ASIDES)]
    return bool(sources) and all(map(_writes_to_github, sources))


def _is_search(step: LineStep) -> bool:
    is_git_grep = step.program == "git" and step.operands[:1] == ["grep"]
    asks_for_parts = {"-o", "--only-matching"} & set(step.arguments)
    return (step.program in _SEARCHES or is_git_grep) and not step.piped and not asks_for_parts


def _writes_to_github(step: LineStep) -> bool:
    if (
        step.program != "gh"
        or step.operands[:1] != ["api"]
        or any(w.endswith("graphql") for w in step.operands)
    ):
        return False
    for word, following in zip(step.arguments, [*step.arguments[1:], ""], strict=True):
        if word.startswith(("-X", "--method")):
            method = word.removeprefix("-X").removeprefix("--method").removeprefix("=") or following
            return method.upper() in ("POST", "PATCH", "PUT")
    return any(word.startswith(_GH_BODY_OPTIONS) for word in step.arguments)


def _prints_document(step: LineStep) -> bool:
    if step.program in _DOCUMENT_PRINTERS or "--help" in step.arguments:
        return True
    if step.program == "git" and not any(word in _GIT_LISTINGS for word in step.arguments):
        has_patches = "log" in step.operands[:2] and bool({"-p", "-u", "--patch"} & set(step.arguments))
        return has_patches or any(word in _GIT_PRINTERS for word in step.operands[:2])
    if step.program == "gh" and step.operands[:2] == ["pr", "diff"]:
        return True
    if step.program in _RUNNERS:
        words = [word for argument in step.arguments for word in read_line(argument).words]
        return any(word in PRINTERS for word in words) and not any(map(is_log_file, words))
    if any(_has_flag(step, letter) for letter in _PRINTING_FLAGS.get(step.program, "")):
        return not any(map(is_log_file, step.arguments)) and not step.piped and not _has_flag(step, "i")
    return step.program in ("curl", "wget", "gh") and any(map(_names_remote_file, step.arguments))


def _names_remote_file(word: str) -> bool:
    return any(part in word for part in ("/raw/", "//raw.", ".raw", "/contents/"))


def _prints_files(step: LineStep) -> bool:
    is_printer = step.program in PRINTERS and not step.piped and not edits_in_place(step)
    return is_printer or bool(files_read_by(step))


def _has_flag(step: LineStep, letter: str) -> bool:
    return any(word[:1] == "-" and word[:2] != "--" and letter in word for word in step.arguments)


def _is_plain(path: str) -> bool:
    return path.rpartition("/")[2].partition(".")[2] in _PLAIN_ENDINGS
