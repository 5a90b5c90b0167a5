"""Submissions for tests: the published example, and any that the CLI could compute."""

import json

import msgspec
from hypothesis import strategies as st

from threescore.scoring.prompt import Dimensions
from threescore.scoring.prompt.formula import total_of
from threescore.scoring.session import CommandFigures, Family, Totals, add_up, score_session
from threescore.scoring.submission import build_submission
from threescore.scoring.task_figures import PromptFigures, TaskFigures
from threescore.team.wire import task_entry

MARCH_FIRST = 1772355600  # 2026-03-01T09:00:00Z


def example(**changes):
    """The published example, with only the required fields. Change one with `totals__wastePatterns=2`."""
    document = {
        "sessionId": "s1",
        "agent": "claude-code",
        "startedAt": "2026-03-01T09:00:00Z",
        "score": 73,
        "grade": "B-",
        "limitedData": False,
        "totals": {
            "totalCommands": 20,
            "totalRawTokens": 10000,
            "totalSavedTokens": 6000,
            "totalCacheHits": 4,
            "totalCacheLookups": 8,
            "wastePatterns": 1,
        },
        "families": [
            {"name": "test", "commands": 12, "summarized": 12, "rawTokens": 9000, "savedTokens": 5900},
            {"name": "git", "commands": 8, "summarized": 1, "rawTokens": 1000, "savedTokens": 100},
        ],
        "dimensions": {
            "savingsRate": {"value": 0.6, "score": 100, "weight": 0.35},
            "cacheEfficiency": {"value": 0.5, "score": 50, "weight": 0.25},
            "wasteControl": {"value": 0.75, "score": 75, "weight": 0.2},
            "summaryCoverage": {"value": 0.5, "score": 50, "weight": 0.15},
            "volumeBonus": {"value": 0.6588, "score": 65.88, "weight": 0.05},
        },
    }
    return changed(document, **changes)


def changed(document, **changes):
    for path, value in changes.items():
        *parents, last = (int(step) if step.isdigit() else step for step in path.split("__"))
        place = document
        for step in parents:
            place = place[step]
        place[last] = value
    return document


def scored(commands=20, raw=10_000, saved=6_000, hits=0, lookups=0, waste=0):
    totals = Totals(commands, raw, saved, hits, lookups, waste)
    return score_session(totals, [Family("test", commands, commands, raw, saved)])


def submission(session_id="s1", started_at=MARCH_FIRST, agent="claude-code", **totals):
    return build_submission(session_id, agent, started_at, scored(**totals))


def task(prompts=((92, 88, 84, 100),), started_at=MARCH_FIRST):
    """A closed and answered task as it is submitted, from the four dimensions of each prompt."""
    asks = tuple(PromptFigures(total_of(Dimensions(*parts)), *parts, "name_the_file", 5) for parts in prompts)
    figures = TaskFigures(int(started_at * 1000), len(asks), 0, asks, True, False, True)
    return json.loads(msgspec.json.encode(task_entry(figures)))


def spent(week="2026-02-23", model="opus", **dollars_by_cause):
    amounts = {cause: round(dollars * 10**6) for cause, dollars in dollars_by_cause.items()}
    return {"week": week, "model": model, "microdollars": amounts}


def from_logs(*spend, session_id="log"):
    """A session known only from logs, with one task."""
    known = {"sessionId": session_id, "agent": "codex", "startedAt": "2026-03-01T09:00:00Z"}
    return {**known, "tasks": [task()], "spend": list(spend)}


_tokens = st.integers(0, 50) | st.integers(0, 10**9)
_commands = st.builds(
    CommandFigures,
    family=st.sampled_from(["test", "build", "git", "search", "other"]),
    raw_tokens=_tokens,
    returned_tokens=_tokens,
    fetched_back_tokens=st.just(0) | _tokens,
    summarized=st.booleans(),
    cache_lookup=st.booleans(),
    cache_hit=st.booleans(),
    waste_patterns=st.sampled_from([0, 0, 0, 0, 0, 1, 2]),
)
session_scores = st.lists(_commands, max_size=30).map(lambda commands: score_session(*add_up(commands)))
