import json
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.submissions import MARCH_FIRST, changed, example, session_scores, spent, submission, task
from tests.support.team_load import audit
from threescore.history.reports.submittable import Submittable
from threescore.scoring.pulse import build_pulse, tally_of
from threescore.scoring.submission import MAX_BYTES, decode
from threescore.scoring.task_figures import task_figures
from threescore.scoring.tasks import Turn, group_tasks
from threescore.team.client.outgoing import prepare
from threescore.team.intake import DAY_SECONDS, Rejected, accept
from threescore.team.store.reports import Period, pulse_of, spend_of
from threescore.team.store.sessions import Upload, store_sessions
from threescore.team.wire import TeamSubmission

EVER = Period.of("all", date(2100, 1, 1))
WEAK = (0, 8, 55, 40)


def codes(response):
    return {error["code"] for error in response.json()["errors"] if error["message"]}


def test_the_published_example_is_accepted_at_the_servers_own_score(ada):
    response = ada.submit(example(score=74, note="ignored"))
    assert response.status_code == 201
    assert response.json() == {
        "sessionId": "s1",
        "score": 73,
        "grade": "B-",
        "limitedData": False,
        "created": True,
    }


def test_what_the_first_release_sends_is_still_accepted(ada):
    sent = json.loads(Path(__file__).with_name("frozen").joinpath("submission-1.json").read_text())
    response = ada.submit(sent)
    assert (response.status_code, response.json()["score"]) == (201, 71)


def test_the_first_form_of_a_session_from_logs_is_still_accepted(ada, database):
    sent = json.loads(Path(__file__).with_name("frozen").joinpath("log-session-1.json").read_text())
    assert ada.submit_log(sent).status_code == 201
    pulse, (span,) = pulse_of(database, EVER), spend_of(database, EVER, owner=1).spans
    assert (pulse.tasks, pulse.wins.count, pulse.corrections, span.microdollars) == (2, 1, 1, 1_769_895)


def test_the_first_releases_tasks_are_unknown_rather_than_uncorrected(ada, database):
    ada.submit(json.loads(Path(__file__).with_name("frozen").joinpath("submission-1.json").read_text()))
    pulse = pulse_of(database, EVER)
    assert pulse.wins.total and (pulse.uncorrected.percent, pulse.corrections) == (None, 0)


def test_a_forgery_is_told_every_failed_check_and_is_not_stored(ada):
    response = ada.submit(
        example(score=99, totals__totalSavedTokens=20_000, totals__totalCacheHits=9, families=[])
    )
    assert (response.status_code, len(codes(response))) == (422, 7)
    assert ada.get("/api/v1/me").json() == {"name": "ada", "sessions": 0}


def test_sending_again_replaces_the_session_and_its_tasks(ada, database):
    ada.submit({**submission(), "tasks": [task([WEAK]), task([WEAK] * 5)]})
    next_day = MARCH_FIRST + DAY_SECONDS
    again = ada.submit({**submission(started_at=next_day, saved=0), "tasks": [task(started_at=next_day)]})
    assert (again.status_code, again.json()["created"]) == (200, False)
    assert [each["score"] for each in ada.get("/api/v1/sessions").json()] == [38]
    pulse = pulse_of(database, EVER)
    assert (pulse.tasks, pulse.wins.count, pulse.loops.count, pulse.scored.mean_score) == (1, 1, 0, 91)
    assert audit(database, ["s1"]) == (0, 0)


def test_two_versions_in_one_commit_leave_the_later(ada, database):
    uploads = [Upload(1, accept(submission(saved=saved))) for saved in (6000, 0)]
    assert store_sessions(database, uploads) == [True, False]
    assert [each["score"] for each in ada.get("/api/v1/sessions").json()] == [38]
    assert audit(database, ["s1"]) == (0, 0)


def test_a_session_may_span_years_of_days(ada, database):
    tasks = [task(started_at=MARCH_FIRST + day * DAY_SECONDS) for day in range(600)]
    for _ in range(2):
        assert ada.submit({**submission(), "tasks": tasks}).is_success
    assert pulse_of(database, EVER).tasks == 600


def test_nobody_can_overwrite_or_delete_anothers_session(ada, bo):
    ada.submit(example())
    assert bo.request("DELETE", "/api/v1/sessions?sessionId=s1").status_code == 404
    assert bo.submit({**submission(saved=0), "person": "ada"}).status_code == 201
    assert [each["score"] for each in ada.get("/api/v1/sessions").json()] == [73]


@pytest.mark.parametrize("name", ["s2", "a/b c", "x'; DROP TABLE sessions; --", "/a//b/", "é%20?"])
def test_people_delete_their_own_data_and_its_part_in_the_figures(ada, bo, database, name):
    for member, session_id in ((ada, "s1"), (ada, name), (bo, "s1")):
        member.submit({**submission(session_id), "tasks": [task()]})
    assert ada.request("DELETE", "/api/v1/sessions", params={"sessionId": name}).json() == {"deleted": 1}
    assert pulse_of(database, EVER).tasks == 2
    assert ada.request("DELETE", "/api/v1/me").json() == {"deleted": 1}
    assert (pulse_of(database, EVER).tasks, pulse_of(database, EVER, owner=1).tasks) == (1, 0)
    assert audit(database, ["s1"]) == (0, 0)


@pytest.mark.parametrize(
    ("field", "accepted", "rejected", "code"),
    [
        ("tasks__0__prompts__0__score", 92, 93, "prompt_mismatch"),
        ("tasks__0__prompts__0__habit", None, "fix the rate limiter", "prompt_mismatch"),
        ("tasks__0__score", 90, 89, "task_mismatch"),
        ("tasks__0__score", 91, None, "task_mismatch"),
        ("tasks__0__interrupted", False, True, "task_mismatch"),
        ("tasks__0__reworkLoop", False, True, "task_mismatch"),
        ("tasks__0__corrections", 1, 2, "impossible_totals"),
        ("spend", [spent()], [spent(week="2026-03-01")], "invalid_document"),
        ("spend", [spent(week="1969-12-29")], [spent(week="0001-01-01")], "invalid_document"),
        ("spend", [spent(files=1)], [spent(my_own_words=1)], "invalid_document"),
        ("spend", [spent(model="é")], [spent(model="a\x00")], "invalid_document"),
        ("projected", False, True, "projected_session"),
        ("rulesVersion", 1, 2, "unsupported_rules"),
        ("sessionId", "x" * 200, "x" * 201, "invalid_document"),
        ("repo", "é", "a\x00", "invalid_document"),
        ("startedAt", "1970-01-01T00:00:00+01:00", "0001-01-01T00:00:00Z", "invalid_document"),
        ("tasks__0__startedAt", "2026-03-01T09:00:00.5", "yesterday", "invalid_document"),
    ],
)
def test_both_sides_of_the_servers_own_checks(field, accepted, rejected, code):
    def read(value):
        document = changed({**submission(), "tasks": [task()]}, **{field: value})
        return accept(decode(json.dumps(document), TeamSubmission))

    assert sum(tally["points"] for tally in read(accepted).tallies.values()) == 91
    with pytest.raises(Rejected) as caught:
        read(rejected)
    assert {problem.code for problem in caught.value.problems} == {code}


def test_bad_input_gets_a_4xx_that_names_the_cause(ada):
    def text(**changes):
        return json.dumps(example(**changes)).encode()

    cases = [
        (b"", 400, "bad_request"),
        (b"{", 400, "invalid_json"),
        (b"\xff\xfe\xfd", 400, "invalid_json"),
        (b"null", 422, "invalid_document"),
        (b"[" * 500_000, 422, "invalid_document"),
        (text(extra=json.loads("[" * 50 + "]" * 50)), 422, "invalid_document"),
        (text(totals__totalCommands="20"), 422, "invalid_document"),
        (text(agent="\ud800"), 422, "invalid_document"),
        (text(**{"\ud800": 1, "grade": 1}), 422, "invalid_document"),
        (text(score=10**400), 422, "invalid_document"),
        (text(families=example()["families"] * 101), 422, "invalid_document"),
        (text().replace(b"10000", b"9" * 5000), 422, "invalid_document"),
        (text().replace(b"10000", b"1e999"), 422, "impossible_totals"),
        (text().replace(b"10000", b"NaN"), 422, "impossible_totals"),
        (text().replace(b"0.35", b"NaN"), 422, "dimension_mismatch"),
        (text().ljust(MAX_BYTES + 1), 413, "too_large"),
    ]
    for body, status, code in cases:
        response = ada.submit(body)
        assert (response.status_code, codes(response)) == (status, {code}), body[:80]
    assert ada.submit(text().ljust(MAX_BYTES)).status_code == 201


_turns = st.builds(
    Turn,
    text=st.sampled_from(
        ["fix the rate limiter", "no, the other one", "yes", "edit src/a.py:3, tests must pass"]
    )
    | st.text(max_size=30),
    at=st.sampled_from([MARCH_FIRST * 1000, (MARCH_FIRST + 7200) * 1000]),
    last_activity=st.just(MARCH_FIRST * 1000),
    **dict.fromkeys(("handoff", "undated", "answered", "interrupted", "changed_files"), st.booleans()),
)


@settings(max_examples=60)
@given(
    session_scores, st.lists(_turns, max_size=8), st.booleans(), st.lists(st.text(), min_size=4, max_size=4)
)
def test_whatever_the_cli_computes_is_accepted_and_gives_the_same_pulse(
    ada, database, scored, turns, live, names
):
    tasks = [task_figures(each, may_go_on=live) for each in group_tasks(turns)]
    session = Submittable(names[0], names[1], MARCH_FIRST * 1000, names[2], names[3], scored, tasks)
    (outgoing,) = prepare([session], share_names=True)
    response = ada.submit(outgoing.body)
    assert (response.status_code, response.json().get("score")) == (201, scored.score), response.text
    assert pulse_of(database, EVER) == build_pulse([(date(2026, 3, 1), tally_of(each)) for each in tasks], {})
    ada.request("DELETE", "/api/v1/me")
