import re
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from tests.support.local_pages import links_in, recent_log, synced_pages, text_of, write_long_session
from tests.support.logs.aider import AiderLog
from threescore.web.local.axes import ChartLabel, fitting, scale_for
from threescore.web.local.call_axis import CallAxis


def spend(home, ask, tokens, **place):
    return recent_log(home, **place).prompt(ask).reply(0, 0, 5, cache_write=tokens).save()


def test_a_bar_opens_to_the_costliest_sessions_of_its_period(home, threescore):
    spend(home, "the cheap one", 40_000, days_ago=5)
    spend(home, "the dear one", 80_000, days_ago=2, folder="/home/dev/api")
    assert threescore("cost", "--json").json["total"]["costUsd"] == pytest.approx(0.45, abs=0.001)
    with synced_pages() as pages:
        page = pages.html("/cost")
        assert re.search(r"goes \$0\.45 .* the dear one .* \$0\.30 the cheap one .* \$0\.15", text_of(page))
        first_bar = next(link for link in links_in(page) if "until" in httpx.URL(link).params)
        assert "the cheap one" in pages.text(first_bar) and "the dear one" not in pages.text(first_bar)
        assert "the cheap one" not in pages.text("/cost?repo=api")
        assert "No calls of a model match" in pages.text("/cost?repo=none")


@pytest.mark.parametrize(("days_ago", "period"), [(20, "day"), (200, "week"), (900, "month")])
def test_longer_histories_have_longer_bars(home, days_ago, period):
    spend(home, "old", 40_000, days_ago=days_ago)
    spend(home, "new", 40_000)
    with synced_pages() as pages:
        page = pages.html("/cost?since=all")
    assert f"By {period}." in page and len(re.findall(r'aria-label="[^"]*: \$0\.15"', page)) == 2


def test_a_session_marks_what_happened_and_links_its_costliest_turn(home):
    log = recent_log(home).prompt("fix the cart").reply(0, 0, 5, cache_write=40_000)
    log.wait(minutes=20).prompt("and the tax").reply(0, 0, 5, cache_write=41_000)
    log.wait(seconds=5).compact().wait(seconds=5).reply(0, 20_000, 5, cache_write=1_000).save()
    with synced_pages() as pages:
        page = pages.html("/sessions/1")
        assert "3 calls, by cause, with 2 prompts, 1 compaction and 1 rebuilt cache" in page
        assert "Compacted" in page and "A 20 min pause" in page and "+$0.14" in page
        assert re.search(r"Costliest turns .* 1 and the tax .* 2 fix the cart", text_of(page))
        assert "and the tax" in pages.text(next(link for link in links_in(page) if "#turn-" in link))


def test_a_very_long_session_makes_a_small_page(home):
    write_long_session(home)
    with synced_pages() as pages:
        page = pages.html("/sessions/1")
    assert "each of 2,000 calls" in page and len(page) < 250_000


def test_sessions_that_cannot_be_explained_say_why(home, threescore):
    AiderLog(home, start=datetime.now(UTC) - timedelta(days=1)).prompt("fix it").reply().save()
    threescore("sync")
    threescore("run", "--", "true")
    with synced_pages() as pages:
        texts = " ".join(pages.text(f"/sessions/{key}") for key in (1, 2))
    assert "Most of this session cannot be explained. The agent" in texts and "Its cost is unknown" in texts


def test_calls_keep_one_width_however_long_the_pauses():
    axis = CallAxis([n * 1_000 + (n >= 60) * 10**9 for n in range(100)])
    [pause] = axis.pauses
    assert (axis.left(0), axis.right(99), pause.length) == (0, 100, "12-day")
    assert axis.left(60) == pytest.approx(axis.right(59) + pause.width, abs=0.02)


@pytest.mark.parametrize("largest", [0.0004, 0.73, 1, 154_800, 1_000_000])
def test_a_scale_holds_its_largest_value(largest):
    scale = scale_for(largest, 4)
    assert 0 <= scale.y(largest) < 15 and 2 <= len(scale.ticks) <= 6


def test_labels_give_way_to_earlier_ones():
    kept = fitting(ChartLabel(x, "Compacted") for x in (50, 53, 68, 20))
    assert [(label.x, label.wide_only) for label in kept] == [(50, False), (68, True), (20, False)]
