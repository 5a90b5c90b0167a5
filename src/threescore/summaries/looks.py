"""What kind of text this is, from a sample of its lines."""

import re

_SAMPLE = 100
_CLOCK = r"\d\d:\d\d:\d\d"
_LOG_LEVELS = ("INFO", "DEBUG", "WARN", '"level"', "level=")
_CODE_ENDINGS = ("{", "}", ";", ",", "(", "[", "):", "\\", "/>")
_CODE_OPENINGS = (
    *("def ", "class ", "import ", "from ", "return ", "if ", "for ", "const ", "let ", "var ", "func "),
    *("fn ", "export ", "#include", "#define", "//", "/*", "<", "assert ", "self.", "@", "echo ", "```"),
    *("INSERT ", "CREATE ", "ALTER ", "UPDATE ", "SELECT ", "DROP ", "GRANT ", "RUN ", "ENV ", "COPY "),
)
# An assignment, a bare call, a nested key as in YAML, a line of a diff, or a match of grep.
_STATEMENT = (
    r"\s*[\w.\[\]\"'$]+(?:=\S*$| [-+:]?= )|\s*[\w.]+\(.*\)$|[ -]{2,}[\w.\"/-]+:(?: \S+)?$|\s*[-+](?![-+])"
    r"|[\w./-]+\.\w+:\d+:(?:[^\s\d]|\s\s|\t)"
)


def is_binary(text: str) -> bool:
    """Mostly control codes or bytes that are not UTF-8. Text in an old encoding has only some."""
    sample = text[:2_000]
    odd = (c for c in set(sample) if c < "\x07" or "\x0e" <= c < "\x1b" or "\udc80" <= c <= "\udcff")
    return sum(map(sample.count, odd)) > 0.3 * len(sample)


def is_timed(line: str) -> bool:
    return line.replace("::", "").count(":") > 1 and bool(re.search(_CLOCK, line[:80]))


def is_log(lines: list[str]) -> bool:
    sample = [line for line in lines[:: len(lines) // _SAMPLE + 1] if line]
    entries = sum(any(level in line[:80] for level in _LOG_LEVELS) or is_timed(line) for line in sample)
    return entries > 0.6 * len(sample)


def is_code(line: str) -> bool:
    text = line.lstrip()
    if text.startswith('{"') and text.endswith("}"):  # One record of a JSON log.
        return False
    looks_so = text.endswith(_CODE_ENDINGS) or text.startswith(_CODE_OPENINGS) or re.match(_STATEMENT, line)
    return bool(looks_so) and not is_timed(line)
