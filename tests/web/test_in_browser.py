from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, assert_accessible, chromium, open_page
from tests.support.local_pages import (
    GOOD_ASK,
    MARKUP,
    recent_log,
    running,
    write_hostile_history,
    write_long_session,
)

pytestmark = pytest.mark.e2e
expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def walk(page, address):
    """Stops on every kind of page, each reached by a link."""
    page.goto(str(address))
    yield "pulse"
    for name, selector in (
        ("filters", ".filter-menu summary"),
        ("tasks", "text=All rework loops"),
        ("task", ".row-link"),
        ("workbench", "text=Rewrite it"),
        ("scoring", "nav >> text=Scoring"),
        ("cost", "nav >> text=Cost"),
        ("sessions", "nav >> text=Sessions"),
        ("session", "li:has-text('wasted') .row-link"),
        ("command", ".patterns a"),
    ):
        page.locator(selector).first.click()
        page.wait_for_load_state()
        yield name


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_every_page_of_the_demo_is_accessible(browser, viewport, scheme):
    with running("demo", "--web") as (_, address), open_page(browser, viewport, scheme) as page:
        hosts = set()
        page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
        for _ in walk(page, address):
            assert_accessible(page)
        assert hosts == {address.netloc.decode()}


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "dark"), (PHONE, "light")])
def test_markup_in_prompts_branches_and_output_stays_text(browser, home, viewport, scheme):
    write_hostile_history(home)
    with running("web") as (_, address), open_page(browser, viewport, scheme) as page:
        for name in walk(page, address):
            assert_accessible(page)
            assert page.locator("img, body script").count() == 0
            assert name == "scoring" or "<script>alert(1)" in page.text_content("main"), name
        assert MARKUP in page.locator(".pane pre").last.text_content()


def test_no_two_labels_of_a_long_session_overlap_on_the_narrowest_phone(browser, home):
    write_long_session(home)
    with running("web") as (_, address), open_page(browser, {"width": 320, "height": 640}) as page:
        page.goto(str(address.copy_with(path="/sessions/1")))
        assert_accessible(page)
        for width in (320, 780, 1280):
            page.set_viewport_size({"width": width, "height": 640})
            boxes = page.locator(".plots text:visible").evaluate_all(
                "all => all.map(text => text.getBoundingClientRect().toJSON())"
            )
            assert len(boxes) > 10 and all(box["left"] >= 0 and box["right"] <= width for box in boxes)
            for one, other in combinations(boxes, 2):
                is_beside = one["right"] <= other["left"] or other["right"] <= one["left"]
                assert is_beside or abs(one["top"] - other["top"]) > 10, (width, one, other)


def test_the_workbench_scores_as_you_type(browser):
    with running("web") as (_, address), open_page(browser) as page:
        page.goto(str(address.copy_with(path="/workbench")))
        assert_accessible(page)
        page.get_by_label("Your prompt").press_sequentially("fix the rate limiter")
        expect(page.locator("#spoken-score")).to_have_text("Risk, 22")
        page.get_by_label("Your prompt").fill(f"{GOOD_ASK} {MARKUP}")
        expect(page.locator("#result blockquote")).to_have_text(f"{GOOD_ASK} {MARKUP}")
        assert page.locator("#result img").count() == 0


def test_new_activity_appears_by_itself_but_never_under_your_hands(browser, home):
    with running("web") as (process, address), open_page(browser) as page:
        page.goto(str(address.copy_with(path="/tasks")))
        assert_accessible(page)
        recent_log(home).ask("fix the first thing").save()
        expect(page.locator("main")).to_contain_text("fix the first thing")

        page.get_by_label("Words in a prompt").fill("half typed")
        recent_log(home).ask("fix the second thing").save()
        expect(page.get_by_text("Show new activity")).to_be_visible()
        expect(page.get_by_label("Words in a prompt")).to_have_value("half typed")
        page.get_by_text("Show new activity").click()
        expect(page.locator("main")).to_contain_text("fix the second thing")

        process.terminate()
        expect(page.get_by_text("The server has stopped")).to_be_visible()


def test_it_works_by_keyboard_and_without_scripts(browser, home):
    recent_log(home, folder="/home/dev/api").ask("fix the gateway").save()
    recent_log(home).ask("fix the cart").save()
    with running("web") as (_, address), browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(str(address.copy_with(path="/tasks")))
        page.locator(".filter-menu summary").press("Enter")
        page.get_by_label("Repository").press("a")
        page.get_by_text("Apply").press("Enter")
        expect(page.locator(".row-link")).to_have_text(["fix the gateway"])
        assert "repo=api" in page.url
        page.locator(".row-link").press("Enter")
        page.get_by_text("Rewrite it").press("Enter")
        page.get_by_label("Your prompt").fill(GOOD_ASK)
        page.get_by_role("button", name="Score it").press("Enter")
        expect(page.locator("#result")).to_contain_text("Pass")


def test_the_saved_page_is_styled_and_accessible(browser, home, threescore):
    write_hostile_history(home)
    threescore("pulse", "--html", "pulse.html", "--with-prompts")
    with open_page(browser, PHONE) as page:
        page.goto(Path("pulse.html").resolve().as_uri())
        assert_accessible(page)
        expect(page.locator(".sections")).to_have_css("display", "grid")
        assert MARKUP in page.text_content("main")
