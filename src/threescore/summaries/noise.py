"""Which templates are noise. Lines that look alike are results, unless something says otherwise."""

import re

from threescore.summaries.looks import is_code, is_log
from threescore.summaries.page import Page
from threescore.summaries.templates import Template

_STAMP = r"(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{3,9})?(?:Z|[-+]\d\d:?\d\d)?"
_PREFIX = rf"\A(?:\[?(?:{_STAMP}|TRACE|DEBUG|INFO|WARN(?:ING)?| *\d+(?:/\d+|%))\]?:? +)*"
_LEVEL = r"(?i)\b(?:trace|debug|info|warn|warning|error)\b"
_REQUEST = r'\] "[A-Z]+ \S+ HTTP/[\d.]+" \d{3} '
_ROW = r"^\W*\d+ |[\t|│;,={]|\S  +\S|: .*: "
_BENCHMARK = r"(?i)bench|\bperf\b|±|\d ?[a-z]*/(?:s|sec|op|iter)\b"
_NUMBER = r"(?<![\w./-])-?\d+(?:\.\d+)?(?: ?[nµμum]?s(?:ec\w*)?\b)?"
_WORK = (
    r"(?i)\b(?:(?:build|check|compil|convert|copy|copi|creat|delet|download|extract|fetch|generat|import"
    r"|index|install|link|load|migrat|pack|pars|process|read|remov|render|scann|skipp|sync|updat|upload"
    r"|wait|writ)(?:ed|ing)|built|wrote|create mode|step)\b"
)
_OUTCOME = r"(?i)\b(?:done|ok|passed|finished)\b"


def is_row(line: str) -> bool:
    return bool(re.search(_ROW, _message(line)))


def is_noise(page: Page, template: Template, *, is_report: bool) -> bool:
    """Entries of a log that is being read, or sentences about work in progress that measure nothing."""
    lines = [page.lines[index] for index in template.members]
    example, span = lines[0], template.members[-1] - template.members[0]
    if is_code(example) or re.search(_BENCHMARK, example):
        return False
    if re.search(_REQUEST, example) or (_reads_log(page) and _is_entry(example)):
        return True
    if is_row(example):
        return False
    # An excerpt has lost most of its figures already.
    figures = [] if page.gaps else _figures(lines, span)
    if figures and not (page.run.exit_code and all(map(str.isdecimal, figures))):
        return False
    message = _message(example).strip()
    if re.match(_WORK, message):
        return True
    # Rows take turns with rows of other values, which makes for templates that are spread thin.
    if 2 * len(lines) <= span:
        return False
    words = message.split()
    is_sentence = words[0] == _message(lines[-1]).split()[0] or len(words) <= 2
    only_counts = is_report and not figures and not template.names
    return is_sentence and (only_counts or bool(re.search(_WORK, message) or re.search(_OUTCOME, message)))


def _message(line: str) -> str:
    return re.sub(_PREFIX, "", line)


def _reads_log(page: Page) -> bool:
    words = (word for step in page.run.steps for word in (step.program, *step.arguments))
    return (page.run.family == "logs" or bool(page.gaps)) and not re.search(_BENCHMARK, " ".join(words))


def _is_entry(line: str) -> bool:
    return is_log([line]) and bool(re.search(_LEVEL, line[:80]) or not is_row(line))


def _figures(lines: list[str], span: int) -> list[str]:
    """A value of each number that varies otherwise than by counting the lines."""
    columns = zip(*(re.findall(_NUMBER, _message(line)) for line in lines), strict=False)
    return [column[0] for column in columns if len(set(column)) > 1 and not _counts(column, span)]


def _counts(column: tuple[str, ...], span: int) -> bool:
    numbers = [int(word) for word in column if word.isdecimal() and len(word) < 19]
    return len(numbers) == len(column) and numbers == sorted(numbers) and numbers[-1] - numbers[0] <= span
