"""What `improve` says, for the terminal and the page alike."""

from collections.abc import Sequence
from datetime import date

from threescore.base.text import counted
from threescore.improve.finding import ImproveFinding, SavingRange, SessionEvidence
from threescore.improve.outcomes import ChangeOutcome, PeriodOutcome
from threescore.improve.report import Improvements
from threescore.scoring.notation import day, dollars, percent
from threescore.scoring.rate import FEWEST_TASKS_TO_COMPARE, Rate
from threescore.scoring.spend.calls import LIST_PRICES
from threescore.scoring.view import Badge, Figure, PageLink, Quote, Section, rate_figure

_ID_CHARACTERS = 13
_QUOTES_SHOWN = 3
_CAVEAT = "A replay does the same work in the same calls. The effect on quality is not known."


def improve_sections(found: Improvements, outcomes: Sequence[ChangeOutcome]) -> list[Section]:
    return [
        _headline(found),
        *(_finding_section(place, finding) for place, finding in enumerate(found.findings, 1)),
        *map(_outcome_section, outcomes),
        *_declined(found.declined),
    ]


def _headline(found: Improvements) -> Section:
    priced = sum(finding.saving is not None for finding in found.findings)
    problems, bill = " ".join(found.problems), f"the {dollars(found.bill)} that was replayed"
    if not priced:
        replayed = (
            f"No change would surely have saved enough of {bill}."
            if found.bill
            else "No call could be replayed."
        )
        if found.findings:
            return Section(
                "Nothing to save, but something to write down", text=replayed, closing=problems, wide=True
            )
        return Section(
            "Nothing worth changing",
            text=f"{replayed} No instruction keeps recurring.",
            closing=problems,
            wide=True,
        )
    together = (
        " The changes overlap, so this is one replay with all of them, not a sum." if priced > 1 else ""
    )
    return Section(
        "You could have saved",
        value=str(found.saving),
        text=f"That is {_shares(found.saving, found.bill)} of {bill}, from cautious to hopeful.{together}",
        closing=f"{_CAVEAT} {LIST_PRICES} {problems}".strip(),
        wide=True,
    )


def _shares(saving: SavingRange, bill: float) -> str:
    low, high = (
        percent(end / bill) if abs(end) >= 0.005 * bill else "under 1%" for end in (saving.low, saving.high)
    )
    return low if low == high else f"{low} to {high}"


def _finding_section(place: int, finding: ImproveFinding) -> Section:
    change = finding.change
    can_apply = change.edits and not change.obstacle
    return Section(
        f"{place}. {finding.title}",
        value=str(finding.saving or ""),
        text=" ".join(filter(None, (finding.why, change.summary, change.obstacle))),
        command=f"threescore improve apply {finding.id}" if can_apply else "",
        quotes=list(map(_evidence, finding.evidence[:_QUOTES_SHOWN])),
        closing=" ".join(finding.assumptions),
        wide=True,
    )


def _evidence(one: SessionEvidence) -> Quote:
    link = PageLink("See the session", f"/sessions/{one.key}")
    if one.task:
        link = PageLink(
            "See the task", f"/tasks/{one.key}/{one.task}", {"turn": one.turn}, f"turn-{one.turn}"
        )
    label = day(date.fromisoformat(one.day))
    return Quote(
        label, one.quote or one.note, Badge(one.session[:_ID_CHARACTERS]), [link], is_prompt=bool(one.quote)
    )


def _declined(findings: Sequence[ImproveFinding]) -> list[Section]:
    facts = [Figure(str(finding.saving), "", finding.title) for finding in findings]
    return (
        [Section("Not offered", "These could lose money, or would save too little.", facts=facts, wide=True)]
        if facts
        else []
    )


def _outcome_section(outcome: ChangeOutcome) -> Section:
    change, before, after = outcome
    applied = Section(
        f"Applied: {change.title}",
        day(date.fromtimestamp(change.at / 1000)),
        command=f"threescore improve undo {change.id}",
        wide=True,
    )
    if outcome.is_too_early:
        text = (
            f"It is too early to compare: that takes {FEWEST_TASKS_TO_COMPARE} closed tasks in new sessions,"
            f" and you have {after.tasks}."
        )
        return applied._replace(badge=Badge("Too early"), text=text)
    bars = [
        rate_figure("Tasks corrected, before", before.corrected, "neutral"),
        rate_figure("Tasks corrected, after", after.corrected),
    ]
    changes = [_cost_change(before, after), _rate_change("Corrections", before.corrected, after.corrected)]
    if before.repeated and after.repeated:
        bars += [
            rate_figure("Sessions with the rule, before", before.repeated, "neutral"),
            rate_figure("Sessions with the rule, after", after.repeated),
        ]
        changes.append(
            f"You have had to repeat the rule in {counted(after.repeated.count, 'session')} since."
        )
    return applied._replace(
        text=" ".join(changes),
        facts=[_cost("Median task, before", before), _cost("Median task, after", after)],
        bars=bars,
        closing="This is no experiment: your work has changed too.",
    )


def _cost(label: str, period: PeriodOutcome) -> Figure:
    cost, tasks = period.cost, counted(period.tasks, "task")
    interval = f", likely {dollars(cost.low)}–{dollars(cost.high)}" if cost.low is not None else ""
    return Figure(label, dollars(cost.value), tasks + interval)


def _cost_change(before: PeriodOutcome, after: PeriodOutcome) -> str:
    (_, low, high), (_, new_low, new_high) = before.cost, after.cost
    if low is None or high is None or new_low is None or new_high is None:
        return "Too few tasks have a price to compare their cost."
    if new_high < low or new_low > high:
        return f"A task costs {'less' if new_high < low else 'more'}."
    return "The cost of a task shows no change beyond chance."


def _rate_change(name: str, before: Rate, after: Rate) -> str:
    if before.thin or after.thin:
        return f"There are too few tasks to compare {name.lower()}."
    if before.exceeds(after) or after.exceeds(before):
        return f"{name} {'fell' if before.exceeds(after) else 'rose'}."
    return f"{name} show no change beyond chance."
