import os

import pytest

from threescore.history.sync.disk_cache import read_once

pytestmark = pytest.mark.skipif(not hasattr(os, "RWF_NOWAIT"), reason="this system takes no such hints")


@pytest.fixture
def let_go(monkeypatch):
    """The files that were let go. No test can pin a file in memory, so each one says where it is."""
    contents = []

    def read_if_in_memory(file, *_):
        if os.pread(file, 100, 0).startswith(b"disk"):
            raise BlockingIOError

    def advise(file, _start, _length, advice):
        if advice == os.POSIX_FADV_DONTNEED:
            contents.append(os.pread(file, 100, 0).decode())

    monkeypatch.setattr(os, "preadv", read_if_in_memory)
    monkeypatch.setattr(os, "posix_fadvise", advise)
    return contents


def files(folder, *contents):
    for content in contents:
        (folder / content).write_text(content)
    return [str(folder / content) for content in contents]


def test_only_files_that_came_from_the_disk_are_let_go_and_only_afterwards(tmp_path, let_go):
    with read_once(files(tmp_path, "disk 1", "memory", "disk 2")):
        assert let_go == []
    assert let_go == ["disk 1", "disk 2"]


def test_a_file_that_cannot_be_opened_or_is_deleted_meanwhile_is_passed_over(tmp_path, let_go):
    os.mkfifo(tmp_path / "pipe")
    paths = [str(tmp_path / "missing"), str(tmp_path / "pipe"), *files(tmp_path, "disk 1", "disk 2")]
    with read_once(paths):
        (tmp_path / "disk 1").unlink()
    assert let_go == ["disk 2"]
