"""The command runs once, as it was given, and its output and exit code arrive."""

import os
import resource
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import THREESCORE
from tests.support.shell import commands, fake_pytest, pytest_output, raw_id_of, script

NOWHERE = {"THREESCORE_HOME": "/dev/null/data", "TMPDIR": "/dev/null/tmp"}


def test_small_output_keeps_its_streams_and_exit_code(threescore):
    done = threescore("run", "--", "sh", "-c", "echo out; echo err >&2; cat; exit 7", stdin="in", expect=7)
    assert (done.out, done.err) == ("out\nin", "err\n")


def test_streams_that_go_to_one_place_keep_their_order():
    line = "for n in 1 2 3; do echo $n; echo e$n >&2; done"
    done = subprocess.run([*THREESCORE, "run", "--", "sh", "-c", line], stdout=-1, stderr=subprocess.STDOUT)
    assert done.stdout.split() == b"1 e1 2 e2 3 e3".split()


@pytest.mark.parametrize("prefix", [["run", "--"], ["run"], ["run", "--fresh", "--"]])
def test_arguments_arrive_untouched(threescore, prefix):
    words = ["a b", "", "*", "$HOME", "--", "--help", "é'\""]
    assert threescore(*prefix, "printf", "%s|", *words).out == "|".join([*words, ""])


def test_environment_is_the_same_even_in_the_c_locale(home):
    given = {"PATH": os.environ["PATH"], "HOME": str(home), "ODD": "a=b\nc"}
    wrapped = subprocess.run([*THREESCORE, "run", "--", "env", "-0"], env=given, capture_output=True)
    assert dict(item.split("=", 1) for item in wrapped.stdout.decode().split("\0")[:-1]) == given


@pytest.mark.parametrize(("line", "code"), [("kill -9 $$", 137), ("kill -PIPE $$", 141), ("exit 255", 255)])
def test_exit_codes(threescore, line, code):
    assert threescore("run", "--", "sh", "-c", line, expect=None).code == code


@pytest.mark.parametrize("env", [{}, {"THREESCORE_OFF": 1}])
def test_programs_that_cannot_start(threescore, env):
    Path("plain").write_text("echo no shebang")
    assert "not found" in threescore("run", "--", "no-such-tool", env=env, expect=127).err
    assert "not found" in threescore("run", "--", "", env=env, expect=127).err
    assert "denied" in threescore("run", "--", "./plain", env=env, expect=126).err
    Path("plain").chmod(0o755)
    assert threescore("run", "--", "./plain", env=env).out == "no shebang\n"


def test_summary_names_the_failure_and_show_gives_every_byte_back(threescore, home):
    done = threescore("run", "--", fake_pytest(home, "test_total"), expect=1)
    raw = pytest_output("test_total")
    assert "test_total" in done.out
    assert len(done.out) < len(raw) / 4
    assert threescore("show", raw_id_of(done.out)).out == raw
    [record] = commands()
    assert (record.family, record.exit_code, record.summarized, record.lookup) == ("test", 1, True, True)
    assert record.returned_tokens < record.raw_tokens == record.shown_tokens
    stored = (home / ".local/share/threescore").rglob("*")
    assert not [path for path in stored if path.stat().st_mode & 0o077]


def test_summarize_prints_what_run_prints(threescore, home):
    ran = threescore("run", "--", fake_pytest(home, "test_total"), expect=1).out
    raw = pytest_output("test_total")
    piped = threescore("summarize", "--command", "pytest", "--exit-code", 1, stdin=raw).out
    assert piped.replace(raw_id_of(piped), "") == ran.replace(raw_id_of(ran), "")
    assert threescore("show", raw_id_of(piped)).out == raw
    assert len(commands()) == 1


def test_binary_output_passes_through():
    Path("blob").write_bytes(blob := b"\0\xff" + os.urandom(300_000))
    assert subprocess.run([*THREESCORE, "run", "--", "cat", "blob"], capture_output=True).stdout == blob


def test_a_source_file_larger_than_memory_holds_is_printed_whole(threescore):
    Path("big.py").write_text(source := "".join(f"value_{n} = {n}\n" for n in range(300_000)))
    assert threescore("run", "--", "cat", "big.py").out == source


@pytest.mark.parametrize("passing", [200, 120_000])
def test_with_nowhere_to_write_nothing_is_left_out(threescore, home, passing):
    done = threescore("run", "--", fake_pytest(home, "test_a", passing=passing), env=NOWHERE, expect=1)
    assert done.out == pytest_output("test_a", passing=passing)


@pytest.mark.parametrize("room", [1_000, 4_500_000])
def test_a_disk_that_fills_up_loses_nothing(home, room):
    done = subprocess.run(
        [*THREESCORE, "run", "--", fake_pytest(home, passing=120_000)],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (done.returncode, done.stdout.decode()) == (0, pytest_output(passing=120_000))


@pytest.mark.parametrize(
    "broken",
    [
        "threescore.shell.run.job.load_rules",
        "threescore.shell.report.reporting.mask_secrets",
        "threescore.summaries.Digest.feed",
        "threescore.summaries.Digest.summary",
        "threescore.summaries.fingerprints.fingerprint",
        "threescore.shell.storage.raw.RawFile.write",
        "threescore.shell.run.process.Child._listen",
    ],
)
def test_a_fault_of_ours_costs_only_the_summary(home, broken):
    fake_pytest(home, "test_a")
    tool = script(home / "bin/pytest", f"echo >> {home}/runs; {home}/pytest")
    sabotage = (
        "import sys; from unittest.mock import patch; from threescore.shell.run.entry import run\n"
        "from threescore.agents.callers import current_caller\n"
        f"with patch({broken!r}, side_effect=RuntimeError): sys.exit(run([{str(tool)!r}], current_caller()))"
    )
    done = subprocess.run([sys.executable, "-c", sabotage], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (1, pytest_output("test_a"), "")
    assert (home / "runs").read_text() == "\n"


def test_off_leaves_no_trace(threescore, home):
    done = threescore("run", "--", fake_pytest(home / "bin"), env={"THREESCORE_OFF": 1})
    assert done.out == pytest_output()
    assert not (home / ".local").exists()


def test_secrets_in_the_command_are_masked(threescore, home):
    threescore("run", "--", "true", "--password=hunter2hunter2")
    assert commands()[0].command == "true --password=[redacted]"


def test_sessions(threescore, home, tmp_path):
    (tmp_path / "other").mkdir()
    for options in ({}, {}, {"cwd": "other"}, {"env": {"CODEX_SESSION_ID": "c", "CODEX_TOOL_CALL_ID": "t"}}):
        threescore("run", "--", "true", **options)
    threescore("run", "--", "true", env={"THREESCORE_SESSION": "mine", "CLAUDE_CODE_SESSION_ID": "x"})
    first, second, elsewhere, codex, named = commands()
    assert first.session == second.session != elsewhere.session
    assert (codex.session, codex.agent, codex.call_id) == ("c", "codex", "t")
    assert (named.session, named.agent) == ("mine", "claude-code")


def test_a_session_ends_after_a_gap(home, monkeypatch):
    from threescore.shell.run import sessions

    first = sessions.project_session("/project")
    monkeypatch.setattr(sessions.time, "strftime", lambda _: "run-20300101-000000")
    assert sessions.project_session("/project") == first
    for marker in (home / ".local/share/threescore/sessions").iterdir():
        os.utime(marker, (0, 0))
    assert sessions.project_session("/project") != first


def test_a_plain_run_imports_nothing_heavy(home):
    (home / "data").mkdir()
    (home / "data/settings.toml").write_text('[run]\nexclude = ["vim"]')
    line = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "from threescore.__main__ import main; main()",
        *("run", "--", "true"),
    ]
    for _ in range(2):
        log = subprocess.run(line, env={**os.environ, "THREESCORE_HOME": home / "data"}, capture_output=True)
    loaded = {row.split("|")[-1].strip() for row in log.stderr.decode().split("| site\n")[-1].splitlines()}
    assert "threescore.shell.run.job" in loaded
    assert not loaded & {"re", "json", "typing", "enum", "tomllib", "subprocess", "hashlib", "click"}


def in_bash(line):
    return subprocess.run(
        ["bash", "-c", f"{shlex.join(THREESCORE)} {line}"], capture_output=True, text=True, timeout=60
    )


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("run -- echo hi", 1),
        ("run -- sh -c 'echo hi; exit 3'", 3),
        ("run -- ~/pytest", 1),
        ("run -- cat /dev/zero", 1),
        ("summarize <<< hi", 1),
    ],
)
def test_a_failed_write_is_an_error(home, line, code):
    fake_pytest(home)
    done = in_bash(f"{line} >/dev/full")
    assert done.returncode == code
    assert "cannot write the output: No space left on device" in done.stderr


def test_a_reader_that_has_left_is_no_error():
    done = in_bash("run -- sh -c 'trap \"\" PIPE; echo hi 2>&-; sleep 0.2' | true; exit ${PIPESTATUS[0]}")
    assert (done.returncode, done.stderr) == (0, "")


def test_late_output_is_delivered_or_said_to_be_cut():
    assert in_bash("run -- bash -c 'exec > >(sleep 0.3; sort); seq 3' | cat").stdout == "1\n2\n3\n"
    assert "is not shown" in in_bash("run -- bash -c 'exec > >(sleep 3; sort); seq 3' | cat").stderr


@pytest.mark.parametrize("reader", ["head -1", "cat | head -500"])
def test_an_endless_command_ends_with_its_reader_and_leaves_nothing(home, reader):
    done = in_bash(f"run -- yes | {reader}")
    assert done.stdout == "y\n" * int(reader.rpartition("-")[2])
    assert not list(home.glob(".local/share/threescore/raw/[0-9]*"))
