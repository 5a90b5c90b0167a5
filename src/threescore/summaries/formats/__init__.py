"""The table of formats. Each is a module with a `read(page)` that marks the lines it knows.

A format is loaded only when a line that is still unclaimed holds one of its clues.
They read in the order of the table: first those that protect lines or claim whole reports,
last those that pick off noise.
"""

from threescore.summaries.page import FIXED, HELD, OPEN, PRINTED, Page

ANY = ()
_LISTING = ("files", "search", "git")
_SEARCHING = ("search", "git")
_TOOLS = ("test", "typescript", "eslint", "lint", "build", "install", "github", "git", "logs", "other")
_PYTHON_PLACES = tuple(f".py:{digit}" for digit in "123456789")
_INSIDE_REPORTS = ("stacks",)

# Module, the family that it suggests, the families of command that it reads, clues.
FORMATS: tuple[tuple[str, str, tuple[str, ...], tuple[str, ...]], ...] = (
    ("diff", "", ANY, ("@@ -",)),
    ("long_matches", "", _SEARCHING, (":",)),
    ("tasks", "", _TOOLS, ("] Finished in ",)),
    (
        "prefixes",
        "",
        _TOOLS,
        ("Z ", "\n#", "\n[", " | ", ":test: ", ":build: ", ":lint: ", " test: ", " build: ", "ERROR> "),
    ),
    ("go_json", "", _TOOLS, ('"Action":"output"',)),
    ("actions", "github", _TOOLS, ("##[",)),
    ("grep", "", ("search",), (":",)),
    ("ls", "", ANY, ("\n-rw", "\ndrw")),
    ("tree", "", ("files",), ("├── ",)),
    ("paths", "", _LISTING, ("/",)),
    ("git", "", ANY, ("\nAuthor: ", '  (use "git ', " objects: ")),
    (
        "pytest",
        "test",
        _TOOLS,
        ("test session starts", "\nE   ", "short test summary", " passed in ", ".py::", "%]\n"),
    ),
    ("unittest", "test", _TOOLS, ("----------\nRan ", "\nFAIL: ", "\nERROR: test", ") ... ")),
    ("jest", "test", _TOOLS, ("Test Suites:", "  ● ", "PASS ", "\n  console.")),
    ("vitest", "test", _TOOLS, ("Test Files ", "⎯⎯⎯", " RUN  v")),
    ("mocha", "test", _TOOLS, (" passing (", " failing\n")),
    ("tap", "test", _TOOLS, ("TAP version", "\nok ", "\nnot ok ")),
    ("node_test", "test", _TOOLS, ("ℹ tests ", "✖ failing tests")),
    ("go_test", "test", _TOOLS, ("=== RUN", "--- FAIL", "--- PASS")),
    ("go_packages", "test", _TOOLS, ("\nok  \t", "\nFAIL\t", "[no test files]", "\ngo: downloading ")),
    ("cargo_test", "test", _TOOLS, ("test result: ", "\nrunning ", " stdout ----")),
    ("json_documents", "", ("github", "other"), ('\n{"', "\n{\n", "\n[{", "\n[\n")),
    ("maven", "build", _TOOLS, ("[INFO] ", "[ERROR] ")),
    ("gradle", "build", _TOOLS, ("> Task :", "BUILD FAILED", "BUILD SUCCESSFUL")),
    ("golangci", "lint", _TOOLS, (" issues:\n", " (dupl)\n", "\t^\n", "level=warning msg=")),
    ("rustc", "", _TOOLS, (" --> ",)),
    ("shellcheck", "lint", _TOOLS, ("-- SC", "-^ SC")),
    ("eslint", "eslint", _TOOLS, ("  error  ", "  warning  ", "  ✖  ")),
    (
        "compilers",
        "",
        _TOOLS,
        ("error:", "error ", "warning:", "warning ", "[ERROR] /", ".go:", *_PYTHON_PLACES, ".rb:", ".kt:"),
    ),
    ("code_frames", "", _TOOLS, (" ^",)),
    ("stacks", "", _TOOLS, ('  File "', "  at ", "\tat ", "goroutine ", ".rb:")),
    (
        "passes",
        "",
        _TOOLS,
        ("✓", "✔", "√", "(pass)", " ... ok", "Passed", "PASS", " OK ", " s = .", "\t.: ("),
    ),
    ("cargo", "build", _TOOLS, ("   Compiling ", "    Checking ", "  Downloaded ")),
    (
        "make",
        "build",
        _TOOLS,
        ("make[", "%] ", "\n-- ", " -c ", "] Building ", "\n  CC ", "] Compiling ", "\nchecking "),
    ),
    ("bundlers", "build", _TOOLS, (" kB", " KiB ", "\nresolve '")),
    ("prettier", "lint", _TOOLS, ("(unchanged)", "[warn] ")),
    ("npm", "", _TOOLS, ("npm ", "Progress: resolved", "yarn ", "YN00")),
    ("pip", "install", _TOOLS, ("Collecting ", "Requirement already", "Resolved ", "Downloading ")),
    ("apt", "install", _TOOLS, ("Reading package lists", "Preparing to unpack")),
    ("docker", "", _TOOLS, (" sha256:", ": Pulling fs layer", ": Preparing\n")),
)


def apply_formats(page: Page) -> tuple[str, ...]:
    """Let each format with a clue read the page, and name those that knew something on it."""
    names = []
    unclaimed = page.text((OPEN, FIXED))
    for name, _, families, clues in FORMATS:
        text = page.text((OPEN, PRINTED, HELD)) if name in _INSIDE_REPORTS else unclaimed
        if (families == ANY or page.run.family in families) and any(clue in text for clue in clues):
            before = bytes(page.marks), len(page.labels), len(page.notes), len(page.failures)
            __import__(f"{__name__}.{name}", fromlist=["read"]).read(page)
            if before != (bytes(page.marks), len(page.labels), len(page.notes), len(page.failures)):
                names.append(name)
                unclaimed = page.text((OPEN, FIXED))
    return tuple(names)


def family_by_format(family: str, formats: tuple[str, ...]) -> str:
    """A script's name may say little or nothing of the tool that it runs."""
    if family == "lint" and "eslint" in formats:
        return "eslint"
    suggested = (suggestion for name, suggestion, _, _ in FORMATS if suggestion and name in formats)
    return next(suggested, family) if family == "other" else family
