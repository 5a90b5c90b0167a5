"""The client, against a scripted server on loopback."""

import http.server
import json
import os
import sqlite3
import stat
import threading
from contextlib import closing
from dataclasses import replace
from datetime import date
from email.utils import formatdate
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.submissions import MARCH_FIRST, scored
from threescore.base.errors import ThreescoreError
from threescore.base.folders import data_folder, settings_file
from threescore.history.reports.submittable import Submittable, WeekOfModel
from threescore.team.client import sending, transport
from threescore.team.client.destination import Destination, choose_destination, save_destination
from threescore.team.client.ledger import open_ledger
from threescore.team.client.outgoing import prepare
from threescore.team.wire import HeldSession, Holdings, digest_of

OFFLINE = None


class _Scripted(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(self.server.pages[self.path])

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.bodies.append(body)
        reply = self.server.script.pop(0) if self.server.script else (201, {}, "{}")
        if reply == (201, {}, "{}"):
            self.server.held.sessions[json.loads(body)["sessionId"]] = HeldSession(digest_of(body), True)
        self.answer(reply)

    def answer(self, reply):
        if reply is not OFFLINE:
            status, headers, text = reply
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with http.server.HTTPServer(("127.0.0.1", 0), _Scripted) as made:
        made.script, made.bodies, made.pages = [], [], {}
        made.held = Holdings("ada", {}, set(), None)
        made.url = f"http://127.0.0.1:{made.server_port}"
        threading.Thread(target=made.serve_forever, args=(0.01,), daemon=True).start()
        yield made
        made.shutdown()


class Clock:
    def __init__(self):
        self.now, self.sleeps = MARCH_FIRST, []

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.sleeps.append(seconds)
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(transport, "time", Clock())
    return transport.time


def live(session_id, agent="codex", **totals):
    return Submittable(session_id, agent, MARCH_FIRST * 1000, "shop", "main", scored(**totals), [])


def submit(server, *sessions, told=None, resend=False):
    """The ids in the requests that this run made."""
    destination, before = Destination(server.url, "token", False), len(server.bodies)
    plan = sending.plan(list(prepare(sessions, share_names=False)), server.held, server.url, resend=resend)
    with transport.connect(destination, ([] if told is None else told).append) as connected:
        sending.send(connected, plan.pending, lambda _: None)
    return [json.loads(body)["sessionId"] for body in server.bodies[before:]]


def test_only_what_is_new_or_changed_is_sent(server):
    assert submit(server, live("a"), live("b")) == ["a", "b"]
    assert submit(server, live("a"), live("b", commands=21), live("c")) == ["b", "c"]
    assert submit(server, live("a"), resend=True) == ["a"]


def test_a_log_alone_never_replaces_a_scored_session(server):
    submit(server, live("a"))
    assert submit(server, replace(live("a"), scored=None), resend=True) == []


def test_failures_are_tried_again_after_longer_and_longer_pauses(server, clock):
    server.script += [(500, {}, ""), OFFLINE, (503, {"Retry-After": "soon"}, "")]
    assert submit(server, live("a")) == ["a"] * 4
    assert clock.sleeps == pytest.approx([0.5, 1, 2], rel=0.26)


@pytest.mark.parametrize("header", ["45", formatdate(MARCH_FIRST + 45, usegmt=True)])
def test_retry_after_is_honoured(server, clock, header):
    server.script.append((429, {"Retry-After": header}, ""))
    assert (submit(server, live("a")), clock.sleeps) == (["a", "a"], [45])


def test_a_long_retry_after_binds_later_runs_too(server, clock):
    server.script.append((429, {"Retry-After": "3600"}, ""))
    for _ in range(2):
        with pytest.raises(ThreescoreError, match="wait 60 minutes"):
            submit(server, live("a"))
    assert len(server.bodies) == 1
    clock.now += 3600
    assert submit(server, live("a")) == ["a"]


def test_it_resumes_after_being_offline(server, clock):
    server.script += [(201, {}, "{}"), *[OFFLINE] * 5]
    with pytest.raises(ThreescoreError, match="1 of 3 sessions sent"):
        submit(server, live("a"), live("b"), live("c"))
    assert submit(server, live("a"), live("b"), live("c")) == ["b", "c"]


def test_a_refused_session_is_reported_and_holds_up_no_other(server):
    server.script.append(
        (422, {}, json.dumps({"errors": [{"code": "score_mismatch", "message": "\x1b[2JNo."}]}))
    )
    told = []
    assert submit(server, live("a"), live("b"), told=told) == ["a", "b"]
    assert told == ["a was refused: score_mismatch. ␛[2JNo."]
    assert submit(server, live("a"), live("b")) == ["a"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, {}, "{}"), "revoked"),
        ((200, {}, "<h1>Welcome to the hotel</h1>"), "did not answer as a threescore server"),
        ((307, {"Location": "/elsewhere"}, ""), "pointing to /elsewhere"),
    ],
)
def test_other_answers_stop_the_run_and_acknowledge_nothing(server, reply, cause):
    server.script.append(reply)
    with pytest.raises(ThreescoreError, match=cause):
        submit(server, live("a"), live("b"))
    assert submit(server, live("a"), live("b")) == ["a", "b"]


@given(st.text() | st.from_regex(r"Sun, 01 Mar [0-9]{1,30} 09:00:00 [+-][0-9]{4,20}", fullmatch=True))
def test_any_retry_after_gives_a_bounded_wait(header):
    assert 0 <= transport.retry_after(header) <= 86_400


def test_ids_that_could_tell_something_or_collide_are_replaced():
    sessions = [live("/home/dev/shop", "my agent"), live("a"), live("a", "claude-code")]
    path, first, second = (json.loads(each.body) for each in prepare(sessions, share_names=False))
    assert (len(path["sessionId"]), path["agent"]) == (32, "other")
    assert first["sessionId"] == "a" != second["sessionId"]


def test_settings_keep_their_comments_and_a_token_stays_with_its_server():
    path = Path(settings_file())
    path.parent.mkdir(parents=True)
    path.write_text("# mine\n[run]\nkeep_days = 3\n")
    save_destination(choose_destination("https://scores.example.com/", "secret\n", True, True))
    assert path.read_text().startswith("# mine\n[run]\nkeep_days = 3\n")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert choose_destination(None, None, None) == Destination(
        "https://scores.example.com", "secret", True, True
    )
    assert choose_destination("https://example.org", None, None) == Destination(
        "https://example.org", "", False
    )


@pytest.mark.parametrize(
    "url", ["example.com", "ftp://example.com", "http://a:b@example.com", "http://[", "http://a:x"]
)
def test_a_bad_address_is_refused(url):
    with pytest.raises(ThreescoreError, match="cannot be a server's address"):
        choose_destination(url, None, None)


def test_the_first_ledger_still_opens_and_a_newer_is_refused():
    os.makedirs(data_folder())
    with closing(sqlite3.connect(Path(data_folder(), "submitted.sqlite3"))) as old:
        old.executescript(Path(__file__).with_name("frozen").joinpath("ledger-1.sql").read_text())
        with open_ledger("https://scores.example.com") as ledger:
            assert ledger.was_sent_by_first_release("s1")
        old.execute("PRAGMA user_version = 2")
    with pytest.raises(ThreescoreError, match="newer threescore"), open_ledger("https://scores.example.com"):
        pass


@pytest.mark.parametrize(
    ("model", "dollars", "sent"),
    [
        ("claude-opus-4-5-20251101", 1, "claude-opus-4-5-20251101"),
        ("anthropic/claude-sonnet-4.5", 1, "anthropic/claude-sonnet-4.5"),
        ("us.anthropic.claude-sonnet-4-5-v1:0", 1, "us.anthropic.claude-sonnet-4-5-v1:0"),
        ("/home/dev/weights.gguf", 1, "other"),
        ("arn:aws:bedrock:us-east-1:123456789012:inference-profile/x", 1, "other"),
        ("ft:gpt-4o:acme:billing:x1", 1, "other"),
        ("our-secret-model", 0, "other"),
    ],
)
def test_a_model_is_named_only_if_it_has_a_price_and_a_plain_name(model, dollars, sent):
    spend = [WeekOfModel(date(2026, 2, 23), model, {"output": dollars}, False)]
    (outgoing,) = prepare([replace(live("a"), spend=spend)], share_names=False)
    assert json.loads(outgoing.body)["spend"][0]["model"] == sent


def test_the_first_releases_server_is_named_as_such(server, threescore):
    missing = json.dumps({"errors": [{"code": "not_found", "message": "Not Found."}]})
    server.pages["/api/v1/me"] = (200, {}, '{"name": "ada", "sessions": 3}')
    server.pages["/api/v1/me/holdings"] = (404, {}, missing)
    said = threescore("submit", "--server", server.url, "--token", "-", stdin="tsk_1\n", expect=1).err
    assert "runs an older threescore" in said and not server.bodies
    assert choose_destination(None, None, None).token == "tsk_1"


@pytest.mark.parametrize("reply", [(200, {}, "{}"), (200, {}, "<p>Welcome"), (404, {}, "Not here")])
def test_something_else_at_the_address_is_not_taken_for_a_server(server, reply):
    server.pages["/api/v1/me"] = reply
    with (
        transport.connect(Destination(server.url, "token", False), print) as connected,
        pytest.raises(ThreescoreError, match="did not answer as a threescore server"),
    ):
        sending.whose_token(connected)
