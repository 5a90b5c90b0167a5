"""The view of local Pulse: what the tallies say, with the user's own prompts and prices."""

from typing import NamedTuple

from threescore.base.text import counted, one_line
from threescore.history.reports.budget import budget_sections
from threescore.history.reports.filters import Filters
from threescore.history.reports.pulse import local_pulse
from threescore.history.reports.pulse_costs import PulseCosts, pulse_costs
from threescore.history.reports.pulse_groups import pulse_groups
from threescore.history.reports.pulse_groups_view import group_sections
from threescore.history.reports.pulse_spend_view import spend_section
from threescore.history.reports.rework import Correction, correction_at
from threescore.history.store.database import Store
from threescore.scoring.notation import compact, percent
from threescore.scoring.prompt import band_of
from threescore.scoring.prompt.rules import BANDS
from threescore.scoring.pulse import Pulse
from threescore.scoring.pulse_prompts_view import habit_to_show
from threescore.scoring.pulse_view import OwnHistory, pulse_sections
from threescore.scoring.view import BAND_TONES, Badge, Figure, PageLink, Quote, Section

_QUOTABLE_CHARACTERS = 300
_EXCERPT_CHARACTERS = 140
_RANKS = ("Costliest", "Second", "Third")


class PulseView(NamedTuple):
    """`elsewhere` and `left_out` tell of tasks that the filters hide."""

    sections: list[Section]
    elsewhere: str
    left_out: str


def pulse_view(
    store: Store, filters: Filters, by: str | None = None, *, with_prompts: bool = True
) -> PulseView:
    """`by` is one of `pulse_groups.GROUPINGS`, for a comparison in place of the overview."""
    local = local_pulse(store, filters)
    if by:
        sections = group_sections(by, pulse_groups(store, filters, by))
    else:
        costs = pulse_costs(store, filters)
        sections = pulse_sections(local.pulse, _own_history(store, filters, local.pulse, costs, with_prompts))
        if sections and with_prompts:  # It covers all repositories, so a page that is passed on goes without.
            sections += budget_sections(store)
        if sections and (spend := spend_section(costs)):
            sections.insert(1, spend)
    elsewhere, scripted = local.outside_period, local.scripted_left_out
    return PulseView(
        sections,
        f"You have {counted(elsewhere, 'task')} at other times." if elsewhere else "",
        f"Left out: {counted(scripted, 'scripted task')}." if scripted else "",
    )


def _own_history(
    store: Store, filters: Filters, pulse: Pulse, costs: PulseCosts, with_prompts: bool
) -> OwnHistory:
    habit = habit_to_show(pulse)
    corrections = [correction_at(store, rank) for rank in costs.corrections] if with_prompts else []
    return OwnHistory(
        _examples(store, filters, habit.id) if habit and with_prompts else [],
        _rework_facts(costs) if pulse.corrections else [],
        list(map(_correction_quote, _RANKS, corrections)),
        has_tasks_page=True,
    )


def _rework_facts(costs: PulseCosts) -> list[Figure]:
    rework, whole = costs.rework, costs.rated
    facts = [
        Figure("Rework at list price", rework.price),
        Figure("Rework in tokens", compact(rework.tokens.total)),
    ]
    if rework.known_cost_usd:
        share = percent(rework.known_cost_usd / whole.known_cost_usd)
        facts.insert(1, Figure("Share of closed tasks' cost", share, f"of {whole.price}"))
    return facts


def _correction_quote(label: str, one: Correction) -> Quote:
    link = PageLink(
        "See the task", f"/tasks/{one.session}/{one.task}", {"turn": one.turn}, f"turn-{one.turn}"
    )
    cost = one.cost.price if one.cost.known_cost_usd else f"{compact(one.cost.tokens.total)} tokens"
    text, before = (one_line(text, _EXCERPT_CHARACTERS) for text in (one.text, one.ask_before))
    return Quote(label, text, Badge(cost, "watch"), [link], before=before)


def _examples(store: Store, filters: Filters, habit: str) -> list[Quote]:
    """Best is the opening ask of a task that then needed correcting: there the habit had a price."""
    weak = (
        _quote(store, filters, "You wrote", f"habit = ? AND {wanted}", habit, "at DESC")
        for wanted in ("turn = 1 AND corrections > 0", "turn = 1 AND asks > 1", "turn = 1", "TRUE")
    )
    good = _quote(
        store,
        filters,
        "Your best",
        "role != 'question' AND prompts.score >= ?",
        BANDS["Pass"],
        "prompts.score DESC, at DESC",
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
        return Quote(
            label,
            text,
            badge,
            [PageLink("See what followed", f"/tasks/{session}/{task}"), rewrite],
            scored=True,
        )
    return None
