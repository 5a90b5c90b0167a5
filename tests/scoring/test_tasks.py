import pytest

from threescore.scoring.task_boundary import GAP_MS
from threescore.scoring.task_figures import task_figures
from threescore.scoring.tasks import Turn, group_tasks, task_score


def turn(text="fix the discount", at=0, *, until=None, answered=True, **fields):
    return Turn(text, at, until or at, answered=answered, **fields)


def figures(*turns, may_go_on=False):
    [task] = group_tasks(turns)
    return task_figures(task, may_go_on=may_go_on)


@pytest.mark.parametrize(("gap", "tasks"), [(GAP_MS, 1), (GAP_MS + 1, 2)])
def test_the_gap_runs_from_the_agents_last_activity(gap, tasks):
    assert len(group_tasks([turn(until=5_000_000), turn(at=5_000_000 + gap)])) == tasks


@pytest.mark.parametrize("field", ["repo", "branch"])
@pytest.mark.parametrize(("names", "tasks"), [("a-a", 1), ("-a-", 1), ("a-b", 2), ("aba", 3)])
def test_only_another_known_place_splits(field, names, tasks):
    assert len(group_tasks([turn(**{field: None if name == "-" else name}) for name in names])) == tasks


def test_approvals_are_no_asks_and_have_no_score():
    task = figures(turn("fix the rate limiter"), turn("yes"), turn("commit and push"))
    assert (task.asks, task.score, task.first_try_win) == (1, 22, True)
    alone = figures(turn("continue"))
    assert (alone.score, alone.rated, alone.first_try_win) == (None, False, False)


@pytest.mark.parametrize(("asks", "loop"), [(4, False), (5, True)])
def test_a_loop_has_more_than_four_asks(asks, loop):
    assert figures(*[turn()] * asks, turn("ok")).rework_loop == loop


def test_a_win_is_closed_answered_and_not_interrupted():
    assert figures(turn()).first_try_win
    assert not figures(turn(), may_go_on=True).first_try_win
    assert not figures(turn(answered=False)).first_try_win
    assert not figures(turn(interrupted=True)).first_try_win


def test_a_prompt_taken_back_at_once_is_replaced():
    task = figures(turn("fix teh", answered=False, interrupted=True), turn("fix the rate limiter"))
    assert (task.asks, task.score, task.first_try_win) == (1, 22, True)
    assert figures(turn(interrupted=True), turn()).asks == 2


def test_a_log_without_times_is_one_task_in_no_rate():
    task = figures(*[turn(at=hour * 10 * GAP_MS, undated=True) for hour in range(6)])
    assert (len(task.prompts), task.rated, task.rework_loop) == (6, False, False)


def test_a_handoff_gives_the_first_ask_no_band():
    task = figures(turn("Implement the plan", handoff=True), turn())
    assert (task.asks, len(task.prompts), task.first_ask_score) == (2, 1, None)


def test_a_half_rounds_up():
    assert task_score([84, 85]) == 85
