"""The pages as people move through them: with Back, reload and half-filled forms."""

from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, chromium, open_page
from tests.support.local_pages import GOOD_ASK, recent_log, running

pytestmark = pytest.mark.e2e
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    with open_page(browser) as page:

        def go(address, path, **query):
            page.goto(str(address.copy_with(path=path).copy_merge_params(query)))
            return page

        yield go


def apply_filters(page, **fields):
    page.locator(".filter-menu summary").click()
    for label, value in fields.items():
        page.get_by_label(label.replace("_", " ")).fill(value)
    with page.expect_navigation():
        page.get_by_text("Apply").click()


def days_ago(days):
    return str(date.today() - timedelta(days))


def test_the_workbench_keeps_its_draft_and_its_score_together(visit):
    with running("web") as (_, address):
        page = visit(address, "/workbench", prompt="fix the rate limiter")
        page.get_by_label("Your prompt").fill(GOOD_ASK)
        page.get_by_role("link", name="Scoring").click()
        for come_back in (page.go_back, page.reload):
            come_back()
            expect(page.get_by_label("Your prompt")).to_have_value(GOOD_ASK)
            expect(page.locator("#result blockquote")).to_have_text(GOOD_ASK)
            expect(page.locator("#result .badge").first).to_have_text("Pass")

        page.set_viewport_size(PHONE)
        points = page.locator(".steps b", has_text="+100")
        assert points.evaluate(
            "points => points.scrollWidth <= points.clientWidth && points.clientHeight < 30"
        )


def test_either_day_of_the_filter_can_be_given_alone_or_cleared(visit, home):
    for days in (2, 20, 60):
        recent_log(home, days_ago=days).ask(f"fix bug {days}").save()
    with running("web") as (_, address):
        page = visit(address, "/tasks", since="7d")
        rows = page.locator(".row-link")
        apply_filters(page)
        expect(rows).to_have_text(["fix bug 2"])
        apply_filters(page, Last_day=days_ago(10))
        expect(rows).to_have_text(["fix bug 20", "fix bug 60"])
        apply_filters(page, First_day=days_ago(40), Last_day="")
        expect(rows).to_have_text(["fix bug 2", "fix bug 20"])
        apply_filters(page, First_day="")
        expect(rows).to_have_count(3)


def test_the_filter_menu_follows_the_repository_and_the_page(visit, home):
    recent_log(home, folder="/home/dev/api", branch="gateway").ask("fix the gateway").save()
    recent_log(home, folder="/home/dev/shop", branch="cart").ask("fix the cart").save()
    with running("web") as (_, address):
        page = visit(address, "/tasks", repo="api", branch="gateway")
        repo, branch = page.locator("select[name=repo]"), page.locator("select[name=branch]")
        page.locator(".filter-menu summary").click()
        repo.select_option("shop")
        expect(branch.locator("option")).to_have_text(["Every branch", "cart"])
        page.get_by_text("Apply").click()
        expect(page.locator(".row-link")).to_have_text(["fix the cart"])
        for come_back in (page.go_back, page.reload):
            come_back()
            expect(page.locator(".row-link")).to_have_text(["fix the gateway"])
            expect(repo).to_have_value("api")
            expect(branch).to_have_value("gateway")


def test_a_search_leads_to_the_matching_turn_and_back(visit, home):
    log = recent_log(home).ask("fix the cart")
    for number in range(35):
        log.ask(f"add field {number}")
    log.ask("rename the Walrus class").wait(hours=1).ask("fix the till").save()
    with running("web") as (_, address):
        page = visit(address, "/tasks", q="walrus", order="oldest")
        expect(page.locator(".row-match")).to_have_text("Turn 37: rename the Walrus class")
        page.locator(".row-link").click()
        expect(page.locator(":target")).to_contain_text("Walrus")
        expect(page.locator(":target")).to_be_in_viewport()
        page.reload()
        page.get_by_role("link", name="Previous").click()
        page.get_by_text("← Tasks").click()
        expect(page.get_by_label("Words in a prompt")).to_have_value("walrus")
        expect(page.get_by_label("Order")).to_have_value("oldest")
        expect(page.locator(".row-link")).to_have_count(1)


def test_an_open_task_redraws_and_keeps_what_was_unfolded(visit, home):
    log = recent_log(home, days_ago=0.01).ask("fix the cart").ask("add a coupon field")
    log.save()
    with running("web") as (_, address):
        page = visit(address, "/tasks/1/1")
        page.locator("#working-2 summary").click()
        log.ask("rename the walrus").save()
        expect(page.locator("#turn-3")).to_contain_text("rename the walrus")
        expect(page.locator("#working-2")).to_have_attribute("open", "")
