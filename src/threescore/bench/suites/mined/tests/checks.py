"""A mined task's checks: put the commit's tests in place, run the test command, and read its reports."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import runner_reports
from verifier import confinement
from verifier.children import scratch_folder
from verifier.places import APP, TESTS
from verifier.report import Result

PLAN = json.loads((TESTS / "plan.json").read_text(encoding="utf-8"))
_LARGEST_REPORT = 64 << 20
_END_OF_OUTPUT = 500


def results():
    """The required tests. While a task is being mined none is required yet, and all are reported."""
    restore_tests()
    if PLAN["packages"] and not os.path.lexists(APP / "node_modules") and os.path.isdir(PLAN["packages"]):
        link_packages(Path(PLAN["packages"]), APP / "node_modules")
    passed, ending = run_tests()
    for name in PLAN["required"] or passed:
        if name == PLAN["wholeCommand"]:
            yield Result(name, passed[name], "" if passed[name] else ending)
        else:
            yield Result(name, passed.get(name, False), "" if name in passed else "It did not run.")


def restore_tests():
    planted = [Path(folder, "conftest.py") for folder in project_folders()]
    for path in (*planted, *(cleared_way_to(name) for name in PLAN["removed"])):
        remove(path)
    for source in (TESTS / "files").rglob("*"):
        if source.is_symlink() or source.is_file():
            target = cleared_way_to(source.relative_to(TESTS / "files"))
            remove(target)
            shutil.copy(source, target, follow_symlinks=False)


def cleared_way_to(name):
    """A path in the workspace, with real folders leading to it."""
    for folder in reversed(Path(name).parents):
        if (APP / folder).is_symlink() or not (APP / folder).is_dir():
            remove(APP / folder)
            (APP / folder).mkdir()
    return APP / name


def remove(path):
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def link_packages(source, destination):
    """A node_modules that tools can keep caches in, and whose links to the project lead to this copy."""
    destination.mkdir()
    for entry in source.iterdir():
        if entry.is_symlink():
            (destination / entry.name).symlink_to(os.readlink(entry))
        elif entry.name.startswith("@"):
            link_packages(entry, destination / entry.name)
        elif entry.name not in (".cache", ".vite", ".vite-temp"):
            (destination / entry.name).symlink_to(entry)


def run_tests():
    """Whether each test passed, by name, and the end of the command's output."""
    reports = scratch_folder()
    there_before = xml_files()
    variables = {name: value.replace("{reports}", str(reports)) for name, value in PLAN["variables"].items()}
    with tempfile.TemporaryFile() as log:
        process = confinement.start(
            ["bash", "-c", PLAN["command"].replace("{reports}", str(reports))],
            writable=[APP, tempfile.gettempdir(), "/tmp", "/dev"],
            cwd=APP,
            env={**os.environ, "HOME": str(scratch_folder()), "CI": "1", "NO_COLOR": "1", **variables},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        exit_code = process.wait()
        confinement.end_descendants()
        log.seek(0)
        output = log.read(_LARGEST_REPORT).decode(errors="replace")
    written = [*reports.iterdir(), *(path for path, _ in xml_files() - there_before)]
    texts = [path.read_text("utf-8", "replace") for path in sorted(written) if is_readable(path)]
    passed = runner_reports.read(output, texts, str(APP))
    return passed | {PLAN["wholeCommand"]: exit_code == 0}, output.strip()[-_END_OF_OUTPUT:]


def xml_files():
    """Each XML file in the workspace or named in the command, with the time of its last change."""
    named = [APP / word.rpartition("=")[2].strip("'\"") for word in PLAN["command"].split() if ".xml" in word]
    found = [path for folder in project_folders() for path in Path(folder).glob("*.xml")]
    return {(path, path.stat().st_ctime_ns) for path in (*named, *found) if os.path.isfile(path)}


def project_folders():
    for folder, inner, _ in os.walk(APP):
        inner[:] = [name for name in inner if name not in (".git", "node_modules", "site-packages")]
        yield folder


def is_readable(path):
    return path.is_file() and path.stat().st_size <= _LARGEST_REPORT
