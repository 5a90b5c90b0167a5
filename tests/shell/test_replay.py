"""A replay is never stale."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.shell import commands, fake_pytest, script
from threescore.shell.cache.checkers import checker_programs
from threescore.shell.cache.inputs import inputs_of
from threescore.shell.cache.snapshot import NotCacheable, Snapshot, content_digest

FINDING = 'src/app.py:3: error: Name "x" is not defined  [name-defined]'


class Project:
    """A repository with a virtual environment beside it, and a checker that counts its runs."""

    def __init__(self, base, home, threescore):
        self.base, self.home, self.root, self._threescore = base, home, base / "repo", threescore
        self.env = {}
        for path, text in {
            "repo/.git/HEAD": "ref",
            "repo/.gitignore": "generated\nnode_modules",
            "repo/src/app.py": "x = 1",
            "repo/src/main.ts": "import '../../shared/util'",
            "repo/generated/stubs.pyi": "",
            "repo/node_modules/left-pad/index.d.ts": "",
            "repo/ruff.toml": 'extend = "../team/base.toml"',
            "team/base.toml": 'extend = "../company/base.toml"',
            "company/base.toml": "",
            "shared/util.ts": "",
            "linked/lib.py": "",
            "editable/lib.py": "",
            "argument/lib.py": "",
            "venv/pyvenv.cfg": "include-system-site-packages = false",
            "venv/lib/python3.11/site-packages/dep/__init__.py": "",
            "venv/lib/python3.11/site-packages/dev.pth": str(base / "editable"),
        }.items():
            self.write(path, text)
        (self.root / "link").symlink_to("../linked")
        (self.root / "loop").symlink_to(".")
        self.install(f"echo '{FINDING}'; mkdir -p .mypy_cache; echo $$ > .mypy_cache/x; exit 1")

    def write(self, path, text):
        (self.base / path).parent.mkdir(parents=True, exist_ok=True)
        (self.base / path).write_text(text)

    def install(self, body):
        self.write("venv/bin/mypy", f"#!{self.base}/venv/bin/python\necho >> {self.home}/runs\n{body}\n")
        (self.base / "venv/bin/mypy").chmod(0o755)
        if not (self.base / "venv/bin/python").exists():
            (self.base / "venv/bin/python").symlink_to("/bin/sh")

    def check(self, *arguments, **options):
        tool = self.base / "venv/bin/mypy"
        arguments = arguments or ("src", "../argument")
        return self._threescore(
            "run", "--", tool, *arguments, cwd=self.root, env=self.env, expect=None, **options
        )

    @property
    def runs(self):
        return len((self.home / "runs").read_text())


@pytest.fixture
def project(tmp_path, home, threescore):
    return Project(tmp_path, home, threescore)


def test_an_unchanged_check_is_replayed_and_says_so(project):
    first, second = project.check(), project.check()
    assert project.runs == 1
    assert (first.code, second.code) == (1, 1)
    assert second.out.endswith(first.out) and FINDING in second.out
    assert "replayed" in second.out and "THREESCORE_FRESH=1" in second.out
    assert [(r.lookup, r.hit, r.replayed) for r in commands()] == [(True, False, False), (True, True, True)]
    project.env = {"THREESCORE_FRESH": 1}
    assert project.check().out == first.out
    assert project.runs == 2


def same_size_same_time(project):
    path = project.root / "src/app.py"
    before = path.stat()
    path.write_text("x = 2")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def retarget_link(project):
    (project.root / "link").unlink()
    (project.root / "link").symlink_to("../company")


CHANGED_FILES = [
    *("repo/untracked.py", "repo/generated/stubs.pyi", "repo/node_modules/left-pad/index.d.ts"),
    *(
        "mypy.ini",
        "team/base.toml",
        "company/base.toml",
        "shared/util.ts",
        "linked/lib.py",
        "argument/lib.py",
    ),
    *("venv/lib/python3.11/site-packages/dep/__init__.py", "editable/lib.py", "repo/.git/info/exclude"),
]
CHANGES = {
    **{path: lambda project, path=path: project.write(path, "changed") for path in CHANGED_FILES},
    "same size and time": same_size_same_time,
    "link": retarget_link,
    "deleted": lambda project: (project.root / "untracked.py").unlink(),
    "renamed": lambda project: (project.root / "src/app.py").rename(project.root / "src/b.py"),
    "home settings": lambda project: (project.home / ".mypy.ini").touch(),
    "config folder": lambda project: project.write(project.home / ".config/mypy/config", ""),
    "tool": lambda project: project.install("echo newer"),
    "environment": lambda project: project.env.update(ANYTHING="1"),
    "raw output": lambda project: shutil.rmtree(project.home / ".local/share/threescore/raw"),
}


def test_every_kind_of_change_forces_a_run(project):
    project.check()
    for name, change in CHANGES.items():
        before = project.runs
        project.check()
        assert project.runs == before, f"not replayed before: {name}"
        change(project)
        project.check()
        assert project.runs == before + 1, f"stale after: {name}"


def test_outside_a_repository_the_project_reaches_up_to_its_settings(project):
    shutil.rmtree(project.root / ".git")
    project.write("repo/pyproject.toml", "")
    project.root = project.root / "src"
    project.check("."), project.check(".")
    project.write("repo/generated/stubs.pyi", "changed")
    project.check(".")
    assert project.runs == 2


@pytest.mark.parametrize("body", ["echo $$ > src/app.py", "kill -9 $$", "exit 134"])
def test_a_run_that_changed_files_or_crashed_is_not_replayed(project, body):
    project.install(body)
    project.check(), project.check()
    assert project.runs == 2


def test_the_tool_behind_a_wrapper_script_counts(threescore, home):
    real = script(home / "opt/real", "echo one")
    wrapper = script(home / "bin/eslint", f'exec {real} "$@"')
    threescore("run", "--", wrapper)
    assert "replayed" in threescore("run", "--", wrapper).out
    script(real, "echo two")
    assert threescore("run", "--", wrapper).out == "two\n"


def test_a_pyenv_shim_stands_for_the_chosen_python(tmp_path, home):
    shim = script(home / ".pyenv/shims/python", "")
    for version in ("3.11.7", "3.12.1"):
        (home / f".pyenv/versions/{version}/lib/python3").mkdir(parents=True)
    with pytest.raises(NotCacheable):
        inputs_of(["python"], [str(shim)], str(tmp_path), reads_git=False)
    Path(".python-version").write_text("3.12")
    inputs = " ".join(inputs_of(["python"], [str(shim)], str(tmp_path), reads_git=False))
    assert "3.12.1/lib/python3/site-packages" in inputs and "3.11.7" not in inputs


def test_an_isolated_environment_does_not_depend_on_its_base_python(project):
    project.write("venv/pyvenv.cfg", f"home = {project.base}/base\ninclude-system-site-packages = false")
    project.check()
    project.write("base/lib/python3.11/site-packages/other.py", "")
    project.check()
    assert project.runs == 1


def test_input_on_stdin_forces_a_run(project):
    project.check(), project.check(stdin="code"), project.check()
    assert project.runs == 3


def test_recent_files_are_compared_by_content(tmp_path):
    (tmp_path / "a").write_text("1")
    [[path, digest]] = Snapshot([str(tmp_path)]).recent_contents()
    (tmp_path / "a").write_text("2")
    assert content_digest(path) != digest


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        *(
            (line, True)
            for line in ("mypy .", "ruff check", "ruff format --check", "tsc --noEmit", "eslint .")
        ),
        *((line, True) for line in ("python -m mypy .", "prettier --check .", "npx eslint .")),
        *(
            (line, False)
            for line in ("ruff check --fix", "ruff format", "tsc", "tsc --noEmit false", "pytest")
        ),
        *((line, False) for line in ("eslint --fix-dry-run .", "eslint -o out .", "ruff check -", "npx tsc")),
        *((line, False) for line in ("mypy --html-report out .", "npm run lint", "prettier -c -w .", "make")),
    ],
)
def test_which_commands_can_be_replayed(tmp_path, monkeypatch, line, expected):
    script(tmp_path / "bin" / line.split()[0], "")
    script(tmp_path / "node_modules/.bin/eslint", "")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert bool(checker_programs(line.split(), str(tmp_path))) is expected


def test_tests_are_replayed_only_if_the_user_opts_in(threescore, home):
    tool = fake_pytest(home / "bin")
    opt_in = f'[run]\nreplay = ["{tool}"]'
    Path(".threescore.toml").write_text(opt_in)
    for _ in range(2):
        assert "ignoring run.replay" in threescore("run", "--", tool).err
    Path(".threescore.toml").unlink()
    (home / ".config/threescore").mkdir(parents=True)
    (home / ".config/threescore/settings.toml").write_text(opt_in)
    threescore("run", "--", tool), threescore("run", "--", tool)
    assert [record.replayed for record in commands()] == [False, False, False, True]


def test_the_real_ruff(threescore):
    subprocess.run(["git", "init", "-q"], check=True)
    ruff = Path(sys.executable).with_name("ruff")
    Path("a.py").write_text("import os\n")
    for is_replay in (False, True):
        out = threescore("run", "--", ruff, "check", expect=1).out
        assert "F401" in out and ("replayed" in out) is is_replay
    Path("a.py").write_text("x = 12345\n")
    assert "F401" not in threescore("run", "--", ruff, "check").out


def test_a_replay_keeps_the_streams_apart(project):
    project.install("echo 'warning: old setting' >&2; echo '[]'")
    first, second = project.check(), project.check()
    assert project.runs == 1
    assert (first.out, second.out) == ("[]\n", "[]\n")
    assert second.err.endswith(first.err) and "replayed" in second.err


def test_a_log_saved_beside_the_project_is_not_taken_for_settings(project):
    project.install(f"echo run >> {project.base}/mypy.out; echo run >> {project.base}/mypy_calls")
    project.check(), project.check()
    assert project.runs == 1
