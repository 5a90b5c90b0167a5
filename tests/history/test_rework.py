"""What is priced as rework, and how tasks compare. Every reply here has the same 115 tokens."""

import pytest

from tests.support.local_pages import recent_log
from tests.support.logs.codex import CodexLog
from threescore.scoring.prompt import PromptScore
from threescore.scoring.rework import rework_of
from threescore.scoring.tasks import Task, Turn

EDITS, ASKS_BACK = {"changed_files": True, "ends_asking": True}, {"ends_asking": True}


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ([("new", {}), ("question", {}), ("refinement", {})], [None, None, None]),
        ([("new", {}), ("correction", {}), ("correction", {}), ("chore", {})], [None, 2, 3, None]),
        ([("new", {}), ("correction", ASKS_BACK), ("answer", EDITS), ("answer", {})], [None, 2, 2, None]),
        ([("new", {}), ("correction", {"interrupted": True}), ("answer", {})], [None, 2, 2]),
        ([("new", {}), ("correction", ASKS_BACK), ("refinement", {})], [None, 2, None]),
        ([("chore", {}), ("correction", {}), ("correction", {})], [None, None, 3]),
    ],
)
def test_rework_runs_from_a_correction_to_the_next_accepted_result(turns, expected):
    task = Task([Turn("", 0, 0, answered=True, **done) for _, done in turns], None, None)
    task.scores = [
        PromptScore("approval" if role in ("answer", "chore") else "ask", role=role) for role, _ in turns
    ]
    assert rework_of(task) == expected


@pytest.fixture
def history(home):
    talk = recent_log(home, days_ago=3, folder="/home/dev/api")
    for ask in (
        "add a price column",
        "also sort by it",
        "rename the table",
        "write a migration",
        "document it",
    ):
        talk.ask(ask)
    talk.save()
    fixed = recent_log(home, days_ago=2).ask("add a coupon field").ask("still broken")
    fixed.ask("no, that is wrong").reply().reply().ask("also add a test").ask("add it to the docs").save()


def test_only_corrections_are_priced_and_the_costliest_follows_its_ask(history, threescore):
    pulse = threescore("--json").json
    assert (pulse["reworkLoops"], pulse["reworkLoopsWithCorrections"], pulse["longConversations"]) == (
        2,
        1,
        1,
    )
    assert pulse["noCorrectionRate"] == {"count": 1, "total": 2, "percent": 50, "low": 9, "high": 91}
    assert pulse["reworkCost"] == pulse["reworkLoopCost"]
    assert pulse["reworkCost"]["tokens"]["output"] == 4 * 5
    assert [one["turn"] for one in pulse["costliestCorrections"]] == [3, 2]
    assert "wrong" not in str(pulse)
    assert "“no, that is wrong” after “still broken”" in " ".join(threescore().out.split())


def test_a_task_has_its_cost_and_models(history, home, threescore):
    recent_log(home).prompt("fix the till").save()
    talk, fixed, unanswered = threescore("tasks", "--json").json
    assert fixed["costUsd"] == pytest.approx(talk["costUsd"] * 7 / 5, abs=1e-5) and len(fixed["models"]) == 1
    assert (unanswered["costUsd"], unanswered["models"]) == (None, [])
    assert "long conversation" in threescore("tasks", env={"COLUMNS": 120}).out


def test_groups_add_up_to_the_whole(history, home, threescore):
    CodexLog(home).ask("fix the gateway").save()
    whole, tasks = threescore("--json", "--since", "all").json, threescore("tasks", "--json").json
    for by in ("agent", "model", "repo"):
        rows = threescore("pulse", "--by", by, "--json", "--since", "all").json["rows"]
        assert len(rows) == 2
        for rate in ("firstTryRate", "noCorrectionRate"):
            assert sum(row[rate]["count"] for row in rows) == whole[rate]["count"]
    [claude, _] = threescore("pulse", "--by", "agent", "--json", "--since", "all").json["rows"]
    costs = [task["costUsd"] for task in tasks if task["agent"] == "claude-code"]
    assert (claude["name"], claude["medianCostUsd"]) == (
        "claude-code",
        pytest.approx(sum(costs) / 2, abs=1e-6),
    )
    assert "This is no experiment" in threescore("pulse", "--by", "agent").out
