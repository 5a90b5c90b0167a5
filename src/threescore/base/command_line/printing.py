"""What a line prints: which files, and through which filters."""

import os

from threescore.base.command_line.grammar import read_line
from threescore.base.command_line.steps import LineStep, past_options, script_of, step_of

# Each program that prints the files that it is given, with those of its options that take a value.
PRINTERS = {
    **dict.fromkeys(("cat", "tac", "rev", "zcat", "gzcat", "bzcat", "xzcat", "zstdcat", "less", "more"), ""),
    **dict.fromkeys(("head", "tail", "strings"), "-n -c --lines --bytes"),
    **dict.fromkeys(("bat", "batcat", "pygmentize"), "-l -r -f --language --line-range --style"),
    **dict.fromkeys(("xxd", "od", "hexdump"), "-l -s -c -g -n -N -A -t -j"),
    **dict.fromkeys(("cut", "paste"), "-d -f -c -b"),
    **dict.fromkeys(("fold", "fmt", "expand", "pr", "column"), "-w -s -c"),
    **dict.fromkeys(("sed", "gsed", "jq", "yq", "tr"), ""),
    **dict.fromkeys(("awk", "gawk"), "-F -v"),
    **dict.fromkeys(("sort", "uniq"), "-k -t -o"),
    "nl": "-b -n -s -v -w",
}
_SCRIPTED = ("sed", "gsed", "awk", "gawk", "jq", "yq")
_FILTERS = (*PRINTERS, "grep", "egrep", "rg", "tee")
_SLICERS = ("head", "tail", "grep", "egrep", "rg", "sed", "awk", "cut", "wc", "sort", "uniq", "cat", "jq")


def printed_files(steps: list[LineStep]) -> list[str]:
    """The files whose text reaches the output: `cd src && nl a.py | sed -n 1,9p` gives `src/a.py`.

    Globs, variables and `~` stay as they are written.
    """
    shown: set[LineStep] = set()
    for step in reversed(steps):
        reader = step.reader
        if not step.target and (reader is None or (reader in shown and reader.program in _FILTERS)):
            shown.add(step)
    folder, paths = "", []
    for step in printing_steps(steps):
        if step.program == "cd":
            folder = os.path.join(folder, *step.operands[:1])[:4096]
        elif step in shown:
            paths += [name if name[0] in "~$" else os.path.join(folder, name) for name in files_read_by(step)]
    return list(dict.fromkeys(map(os.path.normpath, paths)))


def unsliced(text: str) -> str:
    """The line without the filters at its end: `pytest 2>&1 | tail -5` gives `pytest`."""
    # The status line asks this of every command in a session, so most are not parsed.
    if any(clue in text for clue in ("|", "sh", "eval")):
        text = _before_filters(text)
    return text.strip().removesuffix("2>&1").rstrip()


def _before_filters(text: str) -> str:
    line = read_line(text)
    if len(line.commands) == 1 and (script := script_of(step_of([word.text for word in line.commands[0]]))):
        text, line = script, read_line(script)
    end = len(text.rstrip())
    for name, *_ in reversed(line.commands if line.is_understood else []):
        bar = text.rfind("|", 0, name.start)
        is_piped = bar > 0 and text[bar - 1] != "|" and not text[bar + 1 : name.start].strip()
        if not is_piped or name.text not in _SLICERS or "\n" in text[name.start : end]:
            break
        end = bar
    return text[:end]


def printing_steps(steps: list[LineStep]) -> list[LineStep]:
    """The steps whose output may be shown. What goes into a variable may be, if the line echoes one."""
    echoes = any(map(_echoes_text, steps))
    return [
        step
        for step in steps
        if not step.target and (echoes or not (step.captured or step.program == "read"))
    ]


def files_read_by(step: LineStep) -> list[str]:
    """The files that a step would print."""
    if step.program == "git" and step.arguments[:1] in (["show"], ["cat-file"]):
        return [path for word in step.operands if (path := word.partition(":")[2])]
    if step.program not in (*PRINTERS, "read", "tee", "") or edits_in_place(step):
        return []
    names = _operands(step) if step.program in PRINTERS and step.program != "tr" else []
    return [name for name in names or [step.source] if name and not name.startswith(("+", "<("))]


def edits_in_place(step: LineStep) -> bool:
    options = (word for word in step.arguments if word.startswith("-"))
    return step.program in ("sed", "gsed", "yq") and any(
        word.startswith("--in") if word.startswith("--") else "i" in word for word in options
    )


def _operands(step: LineStep) -> list[str]:
    words, operands, at = step.arguments, [], 0
    scripts = "-e -f --expression --file" if "sed" in step.program else "-f"
    options = f"{PRINTERS[step.program]} {scripts}" if step.program in _SCRIPTED else PRINTERS[step.program]
    while (at := past_options(words, at, options)) < len(words):
        is_variable = words[at - 1] in ("--arg", "--argjson")
        operands += [] if is_variable else [words[at]]
        at += 2 if is_variable else 1
    has_script = step.program in _SCRIPTED and set(scripts.split()).isdisjoint(words)
    return operands[1:] if has_script else operands


def _echoes_text(step: LineStep) -> bool:
    words = step.arguments if step.program in ("echo", "printf") and not step.target else ()
    return any("`" in word or "$" in word.replace("$?", "") for word in words)
