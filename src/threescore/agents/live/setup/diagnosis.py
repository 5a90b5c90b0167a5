"""Tests each link between an agent and threescore."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from threescore.agents import agents_with, title_of
from threescore.agents.live.dispatch import failure_file
from threescore.agents.live.setup.agent import Diagnosis, agents_present, project_root, setup_of
from threescore.agents.live.setup.changes import SettingsChange, plan_change
from threescore.agents.live.setup.launcher import InstallRequest, find_program
from threescore.base.errors import ThreescoreError
from threescore.base.files import make_private_folder
from threescore.base.folders import data_folder, settings_file
from threescore.base.settings import load_settings
from threescore.shell.caller import is_off

_PROBE_OUTPUT = (
    "=== test session starts ===\ncollected 200 items\n\n"
    + "".join(f"tests/test_probe.py::test_case_{n} PASSED [{n // 2:3}%]\n" for n in range(1, 201))
    + "\n=== 200 passed in 0.10s ===\n"
)
_PROBE_SECONDS = 60
NOT_INSTALLED = "Hooks are not installed."


def check_ourselves() -> Iterator[Diagnosis]:
    try:
        load_settings()
        has_file = os.path.exists(settings_file())
        yield Diagnosis("ok", f"Settings: {settings_file() if has_file else 'the defaults'}")
    except ThreescoreError as error:
        yield Diagnosis.of_error(error)
    try:
        make_private_folder(data_folder())
        with tempfile.TemporaryFile(dir=data_folder(), buffering=0) as file:
            file.write(b"probe")
        yield Diagnosis("ok", f"Data: {data_folder()}")
    except OSError as error:
        fix = "Free some space, correct its permissions, or set THREESCORE_HOME."
        yield Diagnosis("problem", f"Cannot write to {data_folder()}: {error.strerror}.", fix)
    if is_off():
        yield Diagnosis(
            "problem", "THREESCORE_OFF is set, so the hooks do nothing.", "Run: unset THREESCORE_OFF"
        )
    if os.path.isfile(failure_file()):
        failure = Path(failure_file()).read_text(errors="replace").strip()
        yield Diagnosis("note", f"A hook gave up: {failure}", f"Delete {failure_file()} to clear this.")


def check_agents() -> dict[str, list[Diagnosis]]:
    """Findings for each agent that is present or has our hooks."""
    found = {agent: list(_check_agent(agent)) for agent in agents_with("hooks")}
    for agent in agents_present():
        fix = f"They are optional. For summaries and live advice, run: threescore install {agent}"
        found[agent] = found[agent] or [Diagnosis("note", NOT_INSTALLED, fix)]
    return {agent: findings for agent, findings in found.items() if findings}


def problems_of_agent(request: InstallRequest) -> list[Diagnosis]:
    """What would keep the agent from running hooks that are in place."""
    try:
        return [finding for finding in setup_of(request.agent).check(request) if finding.status == "problem"]
    except ThreescoreError as error:
        return [Diagnosis.of_error(error)]


def _check_agent(agent: str) -> Iterator[Diagnosis]:
    setup, findings, paths = setup_of(agent), [], set()
    for project in (None, project_root()):
        try:
            request = InstallRequest(agent, find_program(), project)
            target = setup.target(request)
            if target.path in paths:  # the current folder is the home folder
                continue
            paths.add(target.path)
            change = plan_change(target, install=True)
            if target.programs(change.old):
                findings += [_check_entries(request, change), *setup.check(request)]
                findings += [] if _lacks_entries(request, change) else [_check_answer(request)]
        except ThreescoreError as error:
            findings.append(Diagnosis.of_error(error))
        except OSError as error:
            findings.append(
                Diagnosis("problem", f"{error.filename}: {error.strerror}.", "Check its permissions.")
            )
    yield from dict.fromkeys(findings)


def _check_entries(request: InstallRequest, change: SettingsChange) -> Diagnosis:
    path = change.target.path
    fix = f"Run: threescore install {request.agent}{' --project' if request.project else ''}"
    for program in sorted(change.target.programs(change.old) - {request.program}):
        if not os.access(program, os.X_OK):
            return Diagnosis("problem", f"The hooks in {path} call {program}, which is gone.", fix)
        if python := _missing_interpreter(program):
            return Diagnosis("problem", f"The hooks in {path} call {program}, whose {python} is gone.", fix)
        # We run no program that a settings file names, since a repository can supply that file.
        return Diagnosis(
            "note", f"The hooks in {path} call another copy, {program}, so were not tested.", fix
        )
    if _lacks_entries(request, change):
        return Diagnosis("problem", f"The hooks in {path} are incomplete or out of date.", fix)
    if change.is_needed:
        return Diagnosis("note", f"The hooks in {path} work, but this version has newer ones.", fix)
    return Diagnosis("ok", f"Hooks: {path}")


def _lacks_entries(request: InstallRequest, change: SettingsChange) -> bool:
    """Hooks that an older version installed still work without what has been added since."""
    return change.is_needed and not setup_of(request.agent).is_older_form(change)


def _missing_interpreter(program: str) -> str | None:
    """A script outlives the Python that it was installed with."""
    if not os.path.isfile(program):
        return None
    with open(program, "rb") as file:
        first = os.fsdecode(file.readline(1_024))
    interpreter = first[2:].split()[0] if first.startswith("#!/") else None
    return interpreter if interpreter and not os.path.exists(interpreter) else None


def _check_answer(request: InstallRequest) -> Diagnosis:
    """Run the installed line on a made-up command, in a scratch home so that nothing is recorded."""
    with tempfile.TemporaryDirectory() as scratch:
        event, payload = setup_of(request.agent).probe(Path(scratch), _PROBE_OUTPUT)
        try:
            answer = subprocess.run(
                ["/bin/sh", "-c", request.command(event)],
                input=json.dumps(payload).encode(),
                env={"HOME": scratch, "TMPDIR": scratch, "PATH": os.environ.get("PATH", os.defpath)},
                cwd=scratch,
                capture_output=True,
                timeout=_PROBE_SECONDS,
            ).stdout
        except subprocess.TimeoutExpired:
            answer = b""
    if answer.startswith(b"{"):
        return Diagnosis("ok", f"The hook answers a sample command as {title_of(request.agent)} expects.")
    fix = f"Check that {request.program} --version runs, and reinstall threescore if it does not."
    return Diagnosis("problem", "The hook gave no answer to a sample command.", fix)
