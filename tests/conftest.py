"""Every test runs in a temporary home with a clean environment, far from the user's own agents."""

import os
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.command import run_threescore
from tests.support.places import SHARED

_INHERITED = ("PATH", "SYSTEMROOT", "PYENV_ROOT", "SSL_CERT_FILE", "PYTEST_CURRENT_TEST")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def _isolate(patch, home):
    for name in set(os.environ) - set(_INHERITED):
        patch.delenv(name)
    patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for name, value in {"HOME": home, "USERPROFILE": home, "LANG": "C.UTF-8", "TZ": "UTC"}.items():
        patch.setenv(name, str(value))


@pytest.fixture(scope="session", autouse=True)
def _home_of_wider_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        _isolate(patch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture(scope="session", autouse=True)
def _signals_reach_children():
    """Under `nohup` or `&` these are ignored. Children inherit that, but not a handler."""
    for name in ("SIGHUP", "SIGINT", "SIGQUIT"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, tmp_path, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    _isolate(monkeypatch, folder)
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.fixture
def threescore():
    """Runs the real command in a process of its own: `threescore("tasks", "--json").json`."""
    return run_threescore


@pytest.fixture(scope="session")
def shared():
    """The folder of outside samples beside the checkout. Tests that need it are skipped without it."""
    if not SHARED.is_dir():
        pytest.skip("no shared/ folder beside the checkout")
    return SHARED
