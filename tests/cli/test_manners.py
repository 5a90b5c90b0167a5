"""What holds for every command."""

import re
import subprocess

import click
import pytest

from tests.support.command import THREESCORE
from tests.support.logs.claude_code import ClaudeLog
from threescore import __version__
from threescore.cli.root import threescore as root


def commands_under(group, path="threescore"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield f"{path} {name}", command
        if isinstance(command, click.Group):
            yield from commands_under(command, f"{path} {name}")


def test_every_help_has_an_example_and_explains_its_options():
    every = dict(commands_under(root))
    assert [path for path, command in every.items() if "Example" not in (command.help or "")] == []
    options = (
        (path, one)
        for path, command in every.items()
        for one in command.params
        if isinstance(one, click.Option)
    )
    assert [(path, option.name) for path, option in options if not option.help and not option.hidden] == []


def test_version(threescore):
    assert threescore("--version").out == f"threescore {__version__}\n"


def test_a_mistyped_command_is_named(threescore):
    assert "Did you mean 'tasks'?" in threescore("taks", expect=2).err


def test_completion(threescore):
    asked = {"_THREESCORE_COMPLETE": "bash_complete", "COMP_WORDS": "threescore cost --b", "COMP_CWORD": 2}
    assert threescore(env=asked).out.split() == ["plain,--by", "plain,--branch"]


@pytest.mark.parametrize("command", ["export", "tasks", "--help"])
def test_a_closed_pipe_is_quiet(home, command):
    ClaudeLog(home).ask("fix it").save()
    with subprocess.Popen([*THREESCORE, command], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_no_color(home, threescore):
    ClaudeLog(home).ask("fix it").save()
    assert "\x1b[32m" in threescore("tasks", env={"FORCE_COLOR": 1, "TERM": "xterm"}).out
    assert "\x1b[32m" not in threescore("tasks", env={"FORCE_COLOR": 1, "TERM": "xterm", "NO_COLOR": 1}).out


def test_a_terminal_that_is_not_utf_8(home, threescore):
    ClaudeLog(home).ask("fix the 价格").save()
    assert "First-try wins" in threescore("--since", "all", env={"PYTHONIOENCODING": "ascii"}).out


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path, threescore):
    (tmp_path / "file").touch()
    assert (
        "THREESCORE_HOME" in threescore("sync", env={"THREESCORE_HOME": tmp_path / "file/data"}, expect=1).err
    )


def test_no_line_ends_in_padding(threescore):
    assert [line for line in threescore("demo").out.splitlines() if line != line.rstrip()] == []


def test_a_narrow_terminal_gets_the_figures_without_broken_bars(threescore):
    narrow = threescore("demo", env={"COLUMNS": 40}).out
    assert max(map(len, narrow.splitlines())) <= 40
    assert re.search(r"\n  \d+ \w{3} +\d+%  \d+ of \d+", narrow)
    assert {len(bar) for bar in re.findall("[━·]{2,}", narrow)} <= {10}
