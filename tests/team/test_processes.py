"""The real command, in processes of its own."""

import signal
import socket
import subprocess
import sys
import urllib.error
import urllib.request

import httpx
import pytest

from tests.support.submissions import example
from tests.support.team_load import Load, audit
from tests.support.team_server import TeamServer
from threescore.team.store.database import open_database
from threescore.team.store.reports import count_sessions
from threescore.team.store.tokens import add_token

pytestmark = pytest.mark.e2e


def test_from_no_configuration_to_a_submitted_session_and_a_clean_stop(threescore):
    with TeamServer() as server:
        token = threescore("server", "token", "add", "ada").out.splitlines()[-1]
        threescore("run", "--", "echo", "hello")
        assert threescore("submit", "--server", server.url, "--token", token).out == "Sent 1 session.\n"
        assert threescore("submit").out == "Sent 0 sessions; 1 unchanged.\n"
        printed = threescore("score", "--json").json
        again = httpx.post(
            f"{server.url}/api/v1/sessions", json=printed, headers={"Authorization": f"Bearer {token}"}
        )
        assert again.status_code == 200

        threescore("submit", "--delete", stdin="n\n", expect=1)
        assert threescore("submit", "--delete", "--yes").out == "Deleted 1 session.\n"
        assert threescore("submit").out.startswith("Sent 0 sessions; 1 deleted")

        threescore("server", "token", "revoke", "1")
        (listed,) = threescore("server", "token", "list", "--json").json
        assert listed["name"] == "ada" and listed["revokedOn"]
        assert "revoked" in threescore("submit", expect=1).err
        assert "Cannot listen" in threescore("server", "run", "--port", server.port, expect=1).err
        assert threescore("server", "forget", "ada", "--yes").out == "Deleted ada and 0 sessions.\n"

        server.signal(signal.SIGTERM)
        assert server.wait() == 0
        assert {"method": "POST", "status": 201, "person": "ada"}.items() <= next(
            line for line in server.log if line.get("method") == "POST"
        ).items()
        assert token not in server.log_text


@pytest.mark.parametrize(("workers", "how"), [(1, signal.SIGINT), (2, signal.SIGTERM)])
def test_a_request_in_hand_is_finished_before_stopping(workers, how):
    with open_database(None) as database, TeamServer("--workers", workers) as server:
        body = httpx.Request("POST", server.url, json=example()).content
        head = (
            f"POST /api/v1/sessions HTTP/1.1\r\nHost: x\r\n"
            f"Authorization: Bearer {add_token(database, 'ada')}\r\n"
            f"Content-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n"
        )
        with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
            connection.sendall(head.encode())
            assert b" 100 " in connection.recv(1000)
            server.signal(how)
            server.wait_until_logged("Waiting for connections to close")
            connection.sendall(body)
            assert b" 201 " in connection.recv(1000)
        assert (server.wait(), count_sessions(database, 1)) == (0, 1)


def test_two_instances_share_the_load_and_a_kill_loses_and_doubles_nothing(database, location):
    tokens = [add_token(database, "ada")]
    with TeamServer("--database", location) as one, TeamServer("--database", location) as other:
        load = Load([one.port, other.port], tokens, 600)
        load.start()
        load.wait_for(100)
        one.kill()
        one.start()
        load.join()
    assert load.outcomes["no answer"] and 500 not in load.outcomes
    assert (audit(database, load.acknowledged), count_sessions(database, 1)) == ((0, 0), 600)


def test_a_database_crash_under_load_loses_and_doubles_nothing(cluster):
    url = cluster.new_database()
    with open_database(url) as database, TeamServer("--database", url, "--workers", 2) as server:
        load = Load([server.port], [add_token(database, "ada")], 1000)
        load.start()
        load.wait_for(100)
        cluster.crash()
        try:
            assert httpx.get(f"{server.url}/healthz", timeout=60).status_code == 503
        finally:
            cluster.start()
        load.join()
        assert load.outcomes[503] and 500 not in load.outcomes
        assert (audit(database, load.acknowledged), count_sessions(database, 1)) == ((0, 0), 1000)


def test_instances_that_start_together_migrate_once(location):
    command = [sys.executable, "-m", "threescore", "server", "token", "add", "ada", "--database", location]
    started = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [process.wait(120) for process in started] == [0, 0, 0]


def test_schemathesis_finds_no_server_error(database, location):
    token = add_token(database, "ada")
    with TeamServer("--database", location, "--rate-limit", 0) as server:
        done = subprocess.run(
            [
                *("schemathesis", "run", f"{server.url}/schema/openapi.json", "--no-color"),
                *("--header", f"Authorization: Bearer {token}", "--max-examples", "15", "--seed", "1"),
                *("--checks", "not_a_server_error,status_code_conformance,response_schema_conformance"),
                *("--phases", "coverage,fuzzing", "--suppress-health-check", "all"),
            ],
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        statuses = {line["status"] for line in server.log if "status" in line}
    assert {200, 422} <= statuses and max(statuses) < 500


def test_a_client_that_sends_far_too_much_still_reads_its_refusal():
    with open_database(None) as database, TeamServer() as server:
        headers = {"Authorization": f"Bearer {add_token(database, 'ada')}"}
        for body in (b" " * 30_000_000, iter([b" " * 1_000_000] * 30)):
            with pytest.raises(urllib.error.HTTPError, match="413"):
                urllib.request.urlopen(urllib.request.Request(f"{server.url}/api/v1/sessions", body, headers))
