"""Reading a suite, which may be a stranger's."""

import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.bench_suites import plain_suite, write_files
from threescore.base.errors import ThreescoreError
from threescore.bench.access import Grants, review, task_access
from threescore.bench.dockerfile import read_environment
from threescore.bench.globs import matches
from threescore.bench.tasks import load_suite
from threescore.bench.trees import File, write_tree


def tasks(files):
    return load_suite(plain_suite("suite", files=files)).tasks


def started_with(dockerfile, workdir=None):
    folder = write_files("environment", {"Dockerfile": dockerfile, "a.py": "", "app/src/b.py": ""})
    start = read_environment(folder, workdir)
    return (
        start.workdir,
        sorted(name for name, file in start.files.items() if file.kind == "file"),
        len(start.not_built),
    )


@pytest.mark.parametrize(
    ("dockerfile", "expected"),
    [
        (None, ("/app", ["a.py", "app/src/b.py"], 0)),
        ("WORKDIR /work\nCOPY . .", ("/work", ["a.py", "app/src/b.py"], 0)),
        ("COPY app/ /app/\nWORKDIR /app", ("/app", ["src/b.py"], 0)),
        (
            "WORKDIR /app\ncopy --chown=me a.py \\\n # why\n app/src lib/",
            ("/app", ["lib/a.py", "lib/b.py"], 0),
        ),
        ('COPY ["a.py", "/app/renamed.py"]', ("/app", ["renamed.py"], 0)),
        ("COPY *.py /app\nRUN pip install x", ("/app", ["a.py"], 1)),
        ("COPY a.py /etc/a.py\nCOPY ../../x /app/\nCOPY a.py /app/../x/", ("/app", [], 3)),
    ],
)
def test_starting_files_follow_the_dockerfile(dockerfile, expected):
    assert started_with(dockerfile) == expected


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(["COPY", "WORKDIR", "\n", "\\\n", ".", "..", "/", "app", "*", '["', "["]), max_size=9
    )
)
def test_no_dockerfile_puts_a_file_outside_the_workspace(words):
    _, names, _ = started_with(" ".join(words))
    assert not any(name.startswith("/") or ".." in name.split("/") for name in names)


@pytest.mark.parametrize(
    ("path", "pattern", "expected"),
    [
        ("src/a/b.py", "src/**", True),
        ("src/a/b.py", "src/", True),
        ("src", "src/**", False),
        ("src/a/b.py", "src/*", False),
        ("x", "**/x", True),
        ("pages/[id].js", "pages/[id].js", True),
        ("a/" * 90 + "b", "**/a/" * 40 + "c", False),
    ],
)
def test_globs(path, pattern, expected):
    assert matches(path, [pattern]) == expected


def test_canary_lines_are_no_part_of_the_instruction():
    (task,) = tasks({"instruction.md": "\ufeff<!-- harbor-canary GUID 1 -->\r\n\r\nFind the canary.\r\n"})
    assert task.instruction == "Find the canary.\r\n"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"tests/test.sh": None, "tests/other": ""}, "no tests/test.sh"),
        ({"task.toml": '[metadata]\nmust_pass = "a"'}, "must_pass"),
        ({"task.toml": "[verifier]\ntimeout_sec = nan"}, "timeout_sec"),
        ({"task.toml": '[environment]\nworkdir = "/tests/x"'}, "cannot work in"),
        ({"task.toml": '[[steps]]\nname = "one"'}, "several steps"),
        ({"instruction.md": "x" * 200_000}, "larger than"),
    ],
)
def test_a_task_that_cannot_run_is_refused_by_name(files, words):
    with pytest.raises(ThreescoreError, match=words):
        tasks(files)


@pytest.mark.parametrize("part", ["solution", "environment", "environment/Dockerfile"])
def test_a_link_out_of_the_suite_is_refused(home, part):
    suite = plain_suite("suite")
    (suite / "add" / part).rename(home / "private")
    (suite / "add" / part).symlink_to(home / "private")
    with pytest.raises(ThreescoreError, match="link out of the suite"):
        load_suite(suite)


@pytest.mark.parametrize("wanted", [".", ".ssh", ".local", "innocent/node_modules"])
def test_a_suite_cannot_mount_private_folders_by_itself(home, wanted):
    write_files(home, {".ssh/id": "", "pyvenv.cfg": "", ".local/include/node/x.h": "", "innocent/a": ""})
    (home / "innocent/node_modules").symlink_to(home / ".ssh")
    asking = tasks({"task.toml": f'[metadata]\nmounts = [{{ source = "{home / wanted}", target = "/env" }}]'})
    with pytest.raises(ThreescoreError, match="pass --mount"):
        review(asking, Grants())
    assert review(asking, Grants(paths=[home])) == [(home / wanted).resolve()]


def test_a_suite_gets_only_the_variables_that_were_passed(monkeypatch):
    monkeypatch.setenv("TOKEN", "private")
    (task,) = tasks({"task.toml": '[environment.env]\nA = "${TOKEN:-none}"\n[verifier.env]\nB = "${TOKEN}"'})
    assert task_access(task, Grants()).env["A"] == "none"
    with pytest.raises(ThreescoreError, match="pass --env TOKEN"):
        review([task], Grants())
    assert task_access(task, Grants.parse([], ["TOKEN"], [], None)).env["A"] == "private"


def test_nothing_is_written_through_a_link(home):
    source = str(write_files(".", {"content": "x"}) / "content")
    write_tree({"door": File("", "link", link=str(home)), "door/planted": File(source, "file")}, Path("copy"))
    assert os.listdir(home) == []
