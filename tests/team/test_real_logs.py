"""Three people's real logs give a team Pulse that is the sum of their own."""

import tarfile
from collections import Counter

import pytest

from threescore.history.reports.cost import total_cost
from threescore.history.reports.cost_groups import cost_by
from threescore.history.reports.filters import Filters
from threescore.history.reports.pulse import _tallies
from threescore.history.store.database import open_store
from threescore.scoring.pulse import build_pulse
from threescore.team.spend import add_splits
from threescore.team.store.reports import Period, leaderboard_of, pulse_of, spend_of, today
from threescore.team.store.tokens import add_token

pytestmark = pytest.mark.e2e

PEOPLE = ("dev3", "dev5", "dev8")
EVER = Period.of("all", today())
EVERY_CALL = Filters(scripted=True)


@pytest.fixture(scope="module")
def homes(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    with tarfile.open(shared / "data/logs-real/home.tar.xz", "r|xz") as archive:
        for member in archive:
            for person in PEOPLE:
                if f"-Users-{person}-" in member.name:
                    archive.extract(member, folder / person, filter="data")
    return folder


def in_dollars(amounts):
    return pytest.approx({name: amount / 1e6 for name, amount in amounts.items()}, abs=0.001)


def test_the_teams_pulse_is_the_sum_of_their_own(homes, url, database, submit, monkeypatch):
    days, bill, bills = [], 0, {"cause": Counter(), "model": Counter(), "week": Counter()}
    for number, person in enumerate(PEOPLE, 1):
        monkeypatch.setenv("HOME", str(homes / person))
        submit("--server", url, "--token", add_token(database, person), "--from-logs")
        assert submit().out.startswith("Sent 0 sessions; ")
        with open_store() as store:
            days += _tallies(store, Filters())
            total = total_cost(store, EVERY_CALL)
            own = {
                by: {
                    row.name: row.known_cost_usd
                    for row in cost_by(store, EVERY_CALL, by)
                    if row.known_cost_usd
                }
                for by in bills
            }
        bill += total.known_cost_usd
        spans = spend_of(database, EVER, number).spans
        assert any(span.floor for span in spans) == total.is_floor
        assert own["cause"] == in_dollars(add_splits([span.causes for span in spans]).named)
        assert own["model"] == in_dollars(add_splits([span.models for span in spans]).named)
        assert own["week"] == in_dollars({str(span.first): span.microdollars for span in spans})
        for by, rows in own.items():
            bills[by].update(rows)

    pulse, spans = pulse_of(database, EVER), spend_of(database, EVER).spans
    assert pulse.tasks > 50 and pulse == build_pulse(days, {})
    assert sum(span.microdollars for span in spans) / 1e6 == pytest.approx(bill, abs=0.001)
    for span in spans:
        weeks = (cost for week, cost in bills["week"].items() if str(span.first) <= week <= str(span.last))
        assert span.microdollars / 1e6 == pytest.approx(sum(weeks), abs=0.001)
    for by, split in (("cause", [one.causes for one in spans]), ("model", [one.models for one in spans])):
        named, _, pooled_names = add_splits(split)
        whole = named.keys() - pooled_names
        assert {name: bills[by][name] for name in whole} == in_dollars({name: named[name] for name in whole})
    assert leaderboard_of(database, EVER).places == []
