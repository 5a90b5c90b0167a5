import pytest
from hypothesis import given
from hypothesis import strategies as st

from threescore.bench.mining.wording import instruction_for, new_names, request_in

FIX = ["return max(0, min(value, 100))", "def clamp(value):", "# Keep (all) values in range"]


@pytest.mark.parametrize(
    ("message", "request_"),
    [
        ("Clamp values (#12)\n\nFixes #3, #4.\nSigned-off-by: A <a@example.invalid>", "Clamp values"),
        ("Clamp\n\nNow `return max(0, min(value, 100))`.", "Clamp\n\nNow `[...]`."),
        ("Clamp\n\n```diff\n- return value\n+ return x\n```\nAs asked.", "Clamp\n\nAs asked."),
        ("Clamp\n\ndiff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+b", "Clamp"),
        ("Port https://example.invalid/o/r/pull/7 here", "Port here"),
        (f"Undo {'a1' * 20} fully", "Undo fully"),
        (
            "Add def clamp(value): as in https://example.invalid/spec",
            "Add def clamp(value): as in https://example.invalid/spec",
        ),
        (
            "Parse colours\n\nFixes: a colour such as #123456 was refused",
            "Parse colours\n\nFixes: a colour such as #123456 was refused",
        ),
        ("Fixes #3", ""),
    ],
)
def test_the_fix_and_pointers_to_it_are_left_out(message, request_):
    assert request_in(message, FIX) == request_


def test_only_new_names_that_the_tests_use_are_given():
    fix = ["def clamp(value):", "def _helper():", "export function scale(x) {", "class Range:"]
    tests = ["assert clamp(scale(1)) in Range()"]
    assert new_names(fix, tests, [b"def scale(): unclamped"]) == ["clamp", "Range"]


@pytest.mark.parametrize(
    ("message", "is_vague"),
    [
        ("fix", True),
        ("ok", True),
        ("Add `slugify`", True),
        ("Make parse_size() in units/size.py accept a decimal point, so that 1.5k must give 1500", False),
    ],
)
def test_vague_requests_are_flagged(message, is_vague):
    assert instruction_for(message, [], "pytest").is_vague == is_vague


@given(st.text() | st.text("#1(), \n`-+fixes"))
def test_any_message_gives_printable_text(message):
    assert "\x1b" not in request_in(f"\x1b{message}", FIX)
