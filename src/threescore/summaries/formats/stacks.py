"""Stack traces of Python, JavaScript, Java, Go, Rust and Ruby: the user's frames, and where it was raised."""

from threescore.summaries.page import GONE, HELD, Page, indent_of
from threescore.summaries.toolkit.failures import is_library

# A clue that the language is there, and its frame.
_FRAMES = (
    ('File "', r'[\s|]*File "[^"]+", line \d+,? in .+'),
    ("  at ", r" +at (?:[^()]*:\d+|.*\((?:.*:\d+|<anonymous>|native|index \d+)\))"),
    (".java", r"\s+at .*\((?:.*:\d+|Native Method|Unknown Source)\)(?: ~?\[.*\])?"),
    ("goroutine ", r"(?:created by )?[\w./*()\[\]{}-]+(?:\(.*\)| in goroutine \d+)"),
    ("backtrace:", r" +\d+: \S.*"),
    (".rb:", r"\s*(?:from |# )\S+\.rb:\d+:in .*"),
)
# Frames of these say nothing even where the error was raised.
_RUNTIMES = (
    *("java.base/", "at java.", "at jdk.", "at sun.", "at kotlin.", "junit.", "org.testng.", "org.mockito."),
    *("org.apache.maven.", "org.apache.catalina.", "org.apache.tomcat.", "org.gradle.", "org.codehaus."),
    *("at org.springframework.", "(<anonymous>)", "(native)", "(index ", "(node:", " node:"),
    *("/rustc/", "/src/runtime/", "/src/testing/", "node_modules/jest-", "node_modules/tape/"),
)
_WORTH_A_NOTE = 4
_WITHOUT_OWN = 3


def read(page: Page) -> None:
    times_seen: dict[tuple[str, ...], int] = {}
    for stack in _stacks(page):
        lines = range(stack[0].start, stack[-1].stop)
        text = tuple(page.lines[index] for index in lines)
        own = [frame for frame in stack if not _is_foreign(page, frame)]
        page.mark(lines, HELD)
        times = times_seen[text] = times_seen.get(text, 0) + 1
        keeps_coming = times > 2 and len(own) > 1 and page.run.family != "test"
        if keeps_coming or (times > 1 and len(own) > 2):
            page.mark(lines, GONE)
            innermost = _innermost_first(page, own, stack[0].start)[0]
            page.note(lines.start, f"  … the same stack as above: {_place(page, innermost).strip()}")
            continue
        page.drop_matching(r"[\s|]*[\^~]+", lines, up_to=HELD, clue="^")
        _drop_library_frames(page, stack, own)
        _drop_recursion(page, stack)


def _stacks(page: Page) -> list[list[range]]:
    stacks: list[list[range]] = []
    pattern = "|".join(frame for clue, frame in _FRAMES if page.mentions(clue))
    for index, _ in page.find(pattern, up_to=HELD) if pattern else ():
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


def _innermost_first(page: Page, frames: list[range], top: int) -> list[range]:
    is_reversed = _is_python(page.lines[top]) and "most recent call first" not in page.line(top - 1)
    return frames[::-1] if is_reversed else frames


def _drop_library_frames(page: Page, stack: list[range], own: list[range]) -> None:
    """A library's frame stays where it raised the error, and a few do where the user has none."""
    innermost = _innermost_first(page, stack, stack[0].start)[: 1 if own else _WITHOUT_OWN]
    kept = {*own, *(frame for frame in innermost if not _is_runtime(page, frame))} or {innermost[0]}
    dropped = [frame for frame in stack if frame not in kept]
    page.mark((index for frame in dropped for index in frame), GONE)
    if len(dropped) >= _WORTH_A_NOTE:
        first = page.lines[stack[0].start]
        page.note(dropped[-1].start, f"{first[: indent_of(first)]}… {len(dropped)} library frames")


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
