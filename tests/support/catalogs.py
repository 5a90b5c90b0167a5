"""Builds small catalogues, and edits their files as a person would."""

import json
import tempfile
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from threescore.catalog.checking import check_catalog
from threescore.catalog.editing import refresh_status
from threescore.catalog.loading import load_catalog
from threescore.catalog.publishing import publish_suite, published_suite, write_suite
from threescore.catalog.records import Agent, Assessment, Checks, Result, Slot, SuiteTask
from threescore.catalog.scorecards import all_scorecards
from threescore.catalog.store import create_catalog, ensure_agent, store_result

PUBLISHED_ON = date(2025, 1, 10)
TESTED_AT = "2025-02-01T09:00:00Z"
AS_OF = date(2025, 3, 1)
FULL_UX = Assessment(axis="ux", points=5, reason="All five seen.")


def make_task(task_id):
    return SuiteTask(
        id=task_id,
        description=f"Do {task_id}.",
        expected_outcome="It is done.",
        failure_tags=["lost-the-plot"],
        time_budget_sec=100,
        cost_budget_usd=1,
    )


def make_result(revision, passed=True, **changes):
    fields = {
        "notes": "Seen to work." if passed else "Seen to fail.",
        "cost_usd": 0.5,
        "seconds": 50,
        "tested_at": TESTED_AT,
        "agent_version": "1.0.0",
        "model": "small",
        "checks": Checks(passed=4 * passed, total=4),
        "interventions": 0,
        "violations": [],
    }
    return Result(passed=passed, revision=revision, **{**fields, **changes})


@dataclass
class Workshop:
    root: Path

    def suite(self, name="work", tasks=6):
        create_catalog(self.root)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, name)
            write_suite(
                folder, [make_task(f"t{number}") for number in range(1, tasks + 1)], title=name.title()
            )
            return publish_suite(self.root, folder, published_on=PUBLISHED_ON).suite

    def agent(self, agent_id, **fields):
        defaults = {"name": agent_id.title(), "version": "1.0.0", "assessments": [FULL_UX]}
        ensure_agent(self.root, agent_id, Agent(**{**defaults, **fields}))

    def test(self, agent_id, suite="work", failing=(), repeats=3, only=None, **changes):
        """Stores attempts at every task, or at those in `only`, and settles the agent's standing."""
        self.agent(agent_id)
        published = published_suite(self.root, suite)
        for task_id in only or published.tasks_by_id:
            for _ in range(repeats):
                result = make_result(published.revision, task_id not in failing, **changes)
                store_result(self.root, Slot(agent_id, suite, task_id), result)
        refresh_status(self.root, agent_id)

    def edit(self, file, **changes):
        path = self.root / file
        path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))

    def scored(self, as_of=AS_OF):
        catalog = load_catalog(self.root)
        return catalog, all_scorecards(catalog, as_of)

    def card(self, agent_id, as_of=AS_OF):
        return self.scored(as_of)[1][agent_id][0]

    def problems(self, severity="error"):
        return [problem for problem in check_catalog(*self.scored()) if problem.severity == severity]
