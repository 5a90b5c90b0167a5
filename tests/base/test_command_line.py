import shlex
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threescore.base.command_line import join_words, printed_files, read_line, unsliced
from threescore.base.command_line.plain import plain_commands

SHELLISH = st.text(" \t\n'\"\\$`|&;<>()*?~#=!{}ab2é", max_size=25)


def steps(text):
    line = read_line(text)
    assert line.is_understood
    return [" ".join([step.program, *step.arguments]) for step in line.steps if step.program]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Let's check\ncat a # it's here", ["cat a"]),
        ("echo a#b 'c;d' \"e|f\" g\\ h $'i\\'j' \\\n k", ["echo a#b c;d e|f g h i'j k"]),
        ("(cd a && make) || { echo no; exit 1; } &", ["cd a", "make", "echo no", "exit 1"]),
        ("cat <<'END' | wc\nit's $(not) run\nEND\nls", ["cat", "wc", "ls"]),
        ("cat <<-A <<B\n\tit's $(date)\n\tA\nx\nB", ["cat", "date"]),
        ("x=\"$(cat <<'E'\na) it's\nE\n)\"; y=`pwd`", ["cat", "pwd"]),
        ("diff <(ls a) b", ["ls a", "diff <(ls a) b"]),
        (
            "for f in $(ls); do if [[ $f =~ (a|b) ]]; then x; elif y; then :; else z; fi; done",
            ["ls", "x", "y", ":", "z"],
        ),
        ("for ((i=0; i<(2+1); i++)); do a; done; until b; do ((n++)); done", ["a", "b"]),
        ("case $x in a|b) c;; (d) e;& *) ;; esac", ["c", "e"]),
        ("f() { a; }; function g { b; }; list=(c\n$(d)); n=$((1<<2))", ["a", "b", "d"]),
        ("2>/dev/null a >b c 2>&1 <d &>>e <<<f", ["a c"]),
        ("! time -p (a)", ["a"]),
        ("echo done if", ["echo done if"]),
        ("bash --norc -euo pipefail -O extglob -c 'a; b' name", ["a", "b"]),
        ("/bin/zsh -l -c -- \"sh -xc 'a'\"; eval 'b c'", ["a", "b c"]),
        ("bash run.sh -c x", ["bash run.sh -c x"]),
        ("A=1 sudo -Eu bob env -u X B=2 timeout -k 5 1m nice -n 3 uv run --with x y", ["y"]),
        ("timeout $T xargs -n1 -I {} npx -y tsc@5 -b; python3 -u -m pytest", ["tsc -b", "pytest"]),
        ("command -v cat; env", ["command -v cat", "env"]),
        ("git --no-pager -c a=b -C c --git-dir d log -p; git --version", ["git log -p", "git --version"]),
        ('"$VENV/bin/pytest" -q', ["pytest -q"]),
    ],
)
def test_the_programs_of_a_line(text, expected):
    assert steps(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("a '", 'a "', "a $(b", "a `b", "a ${b", "a |", "a &&", "; a", "a ;; b", "(a", "a)", "a >", "{ a }"),
        *("if a; then b", "a; done", "cat <<E\nx", "a (b) c", "(a) b", "$PAGER a", "$(which cat) a"),
        *('bash -c "$X"', "bash -c 'a \"'", 'eval "$(a)"', "a | sh", "bash <<E\ncat a\nE", "env -S 'cat a'"),
    ],
)
def test_a_line_that_is_not_valid_or_hides_its_program_is_not_understood(text):
    assert not read_line(text).is_understood


def test_a_line_that_was_cut_short_still_names_its_programs():
    assert [step.program for step in read_line("cd a && python -c 'import").steps] == ["cd", "python"]


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("sed -n '1,80p' a.py; sed -n -e 1p -e 9p b.py", ["a.py", "b.py"]),
        ("cd src && nl -b a ./a.py | sed -n 1,9p; cat /etc/hosts ~/x", ["src/a.py", "/etc/hosts", "~/x"]),
        ("head -n 20 a b; tail -n +5 c; cut -d : -f 1 <d", ["a", "b", "c", "d"]),
        ("git -C x show HEAD~1:a.py | head; git show HEAD", ["a.py"]),
        ("jq --arg k v . a.json; awk -F , '{print}' b.csv", ["a.json", "b.csv"]),
        ('x=$(<a); echo "$x $(cat b)"; while read -r l; do echo "$l"; done <c', ["a", "b", "c"]),
        ("cat a | wc -l; cat b >c; (cat d) >e; cat f | sort >g; sed -i s/a/b/ h; kill $(cat i)", []),
        ("pytest | tail -n 20; cat <<E\nx\nE", []),
        ("cat a >&2; cat b 2>/dev/null", ["a", "b"]),
    ],
)
def test_the_files_that_a_line_prints(text, files):
    assert printed_files(read_line(text).steps) == files


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("pytest 2>&1 | grep FAIL | head -5", "pytest"),
        ("cd é && go test ./... 2>&1 | tail -40", "cd é && go test ./..."),
        ("cd a; make | tail 2>/dev/null", "cd a; make"),
        ("sh -ec 'pytest -q | tail'", "pytest -q"),
        *((text, text) for text in ("cat a | psql", "grep 'a|b' x", "a || cat b", "python <<E | tail\nx\nE")),
    ],
)
def test_unsliced(text, source):
    assert unsliced(text) == source


def test_a_plain_line_is_split():
    assert plain_commands("cd a&&pytest -k 'a | b' 2>&1 | tail") == [
        ["cd", "a"],
        ["pytest", "-k", "a | b"],
        ["tail"],
    ]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "A=1 ls",
            "ls *.py",
            "ls ~",
            'echo "$A"',
            "a\nb",
            "a > b",
            "a # b",
            "time a",
            "a | time b",
            "'if' a",
            "",
            "a '",
            "a &",
            "a;",
        ),
        *(
            "(a)",
            "! a",
            "a |& b",
            "a 2>&1 b",
            "a; 2>&1 b",
            "a $(b)",
            "a =b",
            "a \\b",
            "a {b,c}",
            "{ a; }",
            "a >&2",
        ),
    ],
)
def test_a_line_that_needs_more_of_a_shell_is_not_plain(text):
    assert plain_commands(text) is None


@settings(max_examples=100)
@given(st.lists(SHELLISH, max_size=4))
def test_joined_words_split_again(words):
    text = join_words(["a", *words])
    assert shlex.split(text) == read_line(text).words == ["a", *words]


def test_it_loads_nothing_slow():
    script = "import sys, threescore.base.command_line; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"re", "typing", "tree_sitter", "dataclasses"}.isdisjoint(loaded)


@pytest.mark.parametrize("line", ["eval 'make test'", "bash -c 'make test'", "make test 2>&1"])
def test_a_line_without_filters_is_unsliced_to_the_same_command(line):
    assert unsliced(line) == "make test"
