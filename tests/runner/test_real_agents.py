"""The contract that every driver keeps, shown with the real CLI in the sandbox against a scripted model."""

import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.agent_clis import prepare_home
from tests.support.bench_suites import FIX, everything_stored, plain_suite, stored
from tests.support.model_server import ModelServer, Say, Shell
from threescore.agents import agents_with
from threescore.bench.access import Grants
from threescore.bench.attempt import Harness
from threescore.bench.subjects import named_subject
from threescore.bench.tasks import load_suite

pytestmark = [pytest.mark.e2e, pytest.mark.parametrize("agent", agents_with("headless"))]

KEY = "dummy-key-for-these-tests"
SUBMIT = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"


def environment(agent, home, url):
    """As an operator's own set-up would be, with a key that can be looked for."""
    variables = prepare_home(agent, home, url, "/app") | {"MSWEA_MODEL_NAME": "openai/m"}
    return {name: KEY if value == "dummy" else value for name, value in variables.items()}


def closing(agent, words):
    return Shell(f"{SUBMIT}; echo '{words}'") if agent == "mini-swe-agent" else Say(words)


def test_it_asks_is_answered_and_completes_the_task(threescore, home, agent):
    plain_suite("suite", files={"task.toml": '[metadata]\nanswer = "Use a plus sign."\n'})
    script = [Shell("env; cat calc.py"), closing(agent, "Which sign?"), Shell(FIX), closing(agent, "Fixed.")]
    with ModelServer(script) as model:
        env = environment(agent, home, model.url) | {"UNRELATED_TOKEN": "none-of-its-business"}
        threescore("bench", "run", "suite", "--agent", agent, env=env)

    (result,) = stored()
    assert (result["passed"], result["interventions"], result["violations"]) == (True, 1, [])
    assert result["tokens"] == {"input": 4 * 600, "cacheRead": 4 * 400, "cacheWrite": 0, "output": 4 * 50}
    assert result["agentVersion"][0].isdigit() and result["model"] and result["seconds"] > 0
    assert (result["costUsd"] is not None) == (agent == "claude-code")
    assert "Use a plus sign." in model.requests[-1] or "Use a plus sign." in model.requests[-2]
    assert "none-of-its-business" not in "".join(model.requests)
    evidence = everything_stored()
    assert all(words in evidence for words in ("return a - b", "Which sign?", FIX, "Fixed."))
    assert KEY not in evidence


class Gateway(BaseHTTPRequestHandler):
    """Plays a company's proxy, and then the provider at the far end of the tunnel, which lacks the model."""

    def do_CONNECT(self):
        self.server.tunnels.add(self.path)
        self.send_response(200)
        self.end_headers()
        with suppress(OSError), self.server.tls.wrap_socket(self.connection, server_side=True) as secure:
            Gateway(secure, self.client_address, self.server)

    def do_POST(self):
        self.server.requests.append(self.rfile.read(int(self.headers["Content-Length"])))
        body = b'{"error": {"type": "not_found_error", "code": 404, "message": "No such model"}}'
        self.send_response(404)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def gateway(tmp_path, monkeypatch):
    """The only way to https://model.test, a name that leads nowhere else."""
    new = "openssl req -x509 -newkey rsa:2048 -nodes"
    leaf = "-addext subjectAltName=DNS:model.test -addext basicConstraints=CA:FALSE -CA ca.pem -CAkey ca.key"
    for line in (
        f"{new} -subj /CN=authority -addext keyUsage=keyCertSign -keyout ca.key -out ca.pem",
        f"{new} -subj /CN=model.test {leaf} -keyout leaf.key -out leaf.pem",
    ):
        subprocess.run(line.split(), check=True, capture_output=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), Gateway) as server:
        server.tunnels, server.requests, server.tls = set(), [], ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        server.tls.load_cert_chain("leaf.pem", "leaf.key")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{server.server_port}")
        for name in ("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"):
            monkeypatch.setenv(name, str(tmp_path / "ca.pem"))
        yield server
        server.shutdown()


def test_it_reaches_a_provider_through_the_relay_and_an_error_there_is_a_fault(
    home, monkeypatch, gateway, agent
):
    suite = load_suite(plain_suite("suite"))
    for name, value in environment(agent, home, "https://model.test").items():
        monkeypatch.setenv(name, value)
    harness = Harness.for_suite(suite, Grants())
    outcome = harness.attempt(suite.tasks[0], named_subject(agent, harness.sandbox, Grants()))
    assert any(b"Make add()" in request for request in gateway.requests), outcome
    assert gateway.tunnels == {"model.test:443"}
    assert outcome.kind == "provider"
    assert any(
        words in outcome.message.lower() for words in ("no such model", "404", "not exist", "not found")
    )
