"""No isolation, for machines without bubblewrap. The command still gets its own folders and environment."""

import contextlib
import os
import re
import shutil
import signal
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from threescore.bench.sandbox.jobs import Finished, Sandbox, SandboxJob
from threescore.bench.sandbox.process import supervise

_MAX_SCRIPT_BYTES = 1_000_000
_PROXY_VARIABLES = ("HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy")
# Tasks name these and their workspace outright, and we cannot mount anything there.
_SCRIPT_FOLDERS = ("/tests", "/solution")


class Unconfined(Sandbox):
    name = "none"

    def run(self, job: SandboxJob) -> Finished:
        with tempfile.TemporaryDirectory(prefix="threescore-") as scratch:
            places = {mount.target: str(mount.source) for mount in job.mounts}
            scripts = {target: places[target] for target in _SCRIPT_FOLDERS if target in places}
            # Beside the workspace, as in a sandbox, for scripts that find it from where they are.
            root = os.path.dirname(places[job.workdir]) if job.workdir in places else scratch
            places.update({target: root + target for target in scripts})
            moved = _mover(places)
            for target, source in scripts.items():
                _copy_moved(Path(source), Path(places[target]), moved)
            proxies = {name: os.environ[name] for name in _PROXY_VARIABLES if name in os.environ}
            env = {name: moved(value) for name, value in job.env.items()}
            return supervise(
                [moved(word) for word in job.argv],
                replace(job, stdin=moved(job.stdin)),
                kill=_end_group,
                cancelled=self._cancelled,
                env={"HOME": scratch, **proxies, **env},
                cwd=moved(job.workdir),
            )


def _mover(places: Mapping[str, str]) -> Callable[[str], str]:
    """Rewrites the paths that a sandbox would have offered into where those folders really are."""
    targets = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    pattern = re.compile(rf"(?:(?<![\w./}})*~-])|(?<=:-))(?:{targets})(?![\w.-])")
    return lambda text: pattern.sub(lambda found: places[found[0]], text) if places else text


def _copy_moved(source: Path, destination: Path, moved: Callable[[str], str]) -> None:
    shutil.copytree(source, destination, symlinks=True)
    for path in destination.rglob("*"):
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= _MAX_SCRIPT_BYTES:
            with contextlib.suppress(UnicodeDecodeError):
                text = moved(path.read_bytes().decode())
                path.chmod(path.stat().st_mode | 0o200)
                path.write_bytes(text.encode())


def _end_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
