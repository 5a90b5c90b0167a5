"""Retries, the spending cap and resuming, with attempts that are made up on the spot."""

import os
import signal
import threading
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import Mock

import pytest

from tests.support.bench_suites import plain_suite, stored
from threescore.agents.driving import AgentTurn
from threescore.base.errors import ThreescoreError, UsageError
from threescore.bench import schedule
from threescore.bench.access import Grants
from threescore.bench.attempt import FaultedAttempt, FinishedAttempt
from threescore.bench.attempt_store import AttemptStore
from threescore.bench.conversation import AgentDialogue
from threescore.bench.costs import Prices, Pricing
from threescore.bench.grading import Grade
from threescore.bench.runs import plan_attempts, publish
from threescore.bench.sandbox import Cancelled
from threescore.bench.subjects.command import CommandSubject
from threescore.bench.tasks import load_suite
from threescore.scoring.usage import Tokens


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(schedule, "RETRY_PAUSES", (0, 0))


def passing(task, **turn):
    dialogue = AgentDialogue(False, False, [AgentTurn(**turn)])
    return FinishedAttempt(task, datetime.now(UTC), True, dialogue, Grade(reward=1), [], [], [], "", {})


def run(make, *, repeats=1, cap=None, workers=1, line="agent", sandbox="bubblewrap", pricing=None):
    suite, subject = load_suite(plain_suite("suite", "abcd")), CommandSubject(line, "agent", Grants())
    store = AttemptStore(
        Path("verdicts"),
        publish(Path("verdicts"), suite, subject).suite,
        subject,
        sandbox,
        pricing or Pricing(),
    )
    plan = plan_attempts(Mock(attempt=lambda task, _: make(task)), subject, store, suite.tasks, repeats)
    with store.locked():
        return schedule.Schedule(Mock(), Mock(), cap, workers).run(plan)


def test_attempts_run_at_the_same_time():
    together = threading.Barrier(4, timeout=60)
    assert run(lambda task: (together.wait(), passing(task))[1], workers=4).missing == 0


def test_a_fault_is_retried_and_kept_apart():
    tries = Counter()

    def flaky(task):
        tries[task.id] += 1
        return (
            FaultedAttempt(task, "provider", "Overloaded")
            if (task.id, tries["b"]) == ("b", 1)
            else passing(task)
        )

    assert run(flaky).missing == 0
    assert (len(stored()), [fault["message"] for fault in stored(kind="faults")]) == (4, ["Overloaded"])


def test_a_task_lost_to_faults_stays_owed():
    assert (
        run(
            lambda task: FaultedAttempt(task, "provider", "Down") if task.id == "b" else passing(task)
        ).missing
        == 1
    )
    made = []
    assert run(lambda task: (made.append(task.id), passing(task))[1]).missing == 0
    assert made == ["b"]


def test_a_provider_that_is_down_stops_the_run():
    tally = run(lambda task: FaultedAttempt(task, "provider", "Down"), repeats=50)
    assert (tally.stopped, len(tally.faults), tally.missing) == ("faults", 9, 200)


@pytest.mark.parametrize("workers", [1, 4])
def test_the_cap_holds_in_parallel_and_across_a_resume(workers):
    for cap, expected in ((1.2, 3), (1.2, 3), (2, 5)):
        assert (
            run(lambda task: passing(task, cost_usd=0.4), repeats=3, cap=cap, workers=workers).stopped
            == "cap"
        )
        assert len(stored()) == expected


def test_unknown_cost_uses_up_the_cap_but_is_stored_as_unknown():
    assert run(passing, cap=2).stopped == "cap"
    assert [result["costUsd"] for result in stored()] == [None, None]


def test_an_interrupt_keeps_what_ended_and_resuming_repeats_nothing():
    def interrupted_at_c(task):
        if task.id != "c":
            return passing(task)
        os.kill(os.getpid(), signal.SIGINT)
        raise Cancelled

    assert run(interrupted_at_c, repeats=9).stopped == "interrupt"
    before = stored()
    assert run(passing, repeats=2).missing == 0
    assert len({result["id"] for result in stored()}) == len(stored()) == 8
    assert before and all(result in stored() for result in before)


def test_another_command_never_fills_the_same_score():
    run(passing)
    run(passing, line="agent --faster")
    assert sorted(Counter(result["agentVersion"] for result in stored()).values()) == [4, 4]


def test_runs_with_and_without_a_sandbox_do_not_mix():
    run(passing)
    with pytest.raises(ThreescoreError, match="was run in a sandbox"):
        run(passing, sandbox="none")


def test_a_second_run_is_kept_out_meanwhile():
    with pytest.raises(ThreescoreError, match="Another run"):
        run(lambda task: run(passing))


def test_one_run_has_one_model():
    run(lambda task: passing(task, model={"a": "large", "c": "small"}.get(task.id)))
    assert {result["model"] for result in stored()} == {"large"}
    assert stored()[2]["details"]["modelReported"] == "small"


def test_the_agent_s_cost_comes_before_the_operator_s():
    usage = {
        "a": {"cost_usd": 2.0},
        "b": {"tokens": Tokens(1000, 10_000, 100, 100)},
        "c": {"tokens": Tokens(-1, 0, 0, 0)},
    }
    run(lambda task: passing(task, **usage.get(task.id, {})), pricing=Pricing(Prices.parse("3,15,0.3"), 0.5))
    assert [result["costUsd"] for result in stored()] == [2, 0.0078, 0.5, 0.5]
    assert stored()[0]["failureTags"] == ["over-budget"]


@pytest.mark.parametrize("text", ["3", "3,nan", "3,-1", "a,b", "1,2,3,4,5"])
def test_wrong_prices(text):
    with pytest.raises(UsageError):
        Prices.parse(text)
