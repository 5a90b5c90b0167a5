import io
import json

import pytest

from tests.support.live import Desk
from tests.support.model_server import ModelServer
from threescore.agents.live.dispatch import handle


@pytest.fixture
def desk_for(home, tmp_path):
    with ModelServer() as model:
        yield lambda agent: Desk(agent, home, tmp_path, model)


@pytest.fixture
def hook(monkeypatch, capfd):
    """Calls a hook in this process: `hook("codex", "Stop", payload)` returns what it printed."""

    def call(agent, event, payload, *options, may_give_up=False):
        content = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
        assert handle([agent, event, *options]) == 0
        printed = capfd.readouterr()
        assert may_give_up or not printed.err
        return printed.out

    return call


@pytest.fixture(autouse=True)
def _own_temp_folder(home, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("temp")))


@pytest.fixture
def set_settings(home):
    def write(text):
        (home / ".config/threescore").mkdir(parents=True, exist_ok=True)
        (home / ".config/threescore/settings.toml").write_text(text)

    return write
