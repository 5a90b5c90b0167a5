"""What the sample's commands print, in the shapes of the real tools."""

from itertools import cycle

_AREAS = ("orders", "prices", "stock", "accounts", "shipping", "receipts")
_CASES = (
    "empty",
    "single",
    "many",
    "unicode",
    "missing",
    "duplicate",
    "expired",
    "rounding",
    "large",
    "retry",
)
_PASSING = [(area, case) for area in _AREAS for case in _CASES]
_ENDINGS = ("", " or fallback", ".strip()", " if ready else None", "[0]", " + offset", ".total")


def test_output(command: str, file: str, failing: str | None) -> str:
    printer = _pytest if "pytest" in command else _jest if "jest" in command else _go_test
    return "\n".join(printer(file, failing)) + "\n"


def status_output(branch: str, file: str) -> str:
    return f"On branch {branch}\nChanges not staged for commit:\n\tmodified:   {file}\n"


def search_output(file: str, check: str) -> str:
    return f"{file}:{len(check)}:  see {check}\n{file}:{len(check) + 40}:  covered by {check}\n"


def file_content(file: str, lines: int) -> str:
    name = file.rpartition("/")[2].partition(".")[0]
    return "".join(
        f"{'    ' * (line % 3)}{case}_{line} = {name}.{area}({line * 7919 % 1009}){_ENDINGS[line % 7]}\n"
        for line, (area, case) in zip(range(lines), cycle(_PASSING), strict=False)
    )


def fixture_dump() -> str:
    """Too large to read, and with nothing in it that a summary could leave out."""
    return "".join(
        f"{number},{area},{case},{number * 7919 % 10007},{number * 104729 % 99991}\n"
        for number, (area, case) in enumerate(_PASSING * 16, 1000)
    )


def _pytest(file: str, failing: str | None) -> list[str]:
    lines = [" test session starts ".center(80, "="), f"collected {len(_PASSING) + 1} items", ""]
    for number, (area, case) in enumerate(_PASSING, 1):
        lines.append(f"tests/test_{area}.py::test_{case} PASSED".ljust(73) + f"[{number * 100 // 61:3}%]")
    name = f"tests/test_{file.rpartition('/')[2]}"
    if not failing:
        return [
            *lines,
            f"{name}::test_new PASSED".ljust(73) + "[100%]",
            "",
            " 61 passed in 6.12s ".center(80, "="),
        ]
    return [
        *lines,
        f"{name}::test_{failing} FAILED".ljust(73) + "[100%]",
        "",
        " FAILURES ".center(80, "="),
        f" test_{failing} ".center(80, "_"),
        "",
        f"    def test_{failing}():",
        ">       assert result == 90",
        "E       assert 110 == 90",
        "",
        f"{name}:18: AssertionError",
        " short test summary info ".center(80, "="),
        f"FAILED {name}::test_{failing} - assert 110 == 90",
        " 1 failed, 60 passed in 6.31s ".center(80, "="),
    ]


def _jest(file: str, failing: str | None) -> list[str]:
    lines = []
    for area in _AREAS:
        lines += [
            f"PASS src/{area}.test.ts",
            f"  {area}",
            *(f"    ✓ handles {case} input (3 ms)" for case in _CASES),
            "",
        ]
    if not failing:
        return [
            *lines,
            "Test Suites: 6 passed, 6 total",
            "Tests:       60 passed, 60 total",
            "Time:        7.4 s",
        ]
    name, test = file.replace(".ts", ".test.ts"), failing.replace("_", " ")
    return [
        *(*lines, f"FAIL {name}", f"  ● {test}", "", "    expect(received).toBe(expected)", ""),
        *("    Expected: true", "    Received: false", "", f"      at Object.<anonymous> ({name}:27:31)", ""),
        *(
            "Test Suites: 1 failed, 6 passed, 7 total",
            "Tests:       1 failed, 60 passed, 61 total",
            "Time:        7.9 s",
        ),
    ]


def _go_test(file: str, failing: str | None) -> list[str]:
    lines = []
    for area, case in _PASSING:
        name = f"Test{area.title()}{case.title()}"
        lines += [f"=== RUN   {name}", f"--- PASS: {name} (0.00s)"]
    folder, _, base = file.rpartition("/")
    if not failing:
        return [*lines, "PASS", f"ok  \texample.com/gateway/{folder}\t2.204s"]
    name = "Test" + failing.title().replace("_", "")
    return [
        *(*lines, f"=== RUN   {name}", f"    {base.replace('.go', '_test.go')}:31: got 0, want 20"),
        *(f"--- FAIL: {name} (0.01s)", "FAIL", f"FAIL\texample.com/gateway/{folder}\t2.317s"),
    ]
