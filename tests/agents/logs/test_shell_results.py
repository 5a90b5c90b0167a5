import pytest

from threescore.agents.reading.shell_results import kind_of_command


@pytest.mark.parametrize(
    ("line", "cause", "paths"),
    [
        ("sed -n '1,220p' src/a.ts", "files", ("/w/src/a.ts",)),
        ("cd src && nl -ba a.rs | sed -n 5,9p; echo ---; cat /b.rs", "files", ("/w/src/a.rs", "/b.rs")),
        ("bash -lc 'head -50 a.py'", "files", ("/w/a.py",)),
        ("git show HEAD:a.py", "files", ("/w/a.py",)),
        ("rg -n total src | head", "search", ()),
        ("cd src && git grep total", "search", ()),
        ("cat a.py | grep total", "search", ()),
        ("cargo test 2>&1 | tail -20", "commands", ()),
        ("npm test | grep FAIL", "commands", ()),
        ("cat a.py && pytest", "commands", ()),
        ("sed -i s/a/b/ a.py", "commands", ()),
        ("cat > a.py <<EOF\nx = 1\nEOF", "commands", ()),
        ("cat 'unfinished", "commands", ()),
    ],
)
def test_output_is_named_for_what_it_holds(line, cause, paths):
    kind = kind_of_command(line, "Bash", "/w")
    assert (kind.cause, kind.paths) == (cause, paths)
