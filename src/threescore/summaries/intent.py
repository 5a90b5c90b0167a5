"""What a command line says about how much of its output is wanted."""

from threescore.summaries.commands import LineStep

_FILE_PRINTERS = (
    *("cat", "bat", "batcat", "head", "tail", "less", "more", "nl", "sed", "awk", "tac", "zcat"),
    *("cut", "sort", "jq", "yq", "xxd", "od", "hexdump", "pygmentize"),
)
_DOCUMENT_PRINTERS = ("diff", "colordiff", "difft", "delta", "comm", "man", "pydoc", "base64")
_GIT_PRINTERS = ("show", "blame", "annotate", "cat-file", "diff", "range-diff", "format-patch")
_GIT_LISTINGS = ("--name-only", "--name-status", "--stat")
_LOG_ENDINGS = (".log", ".out", ".output", ".err", ".log.gz", "_log", "syslog")
_PLAIN_ENDINGS = ("", "txt", "jsonl", "ndjson")


def prints_log(step: LineStep) -> bool:
    files = _files(step)
    return step.program in _FILE_PRINTERS and bool(files) and all(map(_is_log, files))


def wants_every_line(steps: list[LineStep], *, looks_like_log: bool) -> bool:
    """Whether a source file, a diff or a manual is printed. A file that the line itself wrote is none."""
    written = {step.target for step in steps if step.program not in (*_FILE_PRINTERS, "echo", "printf")}
    written.update(name for step in steps if step.program == "tee" for name in step.operands)
    for step in steps:
        if step.target:
            continue
        if _prints_document(step):
            return True
        if _prints_files(step):
            files = _files(step)
            logs = [f for f in files if _is_log(f) or f in written or (looks_like_log and _is_plain(f))]
            if not files or logs != files:
                return True
    return False


def picks_lines(steps: list[LineStep]) -> bool:
    """Whether the lines were chosen already, as in `pytest -v | grep PASSED`."""
    return any(
        step.piped and step.program in ("grep", "egrep", "rg") and not _has_flag(step, "v") for step in steps
    )


def _prints_document(step: LineStep) -> bool:
    if step.program in _DOCUMENT_PRINTERS or "--help" in step.arguments:
        return True
    if step.program == "git" and not any(word in _GIT_LISTINGS for word in step.arguments):
        has_patches = "log" in step.operands[:2] and bool({"-p", "--patch"} & set(step.arguments))
        return has_patches or any(word in _GIT_PRINTERS for word in step.operands[:2])
    if step.program == "gh" and step.operands[:2] == ["pr", "diff"]:
        return True
    if step.program in ("find", "fd", "docker", "podman", "kubectl", "ssh"):
        words = " ".join(step.arguments).split()
        return any(word in _FILE_PRINTERS for word in words) and not any(map(_is_log, words))
    return step.program in ("curl", "wget", "gh") and any(map(_names_remote_file, step.arguments))


def _names_remote_file(word: str) -> bool:
    return any(part in word for part in ("/raw/", "//raw.", ".raw", "/contents/"))


def _prints_files(step: LineStep) -> bool:
    edits = step.program == "sed" and _has_flag(step, "i")
    return step.program in _FILE_PRINTERS and not step.piped and not edits


def _files(step: LineStep) -> list[str]:
    operands = [word for word in step.operands if not word.lstrip("+").isdigit() and word != "<"]
    return operands[1:] if step.program in ("sed", "awk", "jq", "yq") else operands


def _has_flag(step: LineStep, letter: str) -> bool:
    return any(word[0] == "-" and word[:2] != "--" and letter in word for word in step.arguments)


def _is_log(path: str) -> bool:
    return path.rstrip("0123456789").removesuffix(".").endswith(_LOG_ENDINGS) or "/var/log/" in path


def _is_plain(path: str) -> bool:
    return path.rpartition("/")[2].partition(".")[2] in _PLAIN_ENDINGS
