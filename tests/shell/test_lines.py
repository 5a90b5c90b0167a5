import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threescore.shell.lines import join_words, simple_argv, unsliced

SHELLISH = st.text(" \t\n'\"\\$`|&;<>()*?~#=!{}ab2é", max_size=25)


def test_a_simple_command_is_split():
    assert simple_argv("pytest -k 'a | b' 2>&1") == ["pytest", "-k", "a | b"]


@pytest.mark.parametrize(
    "line", ["A=1 ls", "ls *.py", "ls ~", 'echo "$A"', "a; b", "a\nb", "a > b", "a # b", "time a", "", "a '"]
)
def test_what_needs_a_shell_has_no_argv(line):
    assert simple_argv(line) is None


@pytest.mark.parametrize(
    ("line", "source"),
    [
        ("pytest 2>&1 | grep FAIL | head -5", "pytest"),
        ("cd é && go test ./... 2>&1 | tail -40", "cd é && go test ./..."),
        ("cd a; make | tail 2>/dev/null", "cd a; make"),
        ("sh -c 'pytest -q | tail'", "pytest -q"),
        ("cat dump.sql | psql", "cat dump.sql | psql"),
        ("grep 'a|b' x", "grep 'a|b' x"),
    ],
)
def test_unsliced(line, source):
    assert unsliced(line) == source


@given(SHELLISH)
def test_any_line_is_read_as_a_shell_would_or_refused(line):
    assert simple_argv(line) in (None, *([shlex.split(line)] if simple_argv(line) else []))
    assert len(unsliced(line)) <= len(line)


@given(st.lists(SHELLISH, max_size=4))
def test_joined_words_split_again(words):
    assert shlex.split(join_words(words)) == words
