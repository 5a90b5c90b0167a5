import subprocess

import pytest

from threescore.agents.reading.repositories import repository_of


def git(*arguments):
    subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *arguments], check=True)


def test_worktrees_and_subfolders_lead_to_the_main_checkout(tmp_path):
    git("init", "-q", "shop")
    git("-C", "shop", "commit", "-q", "--allow-empty", "-m", "Start")
    git("-C", "shop", "worktree", "add", "-q", "../elsewhere")
    found = {repository_of(str(tmp_path / folder)) for folder in ("shop", "shop/gone/deep", "elsewhere")}
    assert found == {str(tmp_path / "shop")}


def test_a_submodule_is_its_own_repository(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/.git").write_text("gitdir: ../.git/modules/lib\n")
    assert repository_of(str(tmp_path / "lib")) == str(tmp_path / "lib")


def test_a_home_folder_in_git_does_not_swallow_projects(home):
    (home / ".git").mkdir()
    assert repository_of(str(home / "notes")) == str(home / "notes")


@pytest.mark.parametrize(
    ("folder", "clues", "repo"),
    [
        ("/gone/shop/.claude/worktrees/x/src", {}, "/gone/shop"),
        ("/gone/shop/.worktrees/x", {}, "/gone/shop"),
        ("/gone/shop.worktrees/x", {}, "/gone/shop"),
        ("C:\\work\\shop\\.worktrees\\x", {}, "C:/work/shop"),
        ("/gone/shop/web", {"previous": "/gone/shop"}, "/gone/shop"),
        ("/gone/shop2", {"previous": "/gone/shop"}, "/gone/shop2"),
        (
            "/gone/.codex/worktrees/1a/x",
            {"remote": "https://me:secret@example.com/a/shop.git"},
            "example.com/a/shop",
        ),
    ],
)
def test_a_folder_that_is_gone(folder, clues, repo):
    assert repository_of(folder, **clues) == repo
