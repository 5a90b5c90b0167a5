"""A private PostgreSQL cluster, reachable only through a socket in its own temporary folder."""

import glob
import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg


def _program(name):
    found = sorted(glob.glob(f"/usr/lib/postgresql/*/bin/{name}")) or [shutil.which(name)]
    assert found[-1], "PostgreSQL is not installed: run scripts/install-system.sh"
    return found[-1]


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self._numbers = itertools.count()
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--no-sync", "--auth=trust", "--username=team", "--encoding=UTF8", "--locale=C")

    def _run(self, name, *arguments, check=True):
        command = [_program(name), "-D", "data", *arguments]
        done = subprocess.run(command, cwd=self.folder, user=self._user, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stdout + done.stderr

    def start(self):
        options = f"-c listen_addresses= -c unix_socket_directories={self.folder}"
        self._run("pg_ctl", "start", "--wait", "--timeout=120", "--log=log", f"--options={options}")

    def crash(self):
        """Stop without a checkpoint, so that the next start must recover from the log."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate", check=False)

    def new_database(self):
        """The URL of an empty schema, which is far quicker to make and delete than a whole database."""
        name, url = f"team{next(self._numbers)}", f"postgresql://team@/postgres?host={self.folder}"
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{url}&options=-csearch_path%3D{name}"


@contextmanager
def private_cluster():
    # Not under pytest's folder: that is closed to other users, and too long for a socket's name.
    with tempfile.TemporaryDirectory(prefix="threescore-pg-") as folder:
        cluster = Cluster(Path(folder))
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.crash()
