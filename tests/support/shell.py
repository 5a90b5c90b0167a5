"""Stand-in tools and small helpers for the tests of `run`."""

import os
import re
import select
import subprocess
import time
from contextlib import contextmanager

from tests.support.command import THREESCORE
from threescore.shell.storage.journal import read_journal
from threescore.shell.storage.records import CommandRecord

PATIENCE = 60


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def pytest_output(*failing, passing=200, seconds="0.52"):
    lines = ["=" * 29 + " test session starts " + "=" * 30, f"collected {passing + len(failing)} items", ""]
    lines += [f"tests/test_cart.py::test_case_{n} PASSED  [{n * 100 // passing:3}%]" for n in range(passing)]
    lines += [f"tests/test_cart.py::{name} FAILED  [100%]" for name in failing]
    if failing:
        lines += ["", "=" * 35 + " FAILURES " + "=" * 35]
    for name in failing:
        lines += [f"{'_' * 30} {name} {'_' * 30}", "", f"    def {name}():", "        cart = Cart(prices)"]
        lines += [">       assert cart.total() == 7", "E       assert 5 == 7", ""]
        lines += [f"tests/test_cart.py:{len(name)}: AssertionError"]
    if failing:
        lines += ["=" * 27 + " short test summary info " + "=" * 28]
        lines += [f"FAILED tests/test_cart.py::{name} - assert 5 == 7" for name in failing]
    counts = f"{len(failing)} failed, " * bool(failing) + f"{passing} passed"
    return "\n".join([*lines, f"{'=' * 20} {counts} in {seconds}s {'=' * 20}", ""])


def fake_pytest(folder, *failing, **options):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pytest.txt").write_text(pytest_output(*failing, **options))
    return script(folder / "pytest", f"cat {folder}/pytest.txt; exit {int(bool(failing))}")


def raw_id_of(text):
    return re.search(r"threescore show (\w+)", text)[1]


def commands():
    return [record for record in read_journal().records if isinstance(record, CommandRecord)]


@contextmanager
def started(*command, **options):
    """`threescore run` in a process group of its own, which is ended afterwards."""
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **options}
    argv = [*THREESCORE, "run", "--", *map(str, command)]
    with subprocess.Popen(argv, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, 9)


def read_until(descriptor, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([descriptor], [], [], PATIENCE)[0], f"never saw {wanted!r} in {seen!r}"
        chunk = os.read(descriptor, 65536)
        assert chunk, f"ended without {wanted!r}: {seen!r}"
        seen += chunk
    return seen


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
