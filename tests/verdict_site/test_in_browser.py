from itertools import combinations

import pytest

from tests.support.browser import DESKTOP, PHONE, assert_accessible, chromium, open_page, serve_folder
from tests.support.catalogs import AS_OF
from tests.support.crowded_catalog import write_crowded
from threescore.catalog.dates import today
from threescore.catalog.example import write_example
from threescore.web.site.build import build_site

pytestmark = pytest.mark.e2e

PAGES = ["index", "compare", "agents", "suites", "suites/office", "method", "policy", "leaderboards/safety"]
PAGES += ["categories/office-assistant"]
PAGES += [
    f"agents/{agent}/index" for agent in ("trojan-pony", "straw-man", "white-elephant", "pie-in-the-sky")
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    write_example(folder / "verdicts")
    build_site(folder / "verdicts", folder / "some/base/path", today())
    with serve_folder(folder) as address:
        yield f"{address}/some/base/path"


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_every_kind_of_page_is_accessible(site, viewport, scheme):
    with chromium() as browser, open_page(browser, viewport, scheme) as page:
        for name in PAGES:
            assert page.goto(f"{site}/{name}.html").ok
            page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
            assert_accessible(page)


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crowded")
    build_site(write_crowded(folder / "verdicts").root, folder / "site", AS_OF)
    return (folder / "site").as_uri()


def columns(page):
    return page.locator("thead .agent-name:visible").all_inner_texts()


def test_ticking_agents_shows_their_columns_and_a_pair_can_be_linked_to(site):
    with chromium() as browser, open_page(browser) as page:
        page.goto(f"{site}/compare.html")
        page.get_by_role("checkbox", name="Straw Man").check()
        assert columns(page) == ["Mock Turtle", "Trojan Pony", "Straw Man"]
        assert page.locator(".compared-pair:visible").count() == 3
        page.get_by_role("link", name="Link to this pair").last.click()
        address = page.url

        page.goto("about:blank")
        page.goto(address)
        assert columns(page) == ["Trojan Pony", "Straw Man"]
        assert "is ahead of Straw Man" in page.locator(".compared-pair:visible").inner_text()
        page.get_by_role("link", name="Compare other agents").click()
        assert columns(page) == ["Mock Turtle", "Trojan Pony"]


def test_35_agents_fit_a_narrow_phone(crowded):
    widest = "Math.max(...[document.documentElement, ...document.querySelectorAll('.table-scroll')]"
    overflow = f"{widest}.map(each => each.scrollWidth - each.clientWidth))"
    with chromium() as browser, open_page(browser, {"width": 320, "height": 640}) as page:
        for name in ("agents", "categories/coding", "agents/agent-0/index", "compare", "index"):
            page.goto(f"{crowded}/{name}.html")
            assert page.evaluate(overflow) == 0, name
        boxes = [each.bounding_box() for each in page.locator(".point:has(text) circle").all()]
        assert len(boxes) >= 5
        for one, other in combinations(boxes, 2):
            assert abs(one["x"] - other["x"]) >= 22 or abs(one["y"] - other["y"]) >= 22

        page.goto(f"{crowded}/compare.html")
        page.get_by_role("checkbox").last.check()
        assert (len(columns(page)), page.evaluate(overflow)) == (3, 0)
