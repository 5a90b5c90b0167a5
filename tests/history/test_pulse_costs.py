"""Pulse keeps the sums of older weeks, and must say just what it would without them."""

from datetime import date, timedelta
from pathlib import Path

import pytest

from tests.support.local_pages import recent_log
from threescore.base.folders import settings_file
from threescore.history.forget import Unwanted, forget
from threescore.history.progress import Progress
from threescore.history.reports import pulse_costs
from threescore.history.reports.filters import Filters
from threescore.history.reports.pulse_view import pulse_view
from threescore.history.store.database import open_store
from threescore.history.sync.update import sync

PERIODS = [Filters(), Filters(repo="api"), Filters(until=date.today() - timedelta(100))]


def corrected(home, days_ago, replies=1, folder="/home/dev/api"):
    log = recent_log(home, days_ago=days_ago, folder=folder).ask("add a coupon field").ask("still broken")
    for _ in range(replies):
        log.reply(input=100_000)
    log.save()


@pytest.fixture
def store(home):
    for days_ago, replies in ((200, 1), (150, 4), (14, 2), (7, 2), (2, 3)):
        corrected(home, days_ago, replies)
    with open_store() as store:
        sync(store)
        yield store


@pytest.fixture
def checked_views(store, monkeypatch):
    def check():
        views = [pulse_view(store, filters) for filters in PERIODS]
        assert views == [pulse_view(store, filters) for filters in PERIODS]
        with monkeypatch.context() as patch:
            patch.setattr("threescore.history.reports.pulse_view.pulse_costs", pulse_costs._added_up)
            assert views == [pulse_view(store, filters) for filters in PERIODS]
        return views

    return check


def test_old_logs_that_come_late_or_are_forgotten_count_at_once(home, store, checked_views):
    before = checked_views()
    corrected(home, 300, 9, "/home/dev/shop")
    sync(store)
    assert checked_views()[0] != before[0]
    forget(store, Unwanted(repo="shop"), Progress())
    assert checked_views() == before


def test_a_new_price_applies_to_older_weeks(store, checked_views):
    before = checked_views()
    model = store.value("SELECT model FROM usage")
    path = Path(settings_file())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'[prices.models."{model}"]\ninput = 500\noutput = 500\n')
    assert checked_views()[2] != before[2]


def test_new_work_does_not_have_older_weeks_added_up_again(home, store, monkeypatch):
    pulse_view(store, Filters())
    corrected(home, 1)
    sync(store)
    added_up, starts = pulse_costs._added_up, []
    monkeypatch.setattr(
        pulse_costs,
        "_added_up",
        lambda store, filters: starts.append(filters.since) or added_up(store, filters),
    )
    pulse_view(store, Filters())
    [start] = starts
    assert date.today() - start < timedelta(14)
