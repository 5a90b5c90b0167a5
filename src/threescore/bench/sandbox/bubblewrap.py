"""The sandbox proper: new namespaces, no capabilities, and only the listed paths."""

import contextlib
import json
import os
import shlex
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from threescore.base.errors import ThreescoreError
from threescore.bench.sandbox.jobs import Finished, Mount, Sandbox, SandboxFault, SandboxJob
from threescore.bench.sandbox.mounts import FileView
from threescore.bench.sandbox.process import supervise
from threescore.bench.sandbox.programs import program_at
from threescore.bench.sandbox.relay import NetworkProxy

HOME = "/home/sandboxed"

# Never root inside, whoever runs us: agents behave differently as root, and some refuse to.
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--hostname", "sandbox"),
    *("--cap-drop", "ALL", "--new-session", "--die-with-parent", "--as-pid-1"),
)
_MADE_UP_FILES = {
    "/etc/passwd": f"agent:x:1000:1000::{HOME}:/bin/bash\n",
    "/etc/group": "agent:x:1000:\n",
    "/etc/hosts": "127.0.0.1 localhost sandbox\n::1 ip6-localhost\n",
}
_OPEN_PORTS = "/run/open_ports.py"

# Process 1, which nothing inside can kill and whose end is the end of all. It reports that the
# sandbox came up, runs the command, and then names whatever the command left running.
_FIRST_PROCESS = """
{prelude}
echo started >&{report}
"$@" {report}>&-
code=$?
for stat in /proc/[0-9]*/stat; do
  read -r line <"$stat" && [[ $line != "1 "* && $line != *") Z "* ]] || continue
  line=${{line#*(}}; echo "${{line%)*}}" >&{report}
done 2>/dev/null
exit $code
"""
_WITHOUT = "Or pass --no-sandbox, which gives the agent this whole machine and is recorded in each result."


class Bubblewrap(Sandbox):
    name = "bubblewrap"

    def __init__(self, program: str, hidden: Iterable[Path]) -> None:
        self._program = program
        self._view = FileView(hidden)
        super().__init__()

    @classmethod
    def found(cls, hidden: Iterable[Path]) -> "Bubblewrap":
        if not sys.platform.startswith("linux"):
            raise ThreescoreError(
                "The sandbox needs bubblewrap, which runs only on Linux.",
                fix=f"Use a Linux machine, or containers through --engine harbor. {_WITHOUT}",
            )
        program = shutil.which("bwrap")
        if not program:
            raise ThreescoreError(
                "The sandbox needs bubblewrap, which is not installed.",
                fix=f"Install it: sudo apt install bubblewrap (or dnf, pacman, apk). {_WITHOUT}",
            )
        sandbox = cls(program, hidden)
        try:
            sandbox.run(SandboxJob(["/bin/sh", "-c", ":"], "/", timeout=60))
        except SandboxFault as fault:
            raise ThreescoreError(
                fault.cause,
                fix="bubblewrap needs user namespaces, which Ubuntu's AppArmor rules and Docker's defaults "
                f"withhold: docs/benchmarks.md says how to allow them. {_WITHOUT}",
            ) from fault
        return sandbox

    def run(self, job: SandboxJob) -> Finished:
        if not job.hosts:
            return self._run(job)
        # The interpreter that runs us, without the environment that we are installed in.
        python = program_at(Path(sys.executable).resolve())
        mounts = [*python.mounts, Mount(Path(__file__).with_name("open_ports.py"), _OPEN_PORTS), *job.mounts]
        with NetworkProxy(job.hosts, os.environ) as relay:
            channel = relay.inner_socket.fileno()
            command = shlex.join([str(python.path), "-IS", _OPEN_PORTS, str(channel), *relay.addresses])
            job = replace(job, env={**job.env, **relay.variables}, mounts=mounts)
            finished = self._run(job, f"{command} || exit; exec {channel}>&-", [channel])
        return replace(finished, refused_hosts=relay.refused)

    def _run(self, job: SandboxJob, prelude: str = "", shared: Sequence[int] = ()) -> Finished:
        with contextlib.ExitStack() as stack:
            files = {path: stack.enter_context(_memory_file(text)) for path, text in _MADE_UP_FILES.items()}
            info, report = stack.enter_context(_memory_file()), stack.enter_context(_memory_file())
            # Through a file, so that no secret shows in `ps` and no variable acts on bwrap itself.
            options = stack.enter_context(_memory_file(_joined(self._options(job, files, info))))
            script = _FIRST_PROCESS.format(prelude=prelude, report=report)
            finished = supervise(
                [self._program, "--args", str(options), "/bin/bash", "-c", script, "sandbox", *job.argv],
                job,
                kill=lambda outer: _end(outer, info),
                cancelled=self._cancelled,
                env={},
                pass_fds=[*files.values(), info, report, options, *shared],
            )
            reported = _text_of(report).splitlines()
        if not reported and not finished.timed_out:
            raise SandboxFault(f"The sandbox did not start: {finished.stderr.strip()[-500:]}")
        return replace(finished, left_running=reported[1:])

    def _options(self, job: SandboxJob, files: dict[str, int], info: int) -> Iterator[str]:
        yield from (*_ISOLATION, "--info-fd", str(info), "--chdir", job.workdir)
        yield from ("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--dir", HOME)
        for path, descriptor in files.items():
            yield from ("--ro-bind-data", str(descriptor), path)
        yield from self._view.options(job.mounts)
        for name, value in {"HOME": HOME, "USER": "agent", **job.env}.items():
            yield from ("--setenv", name, value)


def _joined(options: Iterable[str]) -> str:
    listed = list(options)
    if any("\0" in option for option in listed):
        raise SandboxFault("A path or a variable holds a NUL character.", fix="Take it out.")
    return "".join(f"{option}\0" for option in listed)


@contextlib.contextmanager
def _memory_file(text: str = "") -> Iterator[int]:
    # conda's builds of Python have no memfd_create.
    in_memory = hasattr(os, "memfd_create")
    with open(os.memfd_create("threescore"), "r+b") if in_memory else tempfile.TemporaryFile() as file:
        os.pwrite(file.fileno(), os.fsencode(text), 0)
        yield file.fileno()


def _text_of(descriptor: int) -> str:
    return os.pread(descriptor, 65_536, 0).decode(errors="replace")


def _end(outer: int, info: int) -> None:
    """Kill the sandbox's process 1. bwrap, its parent, exits only once every process inside is gone."""
    with contextlib.suppress(ChildProcessError, ProcessLookupError):
        if os.waitid(os.P_PID, outer, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            return
        try:
            os.kill(json.loads(_text_of(info))["child-pid"], signal.SIGKILL)
        except ValueError:
            os.kill(outer, signal.SIGKILL)
