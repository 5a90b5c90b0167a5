"""Signals, terminals, questions, servers and slow runs. Each command waits for the test, not for a clock."""

import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import THREESCORE
from tests.support.shell import (
    PATIENCE,
    commands,
    fake_pytest,
    pytest_output,
    raw_id_of,
    read_until,
    script,
    started,
    wait_for,
)
from threescore.shell.run.liveness import asks_question, is_live, may_ask_question, says_ready


def stored_bytes(home):
    return sum(path.stat().st_size for path in home.glob(".local/share/threescore/raw/?????????"))


@pytest.mark.parametrize("name", ["TERM", "INT", "HUP", "USR1"])
def test_signals_reach_the_command(name):
    line = f"trap 'echo got it; exit 3' {name}; touch up; while :; do sleep 0.05; done"
    with started("sh", "-c", line) as run:
        wait_for(Path("up").exists)
        run.send_signal(getattr(signal, f"SIG{name}"))
        assert (run.stdout.read(), run.wait()) == (b"got it\n", 3)


def test_nohup_still_holds():
    with started(
        "sh", "-c", "kill -HUP $$; echo alive", preexec_fn=lambda: signal.signal(1, signal.SIG_IGN)
    ) as run:
        assert run.stdout.read() == b"alive\n"


@pytest.mark.parametrize("trap", ["", "trap '' TERM;"])
def test_a_stopped_test_run_is_not_lost(threescore, home, trap):
    tool = script(home / "bin/pytest", f"{trap} {fake_pytest(home, 'test_a')}; touch up; exec sleep 100")
    with started(tool) as run:
        wait_for(Path("up").exists)
        run.terminate()
        seen = read_until(run.stdout.fileno(), b"threescore show").decode()
        assert "test_a" in seen
        assert trap or run.wait() == 143
    assert threescore("show", raw_id_of(seen)).out == pytest_output("test_a")


def test_output_survives_sigkill_of_the_whole_group(home):
    body = f"{fake_pytest(home, 'test_a')}; read x; echo more; exec sleep 100"
    with started(script(home / "bin/pytest", body)) as run:
        wait_for(lambda: stored_bytes(home) == len(pytest_output("test_a")))
        run.stdin.write(b"\n")
        run.stdin.flush()
        # The wrapper reads again only once it has made ready for this.
        wait_for(lambda: stored_bytes(home) > len(pytest_output("test_a")))
        os.killpg(run.pid, signal.SIGKILL)
        assert run.stdout.read().decode() == pytest_output("test_a") + "more\n"


def test_a_background_grandchild_is_neither_awaited_nor_killed(threescore):
    os.mkfifo("go")
    assert (
        threescore("run", "--", "sh", "-c", "(read x < go; echo late; touch alive) & echo hi").out == "hi\n"
    )
    Path("go").write_text("\n")
    wait_for(Path("alive").exists)


@pytest.mark.parametrize("program", ["setup.sh", "make"])
def test_a_question_without_a_newline_is_shown(home, program):
    tool = script(
        home / program, "seq -f 'step %g done' 500; printf 'Overwrite? [y/N] '; read a; echo said $a"
    )
    with started(tool) as run:
        assert read_until(run.stdout.fileno(), b"[y/N] ").endswith(b"Overwrite? [y/N] ")
        assert run.communicate(b"y\n")[0] == b"said y\n"


def test_a_plainly_worded_prompt_is_shown_after_a_long_build(home):
    tool = script(home / "make", "seq -f 'step %g done' 500; printf 'Enter a name '; read a; echo said $a")
    with started(tool) as run:
        read_until(run.stdout.fileno(), b"Enter a name ")
        assert run.communicate(b"x\n")[0] == b"said x\n"


def test_a_program_that_a_build_starts_is_heard_whatever_it_says(home):
    tool = script(home / "make", "seq -f 'cc -c part%g.c' 100; echo Bereit auf 8000; read x")
    with started(tool, "run") as run:
        read_until(run.stdout.fileno(), b"8000\n")
        assert run.poll() is None


@pytest.mark.parametrize(
    ("program", "body"),
    [
        ("app", "echo Bereit auf 8000; read x"),
        ("app", "echo Listening on 8000; while :; do echo GET /; sleep 0.02; done"),
        ("make", "echo Listening on 8000; read x"),
    ],
)
def test_a_ready_line_is_seen_while_the_server_runs(home, program, body):
    with started(script(home / program, body)) as run:
        read_until(run.stdout.fileno(), b"8000\n")
        assert run.poll() is None


@pytest.mark.parametrize("program", ["pytest", "ci.sh"])
def test_a_slow_test_run_is_still_summarised(home, program):
    fake_pytest(home, "test_a")
    body = f"head -n 100 {home}/pytest.txt; sleep 2.5; tail -n +101 {home}/pytest.txt; exit 1"
    with started(script(home / "bin" / program, body)) as run:
        out = run.stdout.read().decode()
    assert "test_a" in out
    assert len(out) < len(pytest_output("test_a")) / 4
    assert commands()[0].summarized


@pytest.mark.parametrize("program", ["nodemon", "pytest"])
def test_a_reader_that_leaves_stops_the_command(home, program):
    with started(script(home / program, "touch up; exec yes")) as run:
        wait_for(Path("up").exists)
        run.stdout.close()
        assert run.wait(PATIENCE) == 141


def in_terminal(*command):
    leader, follower = pty.openpty()
    take_terminal = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    argv = [sys.executable, "-c", take_terminal, *THREESCORE, "run", "--", *map(str, command)]
    process = subprocess.Popen(argv, stdin=follower)
    os.close(follower)
    return leader, process


@pytest.mark.parametrize("by_keyboard", [True, False])
def test_an_interrupt_in_a_terminal_arrives_once(by_keyboard):
    counter = (
        "import signal, time; seen = []; signal.signal(2, lambda *_: seen.append(1)); open('up', 'w')\n"
        "while not seen: time.sleep(0.02)\ntime.sleep(0.6); print('interrupts', len(seen), 'end')"
    )
    terminal, run = in_terminal(sys.executable, "-c", counter)
    wait_for(Path("up").exists)
    os.write(terminal, b"\x03") if by_keyboard else run.send_signal(signal.SIGINT)
    assert b"interrupts 1 end" in read_until(terminal, b"end")
    assert run.wait(PATIENCE) == 0
    os.close(terminal)


def test_an_interactive_program_gets_the_terminal_itself(home):
    terminal, run = in_terminal(script(home / "vim", "test -t 1 && echo has terminal"))
    read_until(terminal, b"has terminal")
    assert run.wait(PATIENCE) == 0
    os.close(terminal)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        *(
            (line, True)
            for line in ("npm run dev", "tsc -w", "jest --watch", "tail -f x", "git add -p", "vite")
        ),
        *((line, True) for line in ("python -m http.server", "docker compose logs -f", "pnpm test:watch")),
        *((line, False) for line in ("npm run build:dev", "vite build", "git log -p", "pytest tests/server")),
        *((line, False) for line in ("grep -w dev x", "jest --watchAll=false", "cargo test server", "make")),
    ],
)
def test_live_commands(line, expected):
    assert is_live(line.split()) is expected


def test_progress_is_neither_a_question_nor_a_ready_line():
    for tail in (b"tests/a.py ....  [ 40%]", b"a.py::test[1] ", b"test slow ... ", b"Compiling:\n"):
        assert not asks_question(tail)
    for tail in (b"tests/a.py ..F", b"test slow ... ", b"Compiling serde\n", b"test_a (Case.test_a) ... ok"):
        assert not may_ask_question(tail)
    assert asks_question(b"\x1b[1mPassword:\x1b[0m ")
    assert not says_ready(b"Requirement already satisfied")
