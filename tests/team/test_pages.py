import html
import re
import time

import pytest
from sqlalchemy import update

from tests.support.submissions import example, submission, task
from threescore.team.store.tables import sign_ins
from threescore.team.store.tokens import revoke_tokens


def sign_in(client, token, **headers):
    return client.post("/sign-in", data={"token": token}, headers=headers)


def test_a_sign_in_opens_the_pages_alone_and_ends_with_its_token(anyone, ada, database):
    assert sign_in(anyone, "wrong").status_code == 401
    cookie = sign_in(anyone, f" {ada.token}\n").headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and ada.token not in cookie
    assert (anyone.get("/me").status_code, anyone.get("/api/v1/me").status_code) == (200, 401)
    revoke_tokens(database, "ada")
    assert anyone.get("/me").status_code == 401


def test_a_sign_in_ends_on_the_server_when_signing_out_or_expiring(anyone, ada, database):
    copied = sign_in(anyone, ada.token).headers["set-cookie"].partition(";")[0]
    anyone.post("/sign-out")
    assert anyone.get("/me", headers={"Cookie": copied}).status_code == 401
    sign_in(anyone, ada.token)
    with database.writing() as connection:
        connection.execute(update(sign_ins).values(expires_at=int(time.time())))
    assert anyone.get("/me").status_code == 401


def test_the_cookie_is_secure_behind_tls(anyone, ada):
    response = anyone.post("https://testserver.local/sign-in", data={"token": ada.token})
    assert "Secure" in response.headers["set-cookie"]


def test_deleting_needs_our_own_page_and_the_persons_name(anyone, ada):
    ada.submit(example())
    sign_in(anyone, ada.token)
    attempts = [
        ("ada", {"Origin": "https://example.org"}, 403),
        ("ada", {"Origin": "null"}, 403),
        ("ada", {"Sec-Fetch-Site": "same-site"}, 403),
        ("bo", {"Sec-Fetch-Site": "same-origin"}, 400),
        ("ada", {"Origin": "http://testserver.local"}, 303),
    ]
    for name, headers, status in attempts:
        assert ada.get("/api/v1/me").json()["sessions"] == 1
        assert anyone.post("/me/delete", data={"name": name}, headers=headers).status_code == status
    assert ada.get("/api/v1/me").json()["sessions"] == 0


def test_prompt_figures_are_the_teams_or_ones_own(ada, bo):
    ada.submit({**submission(), "tasks": [task()] * 123})
    assert "123" in bo.get("/").text and "ada" not in bo.get("/").text
    assert "123" in ada.get("/me").text
    assert "No tasks in this period" in bo.get("/me").text


def test_the_saving_against_the_agent_is_shown_or_said_to_be_unknown(ada):
    for sent, shown in (({}, "unknown"), ({"savedAgainstShown": 4321}, "4,321")):
        ada.submit(example(**sent))
        assert f"anyway: <strong>{shown}<" in ada.get("/leaderboard").text


def test_labels_stay_text(ada):
    markup = '"><script>alert(1)</script>'
    ada.submit(example(sessionId=markup, agent=markup, repo=markup, branch=markup, families__0__name=markup))
    for path in ("/leaderboard", "/me/sessions"):
        response = ada.get(path)
        assert "&lt;script&gt;" in response.text and "<script" not in response.text
        assert "default-src 'none'" in response.headers["content-security-policy"]


def test_own_sessions_come_in_pages(ada):
    for number in range(51):
        ada.submit(submission(f"s{number}"))
    first, second = ada.get("/me/sessions").text, ada.get("/me/sessions?page=2").text
    assert (first.count('class="team-score"'), "Older" in first) == (50, True)
    assert (second.count('class="team-score"'), "Older" in second) == (1, False)


def test_a_bad_address_gets_a_page_that_says_so(ada):
    for path in (
        "/?since=soon",
        "/leaderboard?since=%00",
        "/me/sessions?page=0",
        "/me/sessions?page=" + "9" * 30,
    ):
        response = ada.get(path)
        assert (response.status_code, "That did not work" in response.text) == (400, True)


def test_signing_in_again_ends_the_first_key_unless_it_fails(anyone, ada, bo):
    first = {"Cookie": sign_in(anyone, ada.token).headers["set-cookie"].partition(";")[0]}
    sign_in(anyone, "wrong")
    assert anyone.get("/me", headers=first).status_code == 200
    sign_in(anyone, bo.token)
    assert (anyone.get("/me").status_code, anyone.get("/me", headers=first).status_code) == (200, 401)


def test_a_link_outlives_signing_in_and_a_wrong_token(anyone, ada):
    def next_on(response):
        return html.unescape(re.search(r'name="next" value="(.*?)"', response.text)[1])

    wanted = next_on(anyone.get("/leaderboard?since=7d&a=%C3%A9"))
    wanted = next_on(anyone.post("/sign-in", data={"token": "wrong", "next": wanted}))
    signed_in = anyone.post("/sign-in", data={"token": ada.token, "next": wanted})
    assert signed_in.headers["location"] == "/leaderboard?since=7d&a=%C3%A9"
    anyone.post("/sign-out")
    too_late = anyone.post("/me/delete", data={"name": "ada"})
    assert next_on(too_late) == "/me/sessions" and "unknown" not in too_late.text


@pytest.mark.parametrize("options", [{"public": True}])
def test_a_public_page_keeps_its_period_when_signing_in(anyone):
    assert anyone.get("/?since=7d").headers["location"] == "/leaderboard?since=7d"
    (link,) = re.findall(r'href="(/sign-in.*?)"', anyone.get("/leaderboard?since=7d").text)
    assert 'value="/leaderboard?since=7d"' in anyone.get(link).text


def test_signing_in_never_leads_to_another_site(anyone, ada):
    for wanted in (
        "https://example.org",
        "//example.org",
        "/\\example.org",
        "/\t/example.org",
        "/a\r\nb: c",
        "",
    ):
        assert anyone.post("/sign-in", data={"token": ada.token, "next": wanted}).headers["location"] == "/"


def test_an_unknown_address_gets_a_page_and_an_unknown_route_json(anyone):
    for path, status in (("/nothing", 404), ("/me/nothing", 404), ("/apiary", 404), ("/me/delete", 405)):
        response = anyone.get(path)
        assert (response.status_code, "Back to the start" in response.text) == (status, True)
    assert anyone.get("/api/v1/nothing").json()["errors"][0]["code"] == "not_found"


def test_a_wrong_name_stays_on_the_form(ada):
    ada.submit(example())
    shown = ada.request("POST", "/me/delete", data={"name": "<ida>"}).text
    assert "Nothing was deleted" in shown and 'name="name" value="&lt;ida&gt;"' in shown


def test_each_page_opens_on_a_period_in_which_it_has_something_to_show(ada):
    ada.submit({**submission("old"), "tasks": [task()]})
    ada.submit(submission("no tasks, not ranked", time.time(), commands=1))
    assert "First-try wins" in ada.get("/").text and "team-rank" in ada.get("/leaderboard").text
