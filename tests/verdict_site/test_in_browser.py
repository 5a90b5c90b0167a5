import pytest

from tests.support.browser import DESKTOP, PHONE, assert_accessible, chromium, open_page, serve_folder
from threescore.catalog.dates import today
from threescore.catalog.example import write_example
from threescore.web.site.build import build_site

pytestmark = pytest.mark.e2e

PAGES = ["index", "compare", "agents", "suites", "suites/office", "method", "policy", "leaderboards/safety"]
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


def test_ticking_an_agent_shows_its_column(site):
    with chromium() as browser, open_page(browser) as page:
        page.goto(f"{site}/compare.html")
        page.get_by_role("checkbox", name="Straw Man").check()
        page.get_by_role("checkbox", name="Trojan Pony").uncheck()
        shown = page.locator("thead .agent-name:visible").all_inner_texts()
    assert shown == ["Mock Turtle", "Paper Tiger", "Straw Man"]
