"""An agent CLI's interactive interface, on the screen of a tmux server of the test's own."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import suppress

from tests.support.agent_clis import program

_PATIENCE_SECONDS = 90


class AgentTerminal:
    def __init__(self, desk, *arguments):
        self._folder = tempfile.mkdtemp(prefix="tmux")  # The path of a socket must be short.
        self._environment = {**desk.environment, "TERM": "xterm-256color"}
        size = ["-x", "200", "-y", "50", "-c", desk.workspace]
        command = ["env", "-u", "TMUX", program(desk.agent), *arguments]
        keep_screen = ["start-server", ";", "set", "-g", "remain-on-exit", "on", ";"]
        self._pid = int(self._tmux(*keep_screen, "new", "-d", "-P", "-F", "#{pane_pid}", *size, *command))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self._pid, signal.SIGKILL)
        self._tmux("kill-server")
        shutil.rmtree(self._folder)

    @property
    def screen(self):
        # From one line above the top, where tmux pushes the first when it says that the program has ended.
        return self._tmux("capture-pane", "-p", "-J", "-S", "-1")

    def press(self, *keys):
        self._tmux("send-keys", *keys)

    def send(self, text):
        self.press("-l", text)
        self.wait_for(text)
        self.enter()

    def enter(self):
        time.sleep(0.5)  # An Enter that comes with the text is taken for part of a paste.
        self.press("Enter")

    def wait_for(self, text):
        """Returns the screen's words on one line, however they were wrapped."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while text not in (words := " ".join(self.screen.replace("┃", " ").split())):
            assert time.monotonic() < deadline, f"{text!r} is not on the screen:\n{self.screen}"
            time.sleep(0.3)
        return words

    def _tmux(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", os.path.join(self._folder, "socket"), *arguments]
        return subprocess.run(
            command, env=self._environment, capture_output=True, text=True, check=True
        ).stdout
