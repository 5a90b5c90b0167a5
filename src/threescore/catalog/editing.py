"""What an operator changes by command. Each change is checked first, so a refusal writes nothing."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.text import counted
from threescore.catalog.dates import today
from threescore.catalog.files import require_record, write_record
from threescore.catalog.loading import load_catalog
from threescore.catalog.problems import refusal
from threescore.catalog.records import Agent, Assessment, Result
from threescore.catalog.scorecards import Scorecard, scorecards
from threescore.catalog.store import read_agent, save_agent
from threescore.catalog.validation import agent_problems


def refresh_status(root: Path, agent_id: str | None = None) -> list[Scorecard]:
    """Write the standing that the evidence earns into an agent's file, or every one's. Returns the scores."""
    catalog, scores = load_catalog(root, only=[agent_id] if agent_id else None), []
    for each in [agent_id] if agent_id else catalog.agents:
        cards = scorecards(catalog, each, today())
        # Rewriting a faulty file would drop the very fields that need correcting.
        is_sound = all(problem.file != f"agents/{each}.json" for problem in catalog.problems)
        if is_sound and cards[0].agent.score_status != cards[0].status:
            save_agent(root, each, replace(cards[0].agent, score_status=cards[0].status))
        scores += cards
    return scores


def add_agent(root: Path, agent_id: str, fields: Mapping[str, Any]) -> None:
    taken = {path.stem.lower() for path in (root / "agents").glob("*.json")}
    if agent_id.lower() in taken:
        fix = f"Change it with: threescore verdict update {agent_id}"
        raise ThreescoreError(f"The catalogue already has {agent_id}.", fix=fix)
    _save_checked(root, agent_id, Agent(**{"name": agent_id, **fields}))


def update_agent(root: Path, agent_id: str, fields: Mapping[str, Any], *, is_major: bool = False) -> None:
    agent = replace(read_agent(root, agent_id), **fields)
    if is_major and not agent.version:
        raise UsageError("--major marks a version, and there is none.", fix="Give --version too.")
    if is_major and agent.version not in agent.major_versions:
        agent = replace(agent, major_versions=[*agent.major_versions, agent.version])
    _save_checked(root, agent_id, agent)


def assess(root: Path, agent_id: str, new: Assessment) -> None:
    """Add an assessment, in place of any of the same axis, suite and version."""
    agent = read_agent(root, agent_id)
    scope = (new.axis, new.suite, new.version)
    kept = [old for old in agent.assessments if (old.axis, old.suite, old.version) != scope]
    _save_checked(root, agent_id, replace(agent, assessments=[*kept, new]))


def supply_cost(
    root: Path, agent_id: str, suite: str, amount: float, *, is_total: bool, note: str
) -> tuple[str, int]:
    """Fill the unknown costs in the agent's latest run that has any. Returns its suite, and their count."""
    catalog = load_catalog(root, only=[agent_id])
    if suite:
        catalog.suite(suite)
    runs = [
        card.run
        for card in scorecards(catalog, agent_id, today())
        if card.run and suite in ("", card.suite_name) and "costUsd" in card.run.lacking
    ]
    if not runs:
        fix = "A known cost is never overwritten: correct it in the result's file."
        raise ThreescoreError(f"{agent_id} has no result of unknown cost there.", fix=fix)
    if len(names := sorted({run.suite.name for run in runs})) > 1:
        raise UsageError(f"Costs are unknown on {', '.join(names)}.", fix="Choose one with --suite.")
    lacking = max(runs, key=lambda run: run.last_moment).lacking["costUsd"]
    spread = f", spread evenly over {counted(len(lacking), 'attempt')}" if is_total else ""
    cost_note = f"Supplied by the operator{spread}. {note}".rstrip()
    each = amount / len(lacking) if is_total else amount
    priced = {
        stored.file: replace(require_record(root, stored.file, Result), cost_usd=each, cost_note=cost_note)
        for stored in lacking
    }
    for file, result in priced.items():
        write_record(root / file, result)
    return names[0], len(priced)


def _save_checked(root: Path, agent_id: str, agent: Agent) -> None:
    suites = load_catalog(root, only=[]).suites
    if problems := agent_problems(f"agents/{agent_id}.json", agent, suites):
        raise refusal(problems, "Nothing was changed.")
    save_agent(root, agent_id, agent)
