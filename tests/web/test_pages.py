import re
from pathlib import Path

import httpx
import pytest

from tests.support.local_pages import (
    GOOD_ASK,
    links_in,
    pages_of,
    recent_log,
    synced_pages,
    text_of,
    write_hostile_history,
)
from threescore.base.folders import settings_file
from threescore.history.demo import demo_store
from threescore.history.reports.filters import Filters, parse_day
from threescore.history.reports.pulse import local_pulse
from threescore.history.reports.sessions import list_sessions, summaries
from threescore.scoring.waste import PATTERNS


@pytest.fixture
def pages(home):
    recent_log(home, days_ago=40).ask("fix the old thing").ask("no, the other one").save()
    recent_log(home, days_ago=3, folder="/home/dev/api", branch="a&b=c").ask(GOOD_ASK).edit(
        "/home/dev/api/a.py"
    ).save()
    loop = recent_log(home, days_ago=2).ask("fix the cart").command("make check", 2, "oops")
    loop.ask("still broken").interrupt().ask("the Größe is 100% wrong").ask("use snake_case").ask("try again")
    loop.ask("go ahead").save()
    with synced_pages() as pages:
        yield pages


def titles(pages, query):
    return re.findall(r'class="row-link"[^>]*>([^<]{1,12})', pages.html(f"/tasks?{query}"))


def test_pulse_gives_the_headline_the_habit_and_the_cost(pages):
    text = pages.text("/")
    assert "First-try wins 50% 1 of 2 closed tasks took one ask. That is too few" in text
    assert "You wrote Risk 22 See what followed Rewrite it fix the cart" in text and GOOD_ASK in text
    assert "Too few tasks to say anything" in text
    assert "No correction needed 50% 1 of 2" in text
    assert re.search(r"Rework at list price <?\$0\.00\d .* After “fix the cart” still broken", text)


def test_filters_narrow_a_page_and_travel_with_its_links(pages):
    page = pages.html("/?repo=api&branch=a%26b%3Dc&agent=claude-code&since=7d")
    assert "1 of 1 closed task" in text_of(page)
    onward = next(httpx.URL(link) for link in links_in(page) if link.startswith("/tasks?"))
    assert (onward.params["branch"], onward.params["since"]) == ("a&b=c", "7d")
    assert "1 task " in pages.text(str(onward))


def test_a_blank_date_in_the_form_keeps_the_period(pages):
    assert len(titles(pages, "since=all&since=&until=&repo=")) == 3


def test_tasks_are_searched_filtered_and_sorted(pages):
    old, good, loop = "fix the old ", "Make total()", "fix the cart"
    for query, found in {
        "": [loop, good],
        "since=all&order=oldest": [old, good, loop],
        "since=all&order=longest": [loop, old, good],
        "order=highest": [good, loop],
        "kind=wins": [good],
        "kind=loops": [loop],
        "kind=pass": [good],
        "since=all&q=ONE+other": [old],
        "q=GRÖßE": [loop],
        "q=%25": [loop],
        "q=_": [loop],
        "q=ö*": [],
        "q=';--": [],
    }.items():
        assert titles(pages, query) == found, query


def test_paging_shows_every_task_once(home):
    log = recent_log(home, days_ago=5)
    for number in range(50):
        log.ask(f"fix bug {number}").wait(hours=1)
    log.save()
    with synced_pages() as pages:
        shown = titles(pages, "order=lowest") + titles(pages, "order=lowest&page=2")
        assert sorted(shown) == sorted(f"fix bug {number}" for number in range(50))
        assert "26–50 of 50 tasks" in pages.text("/tasks?page=2")
        assert "Go to its last page" in pages.text("/tasks?page=3")


def first_task(pages, query):
    return pages.html(
        next(link for link in links_in(pages.html(f"/tasks?{query}")) if link.startswith("/tasks/"))
    )


def test_a_task_shows_its_signals_what_was_missing_and_what_followed(pages):
    good = first_task(pages, "kind=wins")
    assert re.search(r'<mark class="context" title="Context: names a file[^>]*>src/shop/cart.py</mark>', good)
    assert "The agent then edited 1 file Edited a.py" in text_of(good)
    loop = text_of(first_task(pages, "kind=loops"))
    for words in (
        "Not found: names a file",
        "Ran make check Exit 2",
        "You stopped it",
        "Answer Not an ask",
    ):
        assert words in loop


def test_a_task_tells_of_other_tools_refusals_and_slash_commands(home):
    log = (
        recent_log(home)
        .prompt("<command-name>/review</command-name><command-args>the cart</command-args>")
        .reply()
    )
    log.prompt("look up the tax rules")
    for tool, given in (("WebSearch", {"query": "tax"}), ("mcp__docs__find", {}), ("Task", {"prompt": "go"})):
        log.call(tool, given).result("found")
    log.prompt("delete the old branch").call("Bash", {"command": "git branch -D old"})
    log.result("The user doesn't want to proceed with this tool use.", is_error=True).save()
    with synced_pages() as pages:
        text = text_of(first_task(pages, ""))
    assert "Slash command Not an ask" in text and "/review the cart" in text
    assert "The agent then used the web, used an MCP server and used a subagent" in text
    assert "The agent then was refused 1 tool call" in text


def test_the_loops_on_pulse_are_those_that_its_link_lists(pages, home):
    still_open = recent_log(home, days_ago=0.01)
    for number in range(6):
        still_open.ask(f"add field {number}")
    still_open.save()
    pages.site.refresher.refresh()
    assert "more than 4 asks. 1 of 2 closed tasks" in pages.text("/")
    assert titles(pages, "kind=loops") == titles(pages, "kind=corrected-loops") == ["fix the cart"]


def test_pulse_compares_and_keeps_the_comparison_across_periods(pages):
    page = pages.html("/?by=repo")
    assert "This is no experiment" in text_of(page) and "api 1 of 1, likely" in text_of(page)
    assert any("since=7d" in link and "by=repo" in link for link in links_in(page))
    assert pages.get("/?by=colour").status_code == 400


def test_the_workbench_scores_without_a_script(pages):
    def post(**form):
        return pages.client.post("/workbench", params={"token": pages.site.keys.token}, data=form)

    assert "22 of 100 Risk" in text_of(post(prompt="fix the rate limiter").text)
    assert "18 of 100 Risk Correction" in text_of(post(prompt="no, the other one", earlier="fix it\r\n").text)
    assert "An approval" in post(prompt="go ahead").text
    assert post(prompt="a" * 1_000_001).status_code == 413
    assert post(prompt="a", earlier="b\n" * 101).status_code == 400


def test_a_stored_turn_opens_in_the_workbench_with_the_asks_before_it(pages):
    rewrite = [link for link in links_in(first_task(pages, "kind=loops")) if "turn=2" in link]
    text = pages.text(rewrite[0])
    assert "oldest first fix the cart" in text and "Correction still broken" in text


def test_empty_pages_say_what_to_do(home):
    with synced_pages() as pages:
        for path in ("/", "/tasks", "/sessions"):
            assert "threescore doctor" in pages.text(path)
    recent_log(home, days_ago=100).ask("fix it").save()
    with synced_pages() as pages:
        assert "You have 1 task at other times. Look at all time" in pages.text("/")


def test_new_activity_and_a_failure_to_read_it_both_show(pages, home):
    editions = [pages.get("/edition").text]
    pages.site.refresher.refresh()
    assert pages.get("/edition").text == editions[0]

    recent_log(home).ask("fix the new thing").save()
    pages.site.refresher.refresh()
    editions.append(pages.get("/edition").text)
    assert "fix the new thing" in pages.text("/tasks")

    Path(settings_file()).parent.mkdir(parents=True)
    Path(settings_file()).write_text("[broken")
    pages.site.refresher.refresh()
    assert "New activity cannot be read." in pages.text("/tasks")
    assert len({*editions, pages.get("/edition").text}) == 3


@pytest.mark.parametrize("settings", ["[broken", "[prices.models.m1]\ninput = 1"])
def test_broken_settings_leave_every_page_open_and_say_so(pages, settings):
    Path(settings_file()).parent.mkdir(parents=True)
    Path(settings_file()).write_text(settings)
    for path in ("/", "/cost", "/improve", "/tasks", "/tasks/1/1", "/sessions", "/sessions/1"):
        text = pages.text(path)
        assert "Your own prices and budgets are left out." in text and settings_file() in text, path


def test_markup_stays_text_on_every_page(home):
    write_hostile_history(home)
    with synced_pages() as pages:
        waiting, seen = ["/"], {"/"}
        while waiting:
            page = pages.html(waiting.pop())
            assert "<script>" not in page and "<img" not in page
            found = {httpx.URL(link).path: link for link in links_in(page)}
            waiting += [link for path, link in found.items() if path not in seen]
            seen |= found.keys()
    assert {"/tasks/1/2", "/sessions/1/commands/5", "/workbench", "/scoring"} <= seen


def test_the_sample_has_something_of_every_kind():
    with demo_store() as store, pages_of(store) as pages:
        for period in ("30d", "all"):
            text = pages.text(f"/?since={period}")
            assert (
                "Any gap between Pass and Risk may be chance" in text or "between Watch and Risk may" in text
            )
            assert "No clear difference" in text and "Long conversations" in text
        pulse = local_pulse(store, Filters()).pulse
        assert (
            pulse.wins.low <= 31 <= pulse.wins.high
            and abs(local_pulse(store, Filters(parse_day("30d"))).pulse.change) < 8
        )
        sessions = summaries(store, list_sessions(store, Filters(parse_day("30d"))))
        assert set(store.column("SELECT kind FROM prompts")) == {"ask", "approval", "handoff"}
        assert store.value("SELECT max(interrupted) AND NOT min(changed_files) FROM tasks")
    assert {kind for session in sessions for kind in session.waste} == PATTERNS.keys()
    assert {session.projected for session in sessions} == {True, False}
    assert any(session.scored.limited_data for session in sessions)
