"""Gathers the findings of every kind, keeps those that pay, and prices them together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from threescore.base.errors import ThreescoreError
from threescore.history.reports.filters import Filters, parse_day
from threescore.history.store.database import Store
from threescore.improve.finding import HabitRange, ImproveFinding, SavingRange
from threescore.improve.kinds import KINDS
from threescore.improve.past import Past
from threescore.improve.pricing import price_change
from threescore.scoring.spend.replay_terms import joined

# To be worth a person's attention, a change must gain this much at its cautious end, and this share at best.
LEAST_DOLLARS = 0.10
LEAST_SHARE = 0.01
# This much is worth it, whatever the bill.
PLENTY_OF_DOLLARS = 5
_LAST_FILTERS = "kept improve filters"


class Improvements(NamedTuple):
    """`findings` are best first, and `saving` is that of all together. `declined` would not surely pay.

    `bill` is that of the calls which could be replayed. `problems` tell of kinds that could not be checked.
    """

    findings: list[ImproveFinding]
    declined: list[ImproveFinding]
    saving: SavingRange
    bill: float
    problems: list[str]


def find_improvements(store: Store, filters: Filters) -> Improvements:
    past = Past(store, filters)
    found, problems = look_for(past, KINDS)
    findings = list(filter(pays, found))
    bill = sum(sum(session.bills) for sessions in past.by_agent.values() for session in sessions)
    return Improvements(
        findings, [one for one in found if not pays(one)], _together(past, findings), bill, problems
    )


def look_for(past: Past, kinds: Iterable[str]) -> tuple[list[ImproveFinding], list[str]]:
    """Best first. One broken settings file does not hold up the other kinds."""
    found: list[ImproveFinding] = []
    problems = []
    for kind in kinds:
        try:
            found.extend(KINDS[kind].find(past))
        except ThreescoreError as error:
            problems.append(f"{kind} was not fully checked. {error.cause} {error.fix}")
        except OSError as error:
            problems.append(f"{kind} was not fully checked. Cannot read {error.filename}: {error.strerror}.")
    return sorted(found, key=_rank), problems


def pays(finding: ImproveFinding) -> bool:
    saving = finding.saving
    if saving is None or saving.low >= PLENTY_OF_DOLLARS:
        return True
    return saving.low >= LEAST_DOLLARS and saving.high >= LEAST_SHARE * finding.bill


def _rank(finding: ImproveFinding) -> tuple[bool, float, str]:
    return not finding.saving, -(finding.saving.low if finding.saving else finding.times_said), finding.id


def _together(past: Past, findings: Sequence[ImproveFinding]) -> SavingRange:
    """Changes save the same tokens, so their savings cannot be added."""
    savings = [finding.saving for finding in findings if finding.saving]
    if len(savings) < 2:
        return savings[0] if savings else SavingRange(0, 0)
    of_agent = defaultdict(list)
    for finding in findings:
        for agent, habits in finding.habits.items():
            of_agent[agent].append(habits)
    together = {agent: HabitRange(*map(joined, zip(*each, strict=True))) for agent, each in of_agent.items()}
    return price_change(past, together).saving


def best_findings(store: Store, filters: Filters) -> list[ImproveFinding]:
    """The priced ones, or the others if none of those pays."""
    past = Past(store, filters)
    groups = ([name for name, kind in KINDS.items() if kind.is_priced is priced] for priced in (True, False))
    return next(filter(None, (list(filter(pays, look_for(past, kinds)[0])) for kinds in groups)), [])


def keep_filters(store: Store, filters: Filters) -> None:
    store.set_meta(_LAST_FILTERS, msgspec.json.encode(filters).decode())


def finding_with_id(store: Store, id: str) -> ImproveFinding:
    """As it was last listed, since the best size depends on the period; or else in any other."""
    kinds = [kind for kind in KINDS if id.startswith(kind)]
    last = [msgspec.json.decode(kept, type=Filters)] if (kept := store.meta(_LAST_FILTERS)) else []
    for scope in dict.fromkeys((*last, Filters(parse_day("30d")), Filters(), Filters(scripted=True))):
        found, problems = look_for(Past(store, scope), kinds)
        if finding := next((one for one in found if one.id == id and pays(one)), None):
            return finding
    raise ThreescoreError(
        " ".join([f"No change with the id {id[:80]!r} is on offer.", *problems]),
        fix="`threescore improve --since all` lists them.",
    )


def kinds_found(store: Store, filters: Filters) -> list[str]:
    """The kinds of finding that the person has, and nothing else of them: safe to share with a team."""
    found = {finding.kind for finding in look_for(Past(store, filters), KINDS)[0] if pays(finding)}
    return [kind for kind in KINDS if kind in found]
