"""Stack traces of Python, JavaScript, Java, Go, Rust and Ruby: the user's frames, and where it was raised."""

import re

from threescore.summaries.page import GONE, HELD, Page, indent_of
from threescore.summaries.toolkit.failures import is_library

_FRAME = (
    r'[\s|]*File "[^"]+", line \d+,? in .+'
    r"|\s+at (?:[^()]*\S+:\d+(?::\d+)?|.*\((?:.*:\d+|<anonymous>|native|index \d+|Native Method|Unknown Source)\))(?: ~?\[.*\])?"
    r"|(?:created by )?[\w./*()\[\]{}-]+(?:\(.*\)| in goroutine \d+)(?#Go)"
    r"| +\d+: (?:0x\w+ - )?\S*(?:::|_).*(?#Rust)"
    r"|\s*(?:from |# )\S+\.rb:\d+:in .*"
)
_RUNTIME = (
    r"\s+at (?:java\.base/|java\.|jdk\.|sun\.|kotlin\.|(?:org\.)?junit\.|org\.(?:apache\.(?:maven|catalina|tomcat|coyote)"
    r"|gradle|springframework|codehaus|testng|mockito)\.|.*\((?:<anonymous>|native|index \d+)\)|.*\bnode:)"
)
_WORTH_A_NOTE = 4


def read(page: Page) -> None:
    seen: set[tuple[str, ...]] = set()
    for stack in _stacks(page):
        lines = range(stack[0].start, stack[-1].stop)
        page.mark(lines, HELD)
        page.drop_matching(r"[\s|]*[\^~]+", lines, up_to=HELD)
        _drop_library_frames(page, stack)
        left = page.remaining(lines)
        text = tuple(page.lines[index] for index in left)
        if text in seen and len(left) > 2:
            page.mark(lines, GONE)
            for index in lines:
                page.notes.pop(index, None)
            page.note(
                lines.start,
                f"  … the same stack as above, through {text[-2 if _is_python(text[0]) else 0].strip()}",
            )
        seen.add(text)


def _stacks(page: Page) -> list[list[range]]:
    stacks: list[list[range]] = []
    for index, _ in page.find(_FRAME, up_to=HELD):
        if stacks and index < stacks[-1][-1].stop:
            continue
        frame = _frame(page, index)
        if frame and stacks and stacks[-1][-1].stop == index:
            stacks[-1].append(frame)
        elif frame:
            stacks.append([frame])
    return stacks


def _frame(page: Page, index: int) -> range:
    """Python adds the statement below a frame, and Go and Rust the place."""
    line, below = page.lines[index], page.line(index + 1)
    if _is_python(line):
        margin = line.index("File") + 2
        end = index + 1
        while len(page.line(end)) > margin and not page.lines[end][:margin].strip(" |"):
            end += 1
        return range(index, end)
    if line.lstrip().startswith(("at ", "from ", "# ")):
        return range(index, index + 1)
    has_place = (
        below.startswith("\t") and ".go:" in below
        if not indent_of(line)
        else below.lstrip().startswith("at ")
    )
    return range(index, index + 2 if has_place else index)


def _is_python(line: str) -> bool:
    return line.lstrip(" |").startswith('File "')


def _drop_library_frames(page: Page, stack: list[range]) -> None:
    first = page.lines[stack[0].start]
    is_innermost_last = _is_python(first) and "most recent call first" not in page.line(stack[0].start - 1)
    innermost = stack[-1 if is_innermost_last else 0]
    foreign = [frame for frame in stack if _is_foreign(page, frame)]
    is_all_foreign = len(foreign) == len(stack)
    if is_all_foreign or not re.match(_RUNTIME, page.lines[innermost.start]):
        foreign = [frame for frame in foreign if frame != innermost]
    for frame in foreign:
        page.mark(frame, GONE)
    if len(foreign) >= _WORTH_A_NOTE:
        page.note(foreign[-1].start, f"{first[: indent_of(first)]}… {len(foreign)} library frames")


def _is_foreign(page: Page, frame: range) -> bool:
    line = page.lines[frame.start]
    place = line if _is_python(line) else page.lines[frame[-1]]
    return is_library(place) or (line.lstrip().startswith("at ") and bool(re.match(_RUNTIME, line)))
