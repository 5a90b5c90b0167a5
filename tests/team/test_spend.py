"""The team sees its spend and its findings, and nobody can work out another person's."""

import re
from collections import Counter
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.submissions import from_logs, spent
from tests.support.team_load import audit
from threescore.improve.kinds import KINDS
from threescore.team.spend import SpendWeek, spans_of, spend_tally
from threescore.team.spend_view import FINDING_TITLES
from threescore.team.store.reports import Period, spend_of
from threescore.team.wire import SpendEntry

MONDAY = date(2026, 2, 23)


def dollars_on(member, path="/?since=all"):
    return set(re.findall(r"\$([\d,.]*\d)", member.get(path).text))


def test_one_or_two_peoples_cost_is_on_no_page_or_route_but_their_own(anyone, ada, bo, cy):
    ada.submit_log(from_logs(spent(output=777)))
    bo.submit_log(from_logs(spent(output=111)))
    cy.submit_log(from_logs({**spent(), "floor": True}))
    paths = [route.path_format for route in anyone.app.routes if "GET" in route.methods]
    for path in (path for path in paths if not path.startswith(("/schema", "/style"))):
        for member in (bo, cy):
            assert not re.search(r"\b(777|888)(\.00|000000)", member.get(f"{path}?since=all").text), path
    assert "So far: 2." in cy.get("/?since=all").text
    assert dollars_on(ada, "/me?since=all") == {"777.00"}


def test_three_people_get_their_sum_by_cause_model_and_week_until_one_leaves(ada, bo, cy, database):
    for member, size in ((ada, 1), (bo, 10), (cy, 100)):
        member.submit_log(
            from_logs(spent(files=size, output=2 * size), spent("2026-03-02", "gpt", files=5 * size))
        )
    assert dollars_on(ada) == {"888.00", "666.00", "222.00", "555.00", "333.00"}
    cy.submit_log(from_logs(spent(files=1)))
    assert ("89.00" in dollars_on(ada), audit(database, ["log"])) == (True, (0, 0))
    cy.request("DELETE", "/api/v1/sessions?sessionId=log")
    assert (dollars_on(ada), audit(database, [])) == (set(), (0, 0))


def test_a_week_or_a_model_of_one_person_is_pooled_whatever_the_period(ada, bo, cy, database):
    for member in (ada, bo, cy):
        member.submit_log(from_logs(spent(output=100), spent(model="haiku", output=1)))
    cy.submit_log(from_logs(spent("2026-03-02", "gpt", output=7), session_id="alone"))
    assert dollars_on(ada) == {"310.00", "300.00", "10.00"}
    assert "3%: gpt, haiku" in ada.get("/?since=all").text
    day = date(2026, 3, 4)
    assert spend_of(database, Period.of("1d", day)) == spend_of(database, Period.of("all", day))
    assert spend_of(database, Period.of("1d", day + timedelta(5))).spans == []


_cells = st.lists(
    st.tuples(
        st.integers(0, 5), st.integers(0, 4), st.sampled_from("abc"), st.sampled_from(["files", "output"])
    ),
    max_size=50,
)


@given(_cells, st.integers(0, 45))
def test_every_figure_holds_three_people_and_the_figures_add_up(cells, days):
    """Each person spends in a base-100 digit of their own, so a sum shows who is in it."""
    by_monday = {}
    for number, who, model, cause in cells:
        monday = MONDAY + timedelta(weeks=number)
        week = by_monday.setdefault(monday, SpendWeek(monday, Counter(), {}))
        for name, amount in spend_tally(SpendEntry(monday, model, {cause: 100**who})).items():
            week.amounts[name] += amount
            week.spenders.setdefault(name, set()).add(who)
    weeks = by_monday.values()
    spans = spans_of(weeks, 3, date.min)
    for span in spans:
        for split in (span.causes, span.models):
            figures = [*split.named.values(), *filter(None, [split.pooled])]
            assert sum(figures) == span.microdollars
            assert all(sum(figure // 100**who % 100 > 0 for who in range(5)) >= 3 for figure in figures)
    is_enough = len({cell[1] for cell in cells}) >= 3
    assert sum(span.microdollars for span in spans) == is_enough * sum(
        week.amounts["total"] for week in weeks
    )
    recent = spans_of(weeks, 3, MONDAY + timedelta(days))
    assert recent == spans[len(spans) - len(recent) :]


def test_an_unpriced_call_makes_the_total_a_floor_and_no_price_at_all_is_no_zero(ada):
    ada.submit_log(from_logs({**spent(), "floor": True}))
    assert "No cost is known" in ada.get("/me?since=all").text
    ada.submit_log(from_logs(spent(output=2), session_id="priced"))
    assert "≥ $2.00" in ada.get("/me?since=all").text


def test_a_models_name_stays_text(ada):
    ada.submit_log(from_logs(spent(model="<script>", output=1)))
    assert "&lt;script&gt;" in ada.get("/me?since=all").text


def test_the_commonest_findings_need_three_people_too(ada, bo, cy):
    ada.submit_log(from_logs())
    for member, kinds in (
        (ada, ["summaries", "compact-earlier"]),
        (bo, ["summaries"] * 2),
        (cy, ["newer-kind"]),
    ):
        assert "Compact earlier" not in ada.get("/?since=all").text
        assert member.request("PUT", "/api/v1/me/findings", json={"kinds": kinds}).status_code == 200
    rows = re.findall(r"<dt>([^<]+) <span[^\n]*\s*<dd[^>]*>(\d of 3)<", ada.get("/?since=all").text)
    assert rows == [
        (FINDING_TITLES["summaries"], "2 of 3"),
        ("Compact earlier", "1 of 3"),
        ("newer-kind", "1 of 3"),
    ]


@pytest.mark.parametrize("kind", ["Use pnpm in /home/dev", "a" * 41, ""])
def test_a_kind_of_finding_cannot_hold_a_sentence(ada, kind):
    assert ada.request("PUT", "/api/v1/me/findings", json={"kinds": [kind]}).status_code == 422


def test_every_kind_of_finding_has_a_title():
    assert FINDING_TITLES.keys() == KINDS.keys()


def test_the_tasks_of_a_log_are_checked_like_any_others(ada):
    forged = from_logs()
    forged["tasks"][0]["reworkLoop"] = True
    assert ada.submit_log(forged).json()["errors"][0]["code"] == "task_mismatch"
