import pytest

from tests.support.local_pages import MARKUP, links_in, running, synced_pages
from threescore.history.reports.filters import Filters
from threescore.history.store.database import open_store
from threescore.history.sync.update import sync
from threescore.improve import top
from threescore.scoring.view import Section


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


def test_pulse_replays_only_the_latest_days_of_a_long_history_and_says_so(sit, long_session, monkeypatch):
    sit(20).ask("add a page").save()
    monkeypatch.setattr(top, "_MOST_CALLS", 100)
    with open_store() as store:
        sync(store)
        finding = top.with_top_finding([Section("Prompts")], store, Filters())[-1]
        since = store.value("SELECT min(day) FROM usage WHERE day > date('now', '-10 days')")
    assert finding.note == f"What a replay of the calls since {since} saves."
