import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threescore.shell.lines import join_words, kind_of, simple_argv, unsliced

SHELLISH = st.text(" \t\n'\"\\$`|&;<>()*?~#=!{}ab2é", max_size=25)


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("pytest -k 'a | b' 2>&1", "simple"),
        ("CI=1 pytest tests/*.py > log", "simple"),
        ("pytest 2>&1 | tail -5", "pipeline"),
        ("cd api && pytest | tail", "chain"),
        ("make\nmake test", "chain"),
        ("npm start &", "other"),
        ("for f in a b; do echo $f; done", "other"),
        ("echo 'open", "other"),
    ],
)
def test_kinds(line, kind):
    assert kind_of(line) == kind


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
    assert kind_of(line) in ("simple", "pipeline", "chain", "other")
    assert len(unsliced(line)) <= len(line)


@given(st.lists(SHELLISH, max_size=4))
def test_joined_words_split_again(words):
    assert shlex.split(join_words(words)) == words
