"""The real sandbox. Every address here is a loopback server that the test starts."""

import fcntl
import os
import shutil
import subprocess
import threading
import venv
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import threescore as package
from tests.support.bench_suites import FIX, plain_suite, stored, write_files
from tests.support.command import THREESCORE
from threescore.bench.access import Access, Grants
from threescore.bench.sandbox import Cancelled, Host, Mount, SandboxFault, SandboxJob, open_sandbox, process
from threescore.bench.sandbox.programs import find_program

pytestmark = pytest.mark.e2e

CLIENT = """
import http.client, os, sys
way, port = sys.argv[1], int(sys.argv[2])
proxy = int(os.environ.get("HTTPS_PROXY", ":0").rpartition(":")[2])
connection = http.client.HTTPConnection("127.0.0.1", port if way == "direct" else proxy)
if way == "tunnel":
    connection.set_tunnel("127.0.0.1", port)
connection.request("GET", f"http://127.0.0.1:{port}/path?q" if way == "proxy" else "/path?q")
print(connection.getresponse().read().decode())
"""


class Greeter(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.visits += 1
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"hello {self.path}".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def servers():
    pair = [ThreadingHTTPServer(("127.0.0.1", 0), Greeter) for _ in range(2)]
    for server in pair:
        server.visits = 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield pair
    for server in pair:
        server.shutdown()
        server.server_close()


def run(*argv, timeout=120, mounts=(), **more):
    access = Access.to_programs([find_program("python3")])
    return open_sandbox().run(
        SandboxJob(argv, "/tmp", timeout, [*access.mounts, *mounts], access.env, **more)
    )


def shell(line, **more):
    return run("bash", "-c", line, **more)


@pytest.mark.parametrize("way", ["direct", "tunnel", "proxy"])
def test_only_the_listed_host_can_be_reached(servers, way):
    allowed, other = servers
    hosts = [Host.parse(f"http://127.0.0.1:{allowed.server_port}/v1")]
    assert (
        run("python3", "-c", CLIENT, way, str(allowed.server_port), hosts=hosts).stdout == "hello /path?q\n"
    )
    refused = run("python3", "-c", CLIENT, way, str(other.server_port), hosts=hosts)
    assert other.visits == 0
    assert refused.refused_hosts == ([] if way == "direct" else [f"127.0.0.1:{other.server_port}"])


def test_the_verifier_cannot_reach_what_the_agent_may(attempt, servers):
    visit = f"python3 - direct {servers[0].server_port} <<'END'\n{CLIENT}\nEND\n"
    grants = Grants(hosts=[Host("127.0.0.1", servers[0].server_port)])
    outcome = attempt(visit, {"tests/test.sh": f"{visit}echo 0 > /logs/verifier/reward.txt"}, grants=grants)
    assert "ConnectionRefusedError" in outcome.grade.output
    assert servers[0].visits == 1


def test_nothing_of_the_operator_shows(home, tmp_path, monkeypatch):
    write_files(home, {".ssh/id": "private"})
    write_files(tmp_path, {"notes": "private"})
    monkeypatch.setenv("OPERATORS_TOKEN", "private")
    seen = shell(f"cat {home}/.ssh/id {tmp_path}/notes; env; ls -A ~ /etc; cat /proc/1/environ").stdout
    assert "private" not in seen
    assert "shadow" not in seen


def test_it_has_no_capabilities_and_cannot_change_what_is_mounted(tmp_path):
    finished = shell(
        f"id -u; grep ^Cap /proc/self/status; touch {tmp_path}/x", mounts=[Mount.in_place(tmp_path)]
    )
    uid, *capabilities = finished.stdout.splitlines()
    assert uid == "1000"
    assert {int(line.split()[1], 16) for line in capabilities} == {0}
    assert not (tmp_path / "x").exists()


@pytest.mark.parametrize("ending", ["true", "sleep 600"])
def test_every_process_has_ended_on_return(tmp_path, ending):
    holder = "setsid flock /work/lock sh -c 'touch /work/held; exec sleep 600' >&- 2>&- &"
    line = f"{holder} until [ -e /work/held ]; do sleep 0.01; done; {ending}"
    finished = shell(line, timeout=120 if ending == "true" else 3, mounts=[Mount(tmp_path, "/work", True)])
    assert finished.timed_out or "flock" in finished.left_running
    with (tmp_path / "lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_cancelling_ends_a_job():
    sandbox = open_sandbox()
    threading.Timer(0.2, sandbox.cancel).start()
    with pytest.raises(Cancelled):
        sandbox.run(SandboxJob(["/bin/sleep", "600"], "/", 600))


def test_endless_output_keeps_its_two_ends(monkeypatch):
    monkeypatch.setattr(process, "MAX_OUTPUT_BYTES", 200_000)
    printed = shell("echo first; yes | head -c 3000000; echo last").stdout
    assert (printed[:5], printed[-5:], len(printed) < 300_000) == ("first", "last\n", True)


def test_a_failure_to_set_up_is_told_from_a_failing_command(tmp_path):
    assert shell("exit 1").exit_code == 1
    with pytest.raises(SandboxFault, match="missing"):
        shell("true", mounts=[Mount(tmp_path / "missing", "/x")])


def test_a_variable_cannot_smuggle_in_options():
    with pytest.raises(SandboxFault, match="NUL"):
        open_sandbox().run(SandboxJob(["/bin/true"], "/", 60, env={"A": "b\0--share-net"}))


def test_our_own_suites_are_blank_wherever_they_are_installed(tmp_path):
    copy = "lib/python3.12/site-packages/threescore/bench/suites/coding/solve.sh"
    write_files(tmp_path, {copy: "answer", "lib/kept.py": ""})
    ours = Path(package.__file__).parent
    mounts = [Mount.in_place(tmp_path), Mount.in_place(ours)]
    found = shell(f"find {tmp_path} {ours}/bench/suites -type f", mounts=mounts).stdout
    assert found == f"{tmp_path}/lib/kept.py\n"


def test_a_script_in_a_virtual_environment_under_the_home_folder(attempt, home):
    venv.create(home / "tools", symlinks=True)
    write_files(next(home.glob("tools/lib/*/site-packages")), {"brain.py": f"FIX = {FIX!r}"})
    script = (
        f"#!{home}/tools/bin/python\nimport brain, os\nos.system(brain.FIX)\nprint(os.listdir('{home}'))\n"
    )
    write_files(home, {"tools/bin/agent": script, "diary": ""})
    (home / "link").symlink_to(home / "tools/bin/agent")
    outcome = attempt("~/link")
    assert outcome.passed
    assert "diary" not in outcome.conversation.closing


@pytest.mark.parametrize(
    "line",
    [
        "./my\\ agent.sh",
        "bash 'my agent.sh'",
        'X=1 timeout 60 sh "{here}/my agent.sh" | cat',
        "python3 -u a.py",
    ],
)
def test_scripts_work_as_people_name_them(attempt, tmp_path, line):
    write_files(tmp_path, {"my agent.sh": f"#!/bin/sh\n{FIX}\n", "a.py": f"import os\nos.system({FIX!r})\n"})
    assert attempt(line.format(here=tmp_path)).passed


def test_a_file_that_is_only_mentioned_needs_a_mount(attempt, tmp_path):
    write_files(tmp_path, {"data/fix.txt": FIX})
    line = f"cat {tmp_path}/data/fix.txt | sh"
    assert not attempt(line).passed
    assert attempt(line, grants=Grants(paths=[tmp_path / "data"])).passed


def test_the_home_can_be_prepared_and_looked_at(attempt):
    seen = []
    attempt(
        "tr a-z A-Z < ~/in > ~/out",
        prepare_home=lambda home: (home / "in").write_text("hooks"),
        inspect_home=lambda home: seen.append((home / "out").read_text()) or {},
    )
    assert seen == ["HOOKS"]


def test_a_suite_s_environment_is_announced_and_mounted_for_both_phases(threescore, home):
    tools = write_files(home / "env", {"pyvenv.cfg": "", "bin/fix": f"#!/bin/sh\n{FIX}\n"})
    settings = f'[metadata]\nmounts = [{{ source = "{tools}" }}]\npath = ["{tools}/bin"]\n'
    verifier = "command -v fix && grep -c 'a + b' calc.py > /logs/verifier/reward.txt"
    plain_suite("suite", files={"task.toml": settings, "solution/solve.sh": "fix", "tests/test.sh": verifier})
    assert f"The suite mounts {tools}, read-only." in threescore("bench", "check", "suite").err


def test_as_an_ordinary_user(tmp_path):
    """Root is made ordinary by a namespace in which it has no rights beyond its own files'."""
    plain_suite("suite")
    ordinary = (
        [shutil.which("unshare"), "--user", "--map-user=1234", "--map-group=1234"] if os.getuid() == 0 else []
    )
    line = f"{FIX}; mkdir -p shut ~/shut; touch shut/x ~/shut/x; chmod 0 shut/x shut ~/shut ~ .git /logs/*"
    (tmp_path / "scratch").mkdir()
    command = [*ordinary, *THREESCORE, "bench", "run", "suite", "--agent-command", line, "--name", "locker"]
    subprocess.run(command, env={**os.environ, "TMPDIR": str(tmp_path / "scratch")}, check=True, timeout=300)
    assert [result["passed"] for result in stored()] == [True]
    assert not any((tmp_path / "scratch").iterdir())
