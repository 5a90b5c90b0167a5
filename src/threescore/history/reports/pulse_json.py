"""Pulse in the form that scripts read. It holds no prompt text."""

from threescore.history.reports.filters import Filters
from threescore.history.reports.pulse import LocalPulse
from threescore.scoring.prompt import HABITS, RULES_VERSION


def pulse_json(local: LocalPulse, filters: Filters) -> dict[str, object]:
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
        "weeks": pulse.weeks,
        "reworkLoops": pulse.loops.count,
        "reworkLoopAsks": pulse.loop_asks,
        "reworkLoopCorrections": pulse.loop_corrections,
        "reworkLoopCost": local.loops_cost,
        "prompts": pulse.prompts,
        "meanScore": pulse.mean_score,
        "bands": {band: share.count for band, share in pulse.bands.items()},
        "dimensions": pulse.dimensions,
        "habits": [
            {
                "id": habit.id,
                "title": HABITS[habit.id].title,
                "prompts": habit.prompts,
                "points": habit.points,
            }
            for habit in pulse.habits
        ],
    }
