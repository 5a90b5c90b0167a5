"""Every test that asks for `location`, directly or not, runs on SQLite and again on PostgreSQL."""

import pytest
from litestar.testing import TestClient

from tests.support.postgres import private_cluster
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
