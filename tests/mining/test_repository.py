import pytest

from threescore.bench.mining.findings import CommitRejected, Reason
from threescore.bench.mining.repository import Blob, Repository, write_snapshot
from threescore.bench.mining.screening import is_test, screen


def test_messages_are_read_whole(history):
    messages = ["Start\n\nSee commit 1", "", "Réparer\n\ncommit abc\nlast line"]
    ids = [history.commit(message, {"a": str(number)}) for number, message in enumerate(messages)]
    commits = Repository.at(history.root).commits("HEAD", 10)[::-1]
    assert [(commit.id, commit.message) for commit in commits] == list(zip(ids, messages, strict=True))


def test_a_snapshot_has_the_files_exactly_as_stored(history, tmp_path):
    files = {
        ".gitattributes": "tests export-ignore\nv export-subst\n",
        "tests/ü b.py": "a\r\n",
        "v": "$Format:%H$",
    }
    history.commit("Start", files)
    (history.root / "link").symlink_to("v")
    (history.root / "v").chmod(0o755)
    history.git("add", "--all")
    history.git("commit", "-m", "More")
    write_snapshot(Repository.at(history.root / "tests").snapshot("HEAD"), tmp_path / "copy")
    assert {name: (tmp_path / "copy" / name).read_bytes().decode() for name in files} == files
    assert (tmp_path / "copy" / "link").is_symlink()
    assert (tmp_path / "copy" / "v").stat().st_mode & 0o100


@pytest.mark.parametrize("path", ["../outside", "a/.GIT/config", "/outside"])
def test_a_path_that_leaves_the_project_is_refused(path, tmp_path):
    with pytest.raises(CommitRejected):
        write_snapshot({path: Blob("100644", b"")}, tmp_path / "copy")


def test_gits_variables_cannot_name_another_repository(history, monkeypatch):
    history.commit("Start", {"a": ""})
    monkeypatch.setenv("GIT_DIR", "elsewhere")
    assert len(Repository.at(history.root).commits("HEAD", 10)) == 1


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"README.md": "x", "tests/test_a.py": "x"}, Reason.NO_SOURCE),
        ({"a.py": "x"}, Reason.NO_TESTS),
        ({"a.py": "x\n" * 11, "tests/test_a.py": "x"}, Reason.TOO_LARGE),
    ],
)
def test_screening(files, reason, history):
    history.commit("Start", {"a.py": ""})
    history.commit("Change", files)
    repository = Repository.at(history.root)
    with pytest.raises(CommitRejected) as caught:
        screen(repository, repository.commits("HEAD", 1)[0], [], max_lines=10)
    assert caught.value.reason == reason


def test_which_files_are_tests():
    tests = ["tests/data/a.json", "pkg/a_test.go", "src/a.spec.ts", "test_a.py", "a/conftest.py", "test.js"]
    others = ["src/contest.py", "latest/a.py", "bin/test", "numpy/testing/utils.py", "checks/a.py"]
    assert [path for path in tests + others if is_test(path)] == tests
    assert is_test("checks/a.py", ["checks/**"])
