"""Runs `threescore server run` on loopback, as an operator would."""

import contextlib
import json
import os
import re
import signal
import subprocess
import tempfile
import time

import httpx

from tests.support.command import THREESCORE


class TeamServer:
    """A context manager. After `kill` it can `start` again, on the same port."""

    def __init__(self, *options):
        self._options = [str(option) for option in options]
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.port = 0

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        self._log.close()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        self._process = subprocess.Popen(
            [*THREESCORE, "server", "run", "--port", str(self.port), *self._options],
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
            start_new_session=True,
        )
        announced = re.search(r"127\.0\.0\.1:(\d+)", self._process.stdout.readline())
        assert announced, self.log_text
        self.port = int(announced[1])
        self.wait_until_healthy()

    def wait_until_healthy(self):
        deadline = time.monotonic() + 120
        with httpx.Client() as http:
            while time.monotonic() < deadline and self._process.poll() is None:
                with contextlib.suppress(httpx.TransportError):
                    if http.get(f"{self.url}/healthz").is_success:
                        return
                time.sleep(0.05)
        raise AssertionError(f"The server did not start:\n{self.log_text}")

    def wait_until_logged(self, text):
        deadline = time.monotonic() + 60
        while text not in self.log_text:
            assert time.monotonic() < deadline, self.log_text
            time.sleep(0.05)

    def signal(self, how):
        self._process.send_signal(how)

    def wait(self):
        """Returns the exit code."""
        return self._process.wait(60)

    def kill(self):
        """Ends it and its workers at once."""
        if self._process.returncode is None:
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()

    @property
    def log_text(self):
        # The server shares this file's position, so it must not be moved.
        return os.pread(self._log.fileno(), os.fstat(self._log.fileno()).st_size, 0).decode()

    @property
    def log(self):
        return [json.loads(line) for line in self.log_text.splitlines()]
