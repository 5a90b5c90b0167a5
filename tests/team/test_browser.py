import random
import time

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, assert_accessible, chromium, open_page
from tests.support.submissions import submission
from tests.support.team_load import varied_body
from tests.support.team_server import TeamServer
from threescore.team.store.database import open_database
from threescore.team.store.tokens import add_token

pytestmark = pytest.mark.e2e
expect.set_options(timeout=30_000)

NARROW = {"width": 320, "height": 640}


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def team():
    """A public server on which ada has the best session, and one with limited data that scores more."""
    chance, now = random.Random(0), time.time()
    with open_database(None) as database, TeamServer("--public") as server, httpx.Client() as http:
        server.tokens = {name: add_token(database, name) for name in ("ada", "bo", "cy")}

        def submit(name, **body):
            headers = {"Authorization": f"Bearer {server.tokens[name]}"}
            http.post(f"{server.url}/api/v1/sessions", headers=headers, **body).raise_for_status()

        for day in range(1, 21):
            body = varied_body(chance, now - day * 86_400, with_spend=True).replace(
                b"SESSION-ID", b"day-%d" % day
            )
            submit(("ada", "bo", "cy")[day % 3], content=body)
        best = submission("best", now, hits=9, lookups=10)
        submit("ada", json={**best, "repo": "shop", "branch": "<script>alert(1)</script>"})
        submit("ada", json=submission("limited", now, commands=2, hits=2, lookups=2))
        yield server


@pytest.mark.parametrize(
    ("viewport", "scheme"), [(DESKTOP, "light"), (NARROW, "dark")], ids=["desktop", "phone"]
)
def test_from_the_public_leaderboard_to_deleting_ones_data(browser, team, viewport, scheme):
    with open_page(browser, viewport, scheme) as page:
        page.goto(team.url)
        rows = page.locator(".team-sessions > li")
        expect(rows).to_have_count(21)
        expect(rows.first.locator(".team-score")).to_have_text("96 A+")
        expect(rows.first).not_to_contain_text("shop")
        breakdown = rows.first.get_by_text("Savings rate").first
        expect(breakdown).to_be_hidden()
        rows.first.locator("summary").first.press("Enter")
        expect(breakdown).to_be_visible()
        card = rows.first.bounding_box()
        for table in rows.first.locator("table").all():
            box = table.bounding_box()
            assert box["x"] + box["width"] <= card["x"] + card["width"]
        assert_accessible(page)

        page.get_by_role("link", name="Sign in").click()
        for token in ("wrong", team.tokens["ada"]):
            assert_accessible(page)
            page.get_by_label("Token").fill(token)
            page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Team Pulse")
        expect(page.get_by_role("heading", name="Spend by week")).to_be_visible()
        assert_accessible(page)

        page.get_by_role("link", name="Leaderboard").click()
        expect(rows.first).to_contain_text("shop · <script>alert(1)</script>")
        page.get_by_role("link", name="7 days").click()
        expect(rows).not_to_have_count(21)

        page.get_by_role("link", name="My data").click()
        expect(rows.filter(has_text="Limited data")).to_have_count(1)
        assert_accessible(page)
        page.get_by_label("Type your name").fill("ida")
        page.get_by_role("button", name="Delete my data").click()
        expect(page.get_by_text("Nothing was deleted")).to_be_in_viewport()
        page.get_by_label("Type your name").fill("ada")
        page.get_by_role("button", name="Delete my data").click()
        expect(page.get_by_text("No sessions here")).to_be_visible()

        page.get_by_role("button", name="Sign out").click()
        page.wait_for_url("**/sign-in")
        assert page.goto(f"{team.url}/me").status == 401
        page.get_by_label("Token").fill(team.tokens["bo"])
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("My Pulse")
