import pytest
from sqlalchemy import select

from tests.support.submissions import MARCH_FIRST, example
from threescore.base.errors import UsageError
from threescore.cli.server import revoke
from threescore.team.server.limits import RateLimit
from threescore.team.store.tables import metadata
from threescore.team.store.tokens import add_token, list_tokens, revoke_tokens, sign_in

LEADERBOARDS = {"GET /api/v1/leaderboard", "GET /leaderboard"}
ALWAYS_OPEN = {"GET /healthz", "GET /style.css", "GET /sign-in", "POST /sign-out"}


def open_routes(client):
    """Found from the app itself, so that a route added later is held to the rule too."""
    routes = [
        (method, route.path_format.replace("{path}", "x"))
        for route in client.app.routes
        for method in route.methods - {"OPTIONS"}
    ]
    return {f"{method} {path}" for method, path in routes if client.request(method, path).status_code != 401}


def test_everything_needs_a_token_by_default(anyone):
    assert open_routes(anyone) == ALWAYS_OPEN


@pytest.mark.parametrize("options", [{"public": True}])
def test_public_opens_the_leaderboard_alone_without_names_of_work(anyone, ada, bo):
    assert open_routes(anyone) == ALWAYS_OPEN | LEADERBOARDS | {"GET /"}
    assert anyone.get("/").headers["location"] == "/leaderboard"
    ada.submit(example(sessionId="private-id", repo="secret-repo", branch="secret-branch"))
    for path in ("/api/v1/leaderboard?since=all", "/leaderboard?since=all"):
        outside, inside = anyone.get(path).text, bo.get(path).text
        assert "ada" in outside and "secret-" not in outside and "private-id" not in outside
        assert "secret-repo" in inside and "private-id" not in inside


def test_revoking_takes_effect_at_once_and_spares_the_persons_other_token(ada, database):
    second = add_token(database, "ada")
    assert ada.submit(example()).status_code == 201
    revoke_tokens(database, "1")
    assert ada.submit(example()).status_code == 401
    ada.token = second
    assert ada.submit(example()).status_code == 200
    revoke_tokens(database, "ada")
    assert ada.get("/api/v1/me").status_code == 401


@pytest.mark.parametrize(("flag", "whose"), [("--id", "ada"), ("--name", "1")])
def test_a_name_that_is_also_an_id_must_be_told_apart(database, location, flag, whose):
    for name in ("ada", "1"):
        add_token(database, name)
    with pytest.raises(UsageError, match="both a person and the id"):
        revoke_tokens(database, "1")
    revoke.main(["1", flag, "--database", location], standalone_mode=False)
    assert [token.name for token in list_tokens(database) if token.revoked_at] == [whose]


def test_no_secret_is_stored(ada, database):
    key = sign_in(database, ada.token)
    with database.reading() as connection:
        stored = str([connection.execute(select(table)).all() for table in metadata.tables.values()])
    assert "ada" in stored and ada.token[4:20] not in stored and key[:16] not in stored


@pytest.mark.parametrize("options", [{"requests_per_minute": 1}])
def test_one_persons_limit_is_not_anothers(ada, bo):
    assert ada.submit(example()).status_code == 201
    limited = ada.submit(example())
    assert (limited.status_code, limited.json()["errors"][0]["code"]) == (429, "rate_limited")
    assert 0 < int(limited.headers["retry-after"]) <= 60
    assert bo.submit(example()).status_code == 201


def test_wrong_tokens_are_limited_without_locking_out_right_ones(anyone, ada):
    anyone.app.state.service.anonymous_limit = RateLimit(1)
    wrong = [
        anyone.get("/api/v1/me", headers={"Authorization": "Bearer wrong"}).status_code for _ in range(2)
    ]
    assert wrong == [401, 429]
    assert ada.get("/api/v1/me").is_success and anyone.get("/healthz").is_success


def test_a_limit_refills_evenly_up_to_one_minutes_worth():
    now = [MARCH_FIRST]
    limit = RateLimit(2, clock=lambda: now[0])
    assert [limit.take("a") for _ in range(3)] == [0, 0, 30]
    now[0] += 30
    assert [limit.take("a") for _ in range(2)] == [0, 30]
    now[0] += 3600
    assert [limit.take("a") for _ in range(3)] == [0, 0, 30]
