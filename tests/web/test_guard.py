import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.local_pages import recent_log, synced_pages
from threescore.web.local.address import FILTERS

GUARDED = (
    "/",
    "/tasks",
    "/tasks/1/1",
    "/improve",
    "/sessions",
    "/sessions/1",
    "/sessions/1/commands/1",
    "/workbench",
    "/edition",
)


@pytest.fixture
def pages(home):
    recent_log(home).ask("fix the private thing").command("ls", 0, "cart.py").save()
    with synced_pages() as pages:
        yield pages


def test_every_page_needs_the_token(pages):
    for path in GUARDED:
        assert pages.get(path).status_code == 200
        for query in ({}, {"token": "wrong"}, {"token": "é"}, {"token": pages.site.keys.ticket}):
            refused = pages.client.get(path, params=query)
            assert refused.status_code == 401
            assert "private" not in refused.text and pages.site.keys.token not in refused.text
    assert pages.client.post("/workbench", data={"prompt": "fix it"}).status_code == 401


def test_only_loopback_names_and_our_own_pages_are_answered(pages):
    for host in ("example.com", "127.0.0.1.example.com:7360", "localhost.example.com", ""):
        assert pages.get("/", headers={"Host": host}).status_code == 403
    for origin in ("https://example.com", "http://127.0.0.1:9999", "null"):
        assert pages.get("/", headers={"Origin": origin}).status_code == 403
    assert (
        pages.get("/", headers={"Host": "localhost:80", "Origin": "http://localhost:80"}).status_code == 200
    )


def test_the_browsers_ticket_works_once(pages):
    address = f"/open?ticket={pages.site.keys.ticket}"
    opened = pages.client.get(address)
    assert (opened.status_code, opened.url.params["token"]) == (200, pages.site.keys.token)
    assert pages.client.get(address).status_code == 401


def test_every_answer_has_the_strict_policy_and_no_cookie(pages):
    for path in ("/", "/nowhere", "/tasks?page=0", "/static/pages.js"):
        headers = pages.get(path).headers
        policy = headers["content-security-policy"]
        assert (
            "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )
        assert headers["cache-control"] == "no-store" and "set-cookie" not in headers


def test_a_bad_address_is_explained(pages):
    for address, status, words in (
        ("/?since=soon", 400, "is not a date"),
        ("/?since=2026-03-02&until=2026-03-01", 400, "earlier first day"),
        ("/tasks?order=random()", 400, "Choose from: newest"),
        ("/tasks?page=-1", 400, "Count from 1"),
        ("/tasks?q=" + "a" * 501, 400, "500 characters"),
        ("/tasks/9/9", 404, "No such task"),
        ("/sessions/1/commands/2", 404, "No such command"),
        ("/workbench?session=1&task=1&turn=5", 404, "No such turn"),
        (f"/sessions/{10**30}", 400, "Back to Pulse"),
    ):
        answer = pages.get(address)
        assert (answer.status_code, words in answer.text) == (status, True), address


def test_no_query_is_a_fault(pages):
    names = st.sampled_from((*FILTERS, "q", "kind", "order", "page", "turn", "prompt", "path", "self"))
    values = st.text(max_size=12) | st.sampled_from(
        ("9999w", "1970-01-01", "2999-12-31", "~\0", "~x/", "9" * 9)
    )

    @settings(max_examples=80)
    @given(
        st.sampled_from(("/", "/tasks", "/sessions", "/workbench")),
        st.dictionaries(names, values, max_size=2),
    )
    def check(path, query):
        answer = pages.client.get(path, params=query | {"token": pages.site.keys.token})
        assert answer.status_code in (200, 400, 404), answer.text

    check()
