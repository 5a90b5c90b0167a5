"""The bill in rows: by when and where it was spent, on which model, or on which kind of token."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from threescore.history.reports.cost import (
    DOLLAR_DECIMALS,
    DOLLARS_BY_KIND,
    Cost,
    CostGroup,
    TokenTotals,
    costs_where,
    dearest_first,
    total_cost,
)
from threescore.history.reports.filters import Filters
from threescore.history.reports.spend import ORIGIN_GROUPINGS, spend_by
from threescore.history.store.database import Store
from threescore.history.store.prices import WITH_PRICES

# A week is named by its Monday.
PERIODS = {
    "day": "{0}.day",
    "week": "date({0}.day, '-6 days', 'weekday 1')",
    "month": "substr({0}.day, 1, 7)",
}
_SESSION_ID = "(SELECT id FROM sessions WHERE key = usage.session)"
_TASK_TITLE = "(SELECT title FROM tasks WHERE tasks.session = usage.session AND number = {})"
_SESSION_PLACE = (
    "(SELECT agent || coalesce(', ' || repo_name, '') FROM overviews WHERE session = usage.session)"
)
# What to call a group, what to say about it, and anything else that tells it from the next.
_COLUMNS = {
    **{period: f"{name.format('usage')}, NULL" for period, name in PERIODS.items()},
    "task": f"{_SESSION_ID} || coalesce('#' || usage.task, ''), {_TASK_TITLE.format('usage.task')},"
    " usage.session",
    "session": f"{_SESSION_ID}, {_SESSION_PLACE}, usage.session",
    "repo": "usage.repo_name, usage.repo",
    "branch": "usage.branch, usage.repo_name, usage.repo",
    "model": "usage.model, NULL",
    "agent": "usage.agent, NULL",
    "account": "usage.account, usage.agent",
}
KINDS = {
    "input": "Uncached input",
    "cacheRead": "Cache reads",
    "cacheWrite": "Cache writes",
    "output": "Output",
}
GROUPINGS = (*ORIGIN_GROUPINGS, "kind", *_COLUMNS)


class PriceGaps(NamedTuple):
    """Why a cost is a floor: models with no price, tiers with none, and agents that left calls uncounted."""

    models: list[str]
    tiers: list[str]
    agents: list[str]


def cost_by(store: Store, filters: Filters, grouping: str) -> list[CostGroup]:
    """Periods in order; anything else dearest first."""
    if grouping in ORIGIN_GROUPINGS:
        groups = spend_by(store, filters, grouping)
    elif grouping == "kind":
        groups = _by_kind(store, filters)
    else:
        groups = _by_columns(store, filters, grouping)
    groups.sort(key=lambda group: group.name or "")
    return groups if grouping in PERIODS else sorted(groups, key=dearest_first)


def price_gaps(store: Store, filters: Filters) -> PriceGaps:
    """Call it after the costs, which fill in the prices."""
    condition, values = filters.where("usage")

    def distinct(what: str, where: str) -> list[str]:
        query = f"SELECT DISTINCT {what} FROM usage {WITH_PRICES} WHERE {condition} AND {where} ORDER BY 1"
        return store.column(query, values)

    return PriceGaps(
        distinct("model", "model IS NOT NULL AND input_rate IS NULL"),
        distinct("model || iif(tier = '', '', ' (' || tier || ')')", "floor"),
        distinct("agent", "(input + output IS NULL OR model IS NULL)"),
    )


def distinct_endings(paths: Iterable[str], fewest: int = 1) -> dict[str, str]:
    """Each path's last `fewest` names, with as many folders before them as tell it from the others."""
    parts = {path: re.split(r"[/\\]", path.rstrip("/\\")) for path in paths}
    shared = Counter(tuple(names[-n:]) for names in parts.values() for n in range(1, len(names) + 1))
    return {
        path: next(
            ("/".join(names[-n:]) for n in range(fewest, len(names) + 1) if shared[tuple(names[-n:])] == 1),
            path,
        )
        for path, names in parts.items()
    }


def _by_columns(store: Store, filters: Filters, grouping: str) -> list[CostGroup]:
    costs = costs_where(store, "usage", *filters.where("usage"), by=_COLUMNS[grouping])
    if grouping == "repo":
        names = _repository_names({repo: name for name, repo in costs})
        return [_group(names[repo], repo, cost) for (_, repo), cost in costs.items()]
    if grouping == "branch":
        names = _repository_names({repo: name for _, name, repo in costs})
        return [_group(branch, names[repo], cost) for (branch, _, repo), cost in costs.items()]
    return [_group(name, detail, cost) for (name, detail, *_), cost in costs.items()]


def _repository_names(names: dict[str | None, str | None]) -> dict[str | None, str | None]:
    uses = Counter(names.values())
    endings = distinct_endings(repo for repo, name in names.items() if repo and uses[name] > 1)
    return {repo: endings.get(repo or "", name) for repo, name in names.items()}


def _by_kind(store: Store, filters: Filters) -> list[CostGroup]:
    total = total_cost(store, filters)
    condition, values = filters.where("usage")
    sums = ", ".join(f"total({part})" for part in DOLLARS_BY_KIND.values())
    [(rows, *dollars)] = store.rows(
        f"SELECT count(*), {sums} FROM usage {WITH_PRICES} WHERE {condition}", values
    )
    groups = []
    for (kind, title), field, known in zip(
        KINDS.items(), TokenTotals.__struct_fields__, dollars, strict=False
    ):
        counts = dict.fromkeys(TokenTotals.__struct_fields__[:4], 0) | {field: getattr(total.tokens, field)}
        known = round(known, DOLLAR_DECIMALS)
        tokens = msgspec.structs.replace(total.tokens, **counts)
        groups.append(CostGroup(tokens, None if total.cost_usd is None else known, known, kind, title))
    return groups if rows else []


def _group(name: str | None, detail: str | None, cost: Cost) -> CostGroup:
    return CostGroup(cost.tokens, cost.cost_usd, cost.known_cost_usd, name, detail)
