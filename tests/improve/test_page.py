import pytest

from tests.support.local_pages import MARKUP, links_in, running, synced_pages


def test_every_finding_has_its_evidence_a_click_away(long_session, planted_rule):
    with synced_pages() as pages:
        text = pages.text("/improve")
        assert "threescore improve apply compact-earlier-claude-code" in text and planted_rule in text
        links = [
            link for link in links_in(pages.html("/improve")) if link.startswith(("/sessions/", "/tasks/"))
        ]
        assert len(links) == 4 and all(pages.html(link) for link in links)
        assert "Worth changing first" in pages.text("/")
        assert "Nothing worth changing" in pages.text("/improve?agent=codex")


def test_a_rule_stays_text(sit):
    for days in (1, 2, 3):
        sit(days).ask("add a page").ask("never use <script>alert(1)</script> tags").ask(MARKUP).save()
    with synced_pages() as pages:
        page = pages.html("/improve")
        assert "Never use &lt;script&gt;" in page and "<script>alert" not in page


@pytest.mark.e2e
def test_the_page_is_accessible(long_session, planted_rule):
    from tests.support.browser import DESKTOP, PHONE, assert_accessible, chromium, open_page

    with running("web", "--no-open") as (_, address), chromium() as browser:
        for viewport in (DESKTOP, PHONE):
            with open_page(browser, viewport) as page:
                page.goto(str(address))
                page.get_by_role("link", name="See all findings").click()
                assert "You could have saved" in page.inner_text("main")
                assert_accessible(page)
