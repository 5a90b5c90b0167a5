"""Tells what the person wrote from what they pasted: code, logs and traces."""

from typing import NamedTuple

from threescore.scoring.prompt.result import Span
from threescore.scoring.prompt.spelling import compiled
from threescore.scoring.prompt.wordlists import code_lines, word_set

# Of a run of empty lines, only the first matters.
_LINE = r"[^\n]+|(?<=[^\n]\n)(?=\n)"
_READ_AT_EACH_END = 16_000
_LONGEST_ENDING = 12
_ERROR_HINT = r"rror|xception|atal|anic|arning|E[A-Z]{2}|FA[IT]|SIG|ORA-"
_ERROR = (
    r"\b(?:\w{1,60}(?:Error|Exception|Warning)(?::| at | \[| \(| in [\w.]{1,80}#)"
    r"|(?:[Ee]rror|ERROR)(?:\[\w{1,12}\]| [A-Z]{1,4}\d{3,5}| \d{1,5}(?: \(\w{1,8}\))?)?: "
    r"|(?:[Ff]atal|panic|Exception|[Ww]arning): |(?:ERROR|FATAL|FAILED|FAIL)(?:\]|:|\s+[\w\[]\S*[a-z./])"
    r"|ERR[!_]|E(?:NOENT|ACCES|PERM|CONN[A-Z]{4,8}|ADDRINUSE|TIMEDOUT|NOTFOUND|PIPE|RESOLVE|MFILE|NOSPC)\b"
    r"|SIG(?:SEGV|ABRT|BUS)\b|ORA-\d{5})"
)
_FRAME = (
    r'\s*(?:at \S.{0,300}(?::\d+\)?|:line \d+|\))\s*$|File "[^"]{1,300}", line \d|from \S{1,300}:\d+:in '
    r"|#\d+ +(?:0x|/)|\S{1,300}:\d+:in |goroutine \d|E {3}|\d+:\d+ +(?:error|warning) |[✕✗×●] )"
)
_OUTPUT = (
    r"(?: {4}|\t)\s*+(?![-*•] |\d+[.)] )"  # indented, and no list item
    r"|\s*+(?:[$>|+}{─-╿⎿✓✔❯➜^]|[-=_~*]{3}|@@|//|-->|\[(?![ x]|Image|Pasted)|\d+ +\|"  # shell, diff, ruler
    r"|\d+:\d\d|\d{4}[-/]\d\d|(?:INFO|DEBUG|WARN|WARNING|PASS|npm warn|diff --git|Caused by)\b"  # log
    r"|\S{1,300}:\d+:|[\w.*/()]{1,300}\(.{0,300}\)\s*$"  # compiler message, call
    r"|\S{1,200}(?: \S{1,40})?(?<![.?!,:]) {4,}+\S"  # table
    r"|(?:[\w ]{1,12}: +|Found )?\d+ (?:passed|failed|passing|failing|errors?)(?:$|,| in \d| \()"  # tally
    r"|(?:def|class) \w{1,80}[(:]|(?:const|let|var) \w{1,80} =|from \S{1,80} import )"  # code
)
_END_OF_OUTPUT = r"(?:\[ *\d+%\]|\.\.\. ok|\d ?[kKM]i?B\)|\d\.\d\d+ ?s\))$"
_AFTER_A_MESSAGE = r"(?:[.,;?!)]| -+) +([A-Za-z]+)|  +([A-Za-z]+)| (?=pl[sze]|fix )([a-z]+)|[^\x00-\u2fff]"


class Layout(NamedTuple):
    prose: list[Span]
    pasted: list[Span]
    errors: list[Span]


def lay_out(text: str) -> Layout:
    layout = Layout([], [], [])
    lowered = text.lower()
    messages = list(filter(lowered.__contains__, code_lines("error messages")))
    several_lines = "\n" in text
    fenced = in_output = announced = False
    # Lines that look like prose but come straight after output. If more output follows, they were output too.
    doubtful: list[Span] = []
    for found in compiled(_LINE).finditer(text):
        line, (start, end) = found[0], found.span()
        error = _error_in(line, messages, several_lines) if line else None
        toggles = line.count("```") % 2 == 1
        if announced and line.strip() and not toggles:
            announced = False
            error = 0 if error is None and (fenced or _may_be_message(line)) else error
        elif several_lines and not fenced and line.endswith((":", ": ", ":\r")):
            announced = error is None and _announces_an_error(line)
        if fenced or toggles or (several_lines and _is_output(line, in_output)):
            opening = line.find("```") if toggles and not fenced else 0
            layout.prose.append((start, start + opening))
            layout.pasted.append((start + opening, end))
            if error is not None:
                layout.errors.append((start + error, start + len(line.rstrip())))
            _settle(doubtful, layout.prose if toggles else layout.pasted)
            in_output = not toggles
        elif error is not None:
            _settle(doubtful, layout.pasted)
            _split_at_error(layout, line, start, error)
            in_output = True
        elif in_output and _may_be_output(line):
            doubtful.append((start, end))
        else:
            _settle(doubtful, layout.prose)
            layout.prose.append((start, end))
            in_output = False
        fenced ^= toggles
    _settle(doubtful, layout.prose)
    layout.prose.sort()
    return _skim_the_middle(layout) if len(text) > 2 * _READ_AT_EACH_END else layout


def _skim_the_middle(layout: Layout) -> Layout:
    """Nobody types this much. Whatever is asked stands at one end, so the rest counts as pasted."""
    total = sum(end - start for start, end in layout.prose)
    prose = []
    seen = 0
    for start, end in layout.prose:
        head_ends = min(end, max(start, start + _READ_AT_EACH_END - seen))
        tail_starts = min(end, max(head_ends, start + total - _READ_AT_EACH_END - seen))
        if head_ends == tail_starts:
            prose.append((start, end))
        else:
            prose += [(a, b) for a, b in ((start, head_ends), (tail_starts, end)) if a < b]
            layout.pasted.append((head_ends, tail_starts))
        seen += end - start
    return layout._replace(prose=prose)


def _settle(doubtful: list[Span], among: list[Span]) -> None:
    among += doubtful
    doubtful.clear()


def _may_be_output(line: str) -> bool:
    words = line.lower().split(maxsplit=1)
    return bool(words) and words[0] not in word_set("code", "after a message")


def _announces_an_error(line: str) -> bool:
    """Whether the line ends as "I get this error:" does, so that even an unknown message follows."""
    return line.lower().rstrip(": \r").endswith(code_lines("before a message"))


def _may_be_message(line: str) -> bool:
    return _may_be_output(line) and line.lstrip()[0] not in "-*•[" and not line.lstrip()[0].isdigit()


def _is_output(line: str, follows_output: bool) -> bool:
    if not line.strip():
        return False
    if follows_output and line[0] in " \t":
        return True
    if line.lstrip().startswith(code_lines("starts of output")) or "\x1b[" in line:
        return True
    ending = line.rstrip()[-_LONGEST_ENDING:]
    if ending.endswith(("{", "}", ");")) or (ending[-1] in ")]k" and compiled(_END_OF_OUTPUT).search(ending)):
        return True
    return compiled(_OUTPUT).match(line) is not None


def _error_in(line: str, messages: list[str], several_lines: bool) -> int | None:
    """Where an error message or a stack frame starts in this line."""
    if several_lines and compiled(_FRAME).match(line):
        return len(line) - len(line.lstrip())
    starts = []
    if messages:
        # Replacing the one letter whose lower case is longer keeps the offsets true.
        lowered = line.replace("İ", "I").lower()
        starts = [at for message in messages if (at := lowered.find(message)) >= 0]
    if compiled(_ERROR_HINT).search(line) and (found := compiled(_ERROR).search(line)):
        starts.append(found.start())
    if not starts:
        return None
    start = min(starts)
    # A message may begin inside a word, as in "zsh: command not found".
    while start and " " < line[start - 1] <= "~" and line[start - 1] not in "\"'`(":
        start -= 1
    return start


def _split_at_error(layout: Layout, line: str, offset: int, error: int) -> None:
    """People write around a message on one line: "I get KeyError: 'id', please fix it"."""
    resumes = _end_of_message(line, error)
    layout.prose.append((offset, offset + error))
    layout.pasted.append((offset + error, offset + resumes))
    layout.prose.append((offset + resumes, offset + len(line)))
    layout.errors.append((offset + error, offset + len(line[:resumes].rstrip())))


def _end_of_message(line: str, error: int) -> int:
    quote = line[error - 1 : error]
    if quote in ('"', "`") and (closing := line.find(quote, error)) > 0:
        return closing
    for found in compiled(_AFTER_A_MESSAGE).finditer(line, error + 1):
        if not found.lastindex or found[found.lastindex].lower() in word_set("code", "after a message"):
            return found.start(found.lastindex or 0)
    return len(line)
