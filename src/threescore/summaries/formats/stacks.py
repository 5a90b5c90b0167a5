"""Stack traces of Python, JavaScript, Java, Go, Rust and Ruby: the user's frames, and where it was raised."""

from threescore.summaries.page import GONE, HELD, Page, indent_of
from threescore.summaries.toolkit.failures import is_library

_FRAMES = (
    r'[\s|]*File "[^"]+", line \d+,? in .+',  # Python
    r"\s+at (?:[^()]*:\d+|.*\((?:.*:\d+|<anonymous>|native|index \d+)\))",  # JavaScript, Java
    r"\s+at .*\((?:.*:\d+|Native Method|Unknown Source)\)(?: ~?\[.*\])?",  # Java
    r"(?:created by )?[\w./*()\[\]{}-]+(?:\(.*\)| in goroutine \d+)",  # Go
    r" +\d+: \S.*",  # Rust
    r"\s*(?:from |# )\S+\.rb:\d+:in .*",  # Ruby
)
# Frames of these say nothing even where the error was raised.
_RUNTIMES = (
    *("java.base/", "at java.", "at jdk.", "at sun.", "at kotlin.", "junit.", "org.testng.", "org.mockito."),
    *("org.apache.maven.", "org.apache.catalina.", "org.apache.tomcat.", "org.gradle.", "org.codehaus."),
    *("at org.springframework.", "(<anonymous>)", "(native)", "(index ", "(node:", " node:"),
    *("/rustc/", "/src/runtime/", "/src/testing/", "node_modules/jest-", "node_modules/tape/"),
)
_WORTH_A_NOTE = 4


def read(page: Page) -> None:
    seen: set[tuple[str, ...]] = set()
    for stack in _stacks(page):
        lines = range(stack[0].start, stack[-1].stop)
        page.mark(lines, HELD)
        page.drop_matching(r"[\s|]*[\^~]+", lines, up_to=HELD)
        _drop_library_frames(page, stack)
        _drop_recursion(page, stack)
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
    for index, _ in page.find("|".join(_FRAMES), up_to=HELD):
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
    if is_all_foreign or not _is_runtime(page, innermost):
        foreign = [frame for frame in foreign if frame != innermost]
    for frame in foreign:
        page.mark(frame, GONE)
    if len(foreign) >= _WORTH_A_NOTE:
        page.note(foreign[-1].start, f"{first[: indent_of(first)]}… {len(foreign)} library frames")


def _drop_recursion(page: Page, stack: list[range]) -> None:
    times: dict[str, int] = {}
    repeats = []
    for frame in stack[:-1]:
        place = _place(page, frame)
        times[place] = times.get(place, 0) + 1
        if times[place] > 2 and page.marks[frame.start] != GONE:
            repeats.append(frame)
    if len(repeats) >= _WORTH_A_NOTE:
        page.mark((index for frame in repeats for index in frame), GONE)
        page.note(repeats[0].start, f"  … {len(repeats):,} more frames that repeat these")


def _is_foreign(page: Page, frame: range) -> bool:
    return is_library(_place(page, frame)) or _is_runtime(page, frame)


def _is_runtime(page: Page, frame: range) -> bool:
    place = _place(page, frame)
    return any(runtime in place for runtime in _RUNTIMES)


def _place(page: Page, frame: range) -> str:
    first = page.lines[frame.start]
    return first if _is_python(first) else page.lines[frame[-1]]
