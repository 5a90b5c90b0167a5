"""The view of local Pulse: what the tallies say, with the user's own prompts and prices."""

from typing import NamedTuple

from threescore.base.text import counted, one_line
from threescore.history.reports.filters import Filters
from threescore.history.reports.pulse import local_pulse
from threescore.history.reports.task_search import Search, search_tasks
from threescore.history.store.database import Store
from threescore.scoring.notation import compact
from threescore.scoring.prompt import band_of
from threescore.scoring.prompt.rules import BANDS
from threescore.scoring.pulse_view import OwnHistory, pulse_sections
from threescore.scoring.view import BAND_TONES, Badge, Figure, PageLink, Quote, Section

_QUOTABLE_CHARACTERS = 300
_LOOPS_LINKED = 2


class PulseView(NamedTuple):
    """`elsewhere` and `left_out` tell of tasks that the filters hide."""

    sections: list[Section]
    elsewhere: str
    left_out: str


def pulse_view(store: Store, filters: Filters, *, with_prompts: bool = True) -> PulseView:
    local = local_pulse(store, filters)
    cost, habits = local.loops_cost, local.pulse.habits
    loops = search_tasks(store, filters, Search(kind="loops"), limit=_LOOPS_LINKED).tasks
    links = [
        PageLink(one_line(task.row.title, 60), f"/tasks/{task.session}/{task.row.number}") for task in loops
    ]
    own = OwnHistory(
        _examples(store, filters, habits[0].id) if habits and with_prompts else [],
        [Figure("Tokens", compact(cost.tokens.total)), Figure("Cost at list price", cost.price)],
        [*links, PageLink("All rework loops →", "/tasks", {"kind": "loops"})],
    )
    elsewhere, scripted = local.outside_period, local.scripted_left_out
    return PulseView(
        pulse_sections(local.pulse, own),
        f"You have {counted(elsewhere, 'task')} at other times." if elsewhere else "",
        f"Left out: {counted(scripted, 'scripted task')}." if scripted else "",
    )


def _examples(store: Store, filters: Filters, habit: str) -> list[Quote]:
    """Best is the opening ask of a task that then needed correcting: there the habit had a price."""
    weak = (
        _quote(store, filters, "You wrote", f"habit = ? AND {wanted}", habit, "at DESC")
        for wanted in ("turn = 1 AND corrections > 0", "turn = 1 AND asks > 1", "turn = 1", "TRUE")
    )
    good = _quote(
        store, filters, "Your best", "prompts.score >= ?", BANDS["Pass"], "prompts.score DESC, at DESC"
    )
    return [quote for quote in (next(filter(None, weak), None), good) if quote]


def _quote(
    store: Store, filters: Filters, label: str, wanted: str, given: object, order: str
) -> Quote | None:
    condition, values = filters.where("tasks")
    for text, score, session, task, turn in store.rows(
        "SELECT text, prompts.score, prompts.session, task, turn"
        " FROM prompts CROSS JOIN tasks ON tasks.session = prompts.session AND number = task"
        f" WHERE {wanted} AND length <= {_QUOTABLE_CHARACTERS} AND {condition} ORDER BY {order} LIMIT 1",
        [given, *values],
    ):
        rewrite = PageLink("Rewrite it", "/workbench", {"session": session, "task": task, "turn": turn})
        badge = Badge(f"{band_of(score)} {score}", BAND_TONES[band_of(score)])
        return Quote(label, text, badge, [PageLink("See what followed", f"/tasks/{session}/{task}"), rewrite])
    return None
