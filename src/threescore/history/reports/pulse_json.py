"""Pulse in the form that scripts read. It holds no prompt text."""

from threescore.history.reports.budget import budgets_json
from threescore.history.reports.filters import Filters
from threescore.history.reports.pulse import local_pulse
from threescore.history.reports.pulse_groups import pulse_groups
from threescore.history.reports.rework import costliest_corrections, rework_cost
from threescore.history.store.database import Store
from threescore.scoring.prompt import HABITS, RULES_VERSION
from threescore.scoring.pulse import Outcomes, PromptMeans


def pulse_json(store: Store, filters: Filters) -> dict[str, object]:
    local = local_pulse(store, filters)
    pulse = local.pulse
    return {
        "since": filters.since,
        "until": filters.until,
        "rulesVersion": RULES_VERSION,
        "tasks": pulse.tasks,
        "ratedTasks": pulse.wins.total,
        "openTasks": pulse.open_tasks,
        "undatedTasks": pulse.undated_tasks,
        "scriptedTasksLeftOut": local.scripted_left_out,
        "firstTryWins": pulse.wins.count,
        "firstTryRate": pulse.wins,
        "firstTryRateBefore": pulse.wins_before,
        "firstTryRateChangingFiles": pulse.wins_changing_files,
        "firstTryRateByBand": pulse.wins_by_band,
        "noCorrectionRate": pulse.uncorrected,
        "noCorrectionRateBefore": pulse.uncorrected_before,
        "corrections": pulse.corrections,
        "correctedTasks": pulse.corrected_tasks,
        "budgets": budgets_json(store),
        "reworkCost": rework_cost(store, filters),
        "costliestCorrections": [
            {"sessionId": one.session_id, "task": one.task, "turn": one.turn, "cost": one.cost}
            for one in costliest_corrections(store, filters)
        ],
        "weeks": pulse.weeks,
        "reworkLoops": pulse.loops.count,
        "reworkLoopAsks": pulse.loop_asks,
        "reworkLoopCorrections": pulse.loop_corrections,
        "reworkLoopsWithCorrections": pulse.corrected_loops,
        "longConversations": pulse.long_conversations,
        "reworkLoopCost": rework_cost(store, filters, in_loops=True),
        **_means(pulse.scored),
        "requests": _means(pulse.requests),
        "questions": _means(pulse.questions),
        "habits": [
            {
                "id": habit.id,
                "title": HABITS[habit.id].title,
                "prompts": habit.prompts,
                "points": habit.points,
                "with": _rates(pulse.habit_outcomes[habit.id].kept),
                "without": _rates(pulse.habit_outcomes[habit.id].not_kept),
            }
            for habit in pulse.habits
        ],
    }


def groups_json(store: Store, filters: Filters, by: str) -> dict[str, object]:
    rows = [
        {
            "name": group.name,
            "ratedTasks": group.outcomes.wins.total,
            **_rates(group.outcomes),
            "pricedTasks": group.priced_tasks,
            "medianCostUsd": group.cost.value,
            "medianCostLowUsd": group.cost.low,
            "medianCostHighUsd": group.cost.high,
        }
        for group in pulse_groups(store, filters, by)
    ]
    return {
        "since": filters.since,
        "until": filters.until,
        "rulesVersion": RULES_VERSION,
        "by": by,
        "rows": rows,
    }


def _means(means: PromptMeans) -> dict[str, object]:
    return {
        "prompts": means.prompts,
        "meanScore": means.mean_score,
        "bands": {band: share.count for band, share in means.bands.items()},
        "dimensions": means.dimensions,
    }


def _rates(outcomes: Outcomes) -> dict[str, object]:
    return {"firstTryRate": outcomes.wins, "noCorrectionRate": outcomes.uncorrected}
