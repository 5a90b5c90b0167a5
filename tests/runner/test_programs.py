"""Finding what must be mounted for a program, and no more."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.bench_suites import write_files
from threescore.base.errors import ThreescoreError, UsageError
from threescore.bench.access import Grants
from threescore.bench.sandbox import Host, open_sandbox
from threescore.bench.sandbox.programs import find_program
from threescore.bench.sandbox.relay import outer_proxy
from threescore.bench.subjects.shell_line import read_shell_line


def mounted(access, home):
    return {str(mount.source.relative_to(home)) for mount in access.mounts}


def on_path(monkeypatch, *folders):
    monkeypatch.setenv("PATH", os.pathsep.join([*map(str, folders), os.defpath]))


def test_an_npm_agent_under_nvm(home, monkeypatch):
    write_files(home, {".nvm/v20/bin/node": "#!\n", ".nvm/v20/include/node/node.h": ""})
    write_files(
        home, {".npm/lib/node_modules/agent/cli.js": "#!/usr/bin/env -S node --x\n", ".npm/bin/x": ""}
    )
    (home / ".npm/bin/agent").symlink_to("../lib/node_modules/agent/cli.js")
    on_path(monkeypatch, home / ".npm/bin", home / ".nvm/v20/bin")
    program = find_program("agent")
    assert mounted(program, home) == {".npm/bin/agent", ".npm/lib/node_modules", ".nvm/v20"}
    assert str(home / ".nvm/v20/bin") in program.folders


def test_a_version_manager_s_shim(home, monkeypatch):
    real = home / ".pyenv/versions/3.12/bin/python3"
    files = {"shims/python3": "#!\n", "bin/pyenv": f"#!/bin/sh\necho {real}\n", real: "#!\n"}
    write_files(home / ".pyenv", {**files, "versions/3.12/lib/python3.12/os.py": ""})
    on_path(monkeypatch, home / ".pyenv/shims")
    assert mounted(find_program("python3"), home) == {".pyenv/versions/3.12"}


def test_a_lone_binary_does_not_bring_the_folder_around_it(home, monkeypatch):
    write_files(home, {".local/bin/agent": "#!\n", ".local/include/node/node.h": ""})
    on_path(monkeypatch, home / ".local/bin")
    assert mounted(find_program("agent"), home) == {".local/bin/agent"}


def test_a_mounted_program_is_on_the_path(home):
    write_files(home, {"tool/pyvenv.cfg": "", "tool/bin/helper": "#!\n"})
    access = Grants(paths=[home / "tool/bin/helper"]).access
    assert mounted(access, home) == {"tool"}
    assert access.env["PATH"].startswith(f"{home}/tool/bin:")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("./agent.sh --in notes.txt", "{here}/agent.sh --in notes.txt"),
        ("echo é; A=1 env B=2 bash -x agent.sh", "echo é; A=1 env B=2 bash -x {here}/agent.sh"),
        ('cat notes.txt | "$HOME/own.sh" > agent.sh', "cat notes.txt | {home}/own.sh > agent.sh"),
        ("sh -c agent.sh", "sh -c agent.sh"),
        ("python3 calc.py", "python3 calc.py"),
    ],
)
def test_only_what_a_line_runs_is_given_its_full_path(home, tmp_path, line, expected):
    write_files(tmp_path, {"agent.sh": "", "notes.txt": "", "calc.py": "", home / "own.sh": ""})
    assert read_shell_line(line).for_workspace({"calc.py"}) == expected.format(here=tmp_path, home=home)


@settings(max_examples=60)
@given(st.text("ab ;|&$(){}'\"\\\n<é\udcff", max_size=30))
def test_a_line_that_names_no_file_is_left_as_written(text):
    assert read_shell_line(f"x{text}").for_workspace(()) == f"x{text}"


def test_hosts():
    written = ["API.example.com", "http://box/v1", "localhost:11434", "http://user:word@[::1]:8000"]
    assert [str(Host.parse(text)) for text in written] == [
        "api.example.com:443",
        "box:80",
        "localhost:11434",
        "[::1]:8000",
    ]
    for wrong in ("", "a b", "a:port", "a..b", "http://[x"):
        with pytest.raises(UsageError):
            Host.parse(wrong)


def test_this_machine_s_own_proxy_is_used_where_it_applies():
    env = {"HTTPS_PROXY": "proxy.example:8080", "NO_PROXY": ".inside.example"}
    assert outer_proxy(Host("api.example.com", 443), env).port == 8080
    assert outer_proxy(Host("model.inside.example", 443), env) is None
    assert outer_proxy(Host("localhost", 8000), env) is None


@pytest.mark.parametrize(
    ("platform", "bwrap", "words"),
    [
        ("darwin", None, "only on Linux"),
        ("linux", None, "apt install bubblewrap"),
        ("linux", "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1\n", "No permissions.*user namespaces"),
    ],
)
def test_without_bubblewrap_it_says_what_to_do(monkeypatch, tmp_path, platform, bwrap, words):
    monkeypatch.setattr("sys.platform", platform)
    monkeypatch.setenv("PATH", str(write_files(tmp_path, {"bwrap": bwrap})))
    with pytest.raises(ThreescoreError, match=f"{words}.*--no-sandbox"):
        open_sandbox()
