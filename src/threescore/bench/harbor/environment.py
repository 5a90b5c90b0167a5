"""A Harbor environment over our bubblewrap sandbox, for machines with no container engine.

Harbor's Python imports this, never ours, so it may use only those of our modules that need no library.
It builds no image and has no network, and a command's processes end with the command.
"""

import asyncio
import json
import os
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from harbor.environments.base import BaseEnvironment, ExecResult  # type: ignore[import-not-found]
from harbor.environments.capabilities import EnvironmentCapabilities  # type: ignore[import-not-found]

from threescore.bench.dockerfile import read_environment
from threescore.bench.sandbox import Finished, Mount, SandboxJob
from threescore.bench.sandbox.bubblewrap import HOME, Bubblewrap
from threescore.bench.trees import scratch_folder, write_tree

# What lasts from one command to the next, with the task's working folder.
_PERSISTENT = ("/logs", "/tests", "/solution", "/installed-agent", "/tmp", HOME)
_OUTSIDE = "/run/outside"
# Harbor keeps the task's own time limits, by cancelling.
_LONGEST_SECONDS = 86_400


class BubblewrapEnvironment(BaseEnvironment):  # type: ignore[misc]
    @staticmethod
    def type() -> str:
        return "bubblewrap"

    @property
    def capabilities(self) -> EnvironmentCapabilities:
        return EnvironmentCapabilities(disable_internet=True)

    def _validate_definition(self) -> None:
        self._start = read_environment(self.environment_dir, self.task_env_config.workdir)
        self._cleanup = ExitStack()

    async def start(self, force_build: bool) -> None:
        toolchains = json.loads(Path(os.environ["THREESCORE_TOOLCHAINS"]).read_text())
        toolchain = toolchains[self.environment_dir.parent.name]
        self._variables = toolchain["env"]
        self._mounts = [Mount(Path(source), target) for source, target in toolchain["mounts"]]
        root = self._cleanup.enter_context(scratch_folder())
        for number, target in enumerate((*_PERSISTENT, self._start.workdir)):
            (folder := root / str(number)).mkdir()
            self._mounts.append(Mount(folder, target, writable=True))
        write_tree(self._start.files, self._mounts[-1].source)
        await self._must("mkdir -p /logs/agent /logs/verifier /logs/artifacts")

    async def stop(self, delete: bool) -> None:
        self._cleanup.close()

    async def exec(
        self,
        command: str,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        variables = {**self._variables, **(self._merge_env(env) or {})}
        workdir, timeout = cwd or self._start.workdir, timeout_sec or _LONGEST_SECONDS
        finished = await self._run(
            SandboxJob(["bash", "-c", command], workdir, timeout, self._mounts, variables)
        )
        if finished.timed_out:
            raise TimeoutError(f"The command did not end within {timeout} s.")
        return ExecResult(stdout=finished.stdout, stderr=finished.stderr, return_code=finished.exit_code)

    # Files are copied by commands inside the sandbox, where a planted link leads nowhere of the host's.

    async def upload_file(self, source_path: Path | str, target_path: str) -> None:
        await self._must(
            f"install -D {_OUTSIDE} {shlex.quote(target_path)}", [Mount(Path(source_path), _OUTSIDE)]
        )

    async def upload_dir(self, source_dir: Path | str, target_dir: str) -> None:
        target = shlex.quote(target_dir)
        await self._must(
            f"mkdir -p {target} && cp -R {_OUTSIDE}/. {target}", [Mount(Path(source_dir), _OUTSIDE)]
        )

    async def download_file(self, source_path: str, target_path: Path | str) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            outside = Mount(Path(scratch), _OUTSIDE, writable=True)
            await self._must(f"cat {shlex.quote(source_path)} >{_OUTSIDE}/file", [outside])
            Path(target_path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(Path(scratch, "file"), target_path)

    async def download_dir(self, source_dir: str, target_dir: Path | str) -> None:
        Path(target_dir).mkdir(parents=True, exist_ok=True)
        copy = f"find . -type f -exec cp --parents -t {_OUTSIDE} {{}} +"
        outside = Mount(Path(target_dir), _OUTSIDE, writable=True)
        await self._must(f"cd {shlex.quote(source_dir)} && {copy}", [outside])

    async def _must(self, command: str, extra: Sequence[Mount] = ()) -> None:
        mounts, path = [*self._mounts, *extra], {"PATH": "/usr/bin:/bin"}
        finished = await self._run(SandboxJob(["bash", "-c", command], "/", _LONGEST_SECONDS, mounts, path))
        if finished.exit_code:
            raise RuntimeError(f"`{command}` failed: {finished.stderr.strip()}")

    async def _run(self, job: SandboxJob) -> Finished:
        sandbox = Bubblewrap(shutil.which("bwrap") or "bwrap", hidden=[])
        running = asyncio.ensure_future(asyncio.to_thread(sandbox.run, job))
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            # Nothing of the agent's may still be running when the verifier starts.
            sandbox.cancel()
            await asyncio.gather(running, return_exceptions=True)
            raise
