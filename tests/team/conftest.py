"""Every test that asks for `location`, directly or not, runs on SQLite and again on PostgreSQL."""

import socket
import threading

import pytest
import uvicorn
from litestar.testing import TestClient

from tests.support.postgres import private_cluster
from threescore.cli.submit import submit as submit_command
from threescore.team.server.options import ServerOptions
from threescore.team.store.database import open_database
from threescore.team.store.tokens import add_token
from threescore.web.team.app import team_app


@pytest.fixture(scope="session")
def cluster():
    with private_cluster() as running:
        yield running


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.e2e)])
def location(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "team.sqlite3")
    return request.getfixturevalue("cluster").new_database()


@pytest.fixture
def database(location):
    with open_database(location) as opened:
        yield opened


@pytest.fixture
def options():
    """Parametrise this to change how the server runs."""
    return {}


@pytest.fixture
def anyone(database, location, options):
    with TestClient(team_app(ServerOptions(location, **options)), raise_server_exceptions=False) as client:
        client.follow_redirects = False
        yield client


class Member:
    def __init__(self, client, token):
        self.client, self.token = client, token

    def request(self, method, path, **details):
        return self.client.request(method, path, headers={"Authorization": f"Bearer {self.token}"}, **details)

    def get(self, path):
        return self.request("GET", path)

    def submit_log(self, document):
        return self.request("POST", "/api/v1/log-sessions", json=document)

    def submit(self, document):
        return self.request(
            "POST", "/api/v1/sessions", **{"content" if type(document) is bytes else "json": document}
        )


@pytest.fixture
def ada(anyone, database):
    return Member(anyone, add_token(database, "ada"))


@pytest.fixture
def bo(anyone, database):
    return Member(anyone, add_token(database, "bo"))


@pytest.fixture
def cy(anyone, database):
    return Member(anyone, add_token(database, "cy"))


@pytest.fixture
def url(database, location):
    """The address of a server on loopback, in this process."""
    server = uvicorn.Server(uvicorn.Config(team_app(ServerOptions(location)), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        thread = threading.Thread(target=server.run, args=([listening],))
        thread.start()
        yield f"http://127.0.0.1:{listening.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture
def submit(capsys):
    """Runs `threescore submit` in this process, and returns what it printed."""

    def run(*arguments):
        capsys.readouterr()
        submit_command.main(list(arguments), standalone_mode=False)
        return capsys.readouterr()

    return run
