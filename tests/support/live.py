"""A small project, a scratch home and a real agent CLI, with threescore installed as a user would have it."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.agent_clis import prepare_home, run_agent
from tests.support.model_server import SUBTASK, Tool
from threescore.shell.storage.journal import read_journal
from threescore.shell.storage.records import CommandRecord, FetchRecord

BIN = Path(sys.executable).parent
PROJECT = {
    "test_good.py": "import pytest\n\n@pytest.mark.parametrize('n', range(120))\ndef test_good(n): ...\n",
    "test_bad.py": "from test_good import test_good\n\ndef test_total():\n    assert 2 + 2 == 5\n",
    # The pauses are for OpenCode on a busy machine. It shows only what follows a read of over 100 KB,
    # and stops reading when a command exits.
    "long.sh": "#!/bin/sh\nseq -f 'step %g went well' 8000\nsleep 1\n"
    "seq -f 'step %g went well' 8001 9000\necho 'the last words'\nsleep 1\nexit 3\n",
    "Makefile": "test-%:\n\t@touch $(or $(MARKS),.)/$*.ran\n\t@seq -f 'checked case %g went well' 300\n",
}
# The arguments that let the agent run anything, in its sandbox where it has one. The prompt comes last.
UNATTENDED = {
    "claude-code": ["--allowedTools=Bash,Agent", "-p"],
    "codex": ["exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write"],
    "gemini-cli": ["--yolo", "-p"],
    "opencode": ["run"],
    "copilot-cli": ["--allow-all-tools", "-p"],
    "kilo": ["run", "--auto"],
}
PLUGIN_AGENTS = ("opencode", "kilo")
_TASK = {"description": "Run tests", "prompt": SUBTASK}
DELEGATION = {
    "claude-code": [Tool("Agent", {**_TASK, "subagent_type": "general-purpose", "run_in_background": False})],
    "codex": [
        Tool(
            "spawn_agent", {"task_name": "tests", "message": SUBTASK, "fork_turns": "none"}, "collaboration"
        ),
        Tool("wait_agent", {"timeout_ms": 300_000}, "collaboration"),
    ],
    "gemini-cli": [Tool("invoke_agent", {"agent_name": "generalist", "prompt": SUBTASK})],
    **{agent: [Tool("task", {**_TASK, "subagent_type": "general"})] for agent in PLUGIN_AGENTS},
    "copilot-cli": [Tool("task", {**_TASK, "name": "tests", "agent_type": "task", "mode": "sync"})],
}


class Desk:
    """threescore lives at a path with spaces, quotes and a dollar sign, and is not on the agent's PATH."""

    def __init__(self, agent, home, folder, model):
        self.agent, self.home, self.model = agent, home, model
        self.workspace, self.program = folder / "my project", folder / """it's "my" $HOME""" / "threescore"
        tools, temp = folder / "tools", folder / "temp"
        for made in (self.workspace, self.program.parent, tools, temp):
            made.mkdir()
        shutil.copy(BIN / "threescore", self.program)
        (tools / "pytest").symlink_to(BIN / "pytest")
        (tools / "gmake").symlink_to(shutil.which("make"))
        for name, text in PROJECT.items():
            (self.workspace / name).write_text(text)
        (self.workspace / "long.sh").chmod(0o755)
        subprocess.run(["git", "init", "-q"], cwd=self.workspace, check=True)

        self.environment = prepare_home(agent, home, model.url, self.workspace)
        folders = [entry for entry in self.environment["PATH"].split(os.pathsep) if entry != str(BIN)]
        path = os.pathsep.join([str(tools), *folders])
        self.environment.update(PATH=path, TMPDIR=str(temp), PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
        self.write(".bash_profile", f"export PATH={shlex.quote(path)}\n")
        if agent == "codex":  # The scratch home is under /tmp, and must be read-only as a real one is.
            self.append(".codex/config.toml", "sandbox_workspace_write.exclude_slash_tmp = true\n")

    def write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))

    def append(self, name, text):
        self.write(name, (self.home / name).read_text() + text)

    def merge(self, name, settings):
        path = self.home / name
        self.write(name, {**(json.loads(path.read_text()) if path.exists() else {}), **settings})

    def threescore(self, *arguments, check=True):
        command = [self.program, *arguments]
        return subprocess.run(
            command, env=self.environment, cwd=self.workspace, capture_output=True, text=True, check=check
        ).stdout

    def install(self, *options):
        self.threescore("install", self.agent, "--yes", *options)

    def run(self, steps, arguments=None, subagent_steps=(), prompt="fix the thing"):
        self.model.play(steps, subagent_steps)
        arguments = [*(arguments or UNATTENDED[self.agent]), prompt]
        return run_agent(self.agent, arguments, self.environment, self.workspace)


def journal(kind=CommandRecord):
    records, position = [], ""
    while (batch := read_journal(position)).records:
        records, position = records + batch.records, batch.position
    return [record for record in records if isinstance(record, kind)]


def fetches():
    return journal(FetchRecord)
