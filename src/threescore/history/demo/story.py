"""Nine weeks of an invented developer, who installs threescore near the end.

The proportions are those of public sessions of daily work. As there, what follows an ask owes nothing to
how well it was put, and one week is no better than the last.
"""

import uuid
from collections.abc import Iterator
from itertools import cycle
from random import Random

from threescore.history.demo.log_writers import ClaudeCodeWriter, CodexWriter, LogWriter
from threescore.history.demo.sitting import SampleSession, SampleTurn, Sitting
from threescore.history.demo.work import DemoTask, Project, Work, load_work

DAYS = 63
_DAY_MS = 86_400_000
# Chosen so that chance does not fake an effect in so few tasks.
_SEED = 99
_WRITERS: dict[str, type[LogWriter]] = {"claude-code": ClaudeCodeWriter, "codex": CodexWriter}
_OPENINGS = {"vague": 50, "question": 12, "located": 21, "sharp": 12, "plan": 5}
_FOLLOW_UPS = {"question": 25, "answer": 22, "refinement": 21, "chore": 15, "correction": 14}
# With the roles above, this leaves 31% of tasks at one ask.
_GOES_ON = 0.77
_MOST_TURNS = 16


def sample_sessions(midnight: int) -> Iterator[SampleSession]:
    """The same story every time, ending the day before `midnight`."""
    work, chance, agents_chance = load_work(), Random(_SEED), Random(0)
    projects = cycle(work.projects)
    for days_ago in range(DAYS, 0, -1):
        for hour in (8, 12)[: chance.choice((1, 1, 1, 2))]:
            project = next(projects)
            jobs = chance.sample(project.jobs, chance.choice((1, 2, 3, 3)))
            id = str(uuid.UUID(int=chance.getrandbits(128), version=4))
            start = midnight - days_ago * _DAY_MS + (hour * 60 + chance.randrange(60)) * 60_000
            log = _WRITERS[project.agent](id, f"/sample/{project.name}", jobs[0].branch, project.model, start)
            session = SampleSession(project.agent, days_ago, log)
            sitting = Sitting(session, project, agents_chance)
            for job in jobs:
                sitting.work(job, _turns(work, project, job, chance))
            yield session


def _turns(work: Work, project: Project, job: DemoTask, chance: Random) -> list[SampleTurn]:
    unsaid = {
        "question": _shuffled(work.questions, chance),
        "answer": _shuffled(work.answers, chance),
        "refinement": _shuffled([*job.additions, *chance.sample(work.refinements, 4)], chance),
        "chore": _shuffled(work.chores, chance),
        "correction": cycle([*job.details[chance.randrange(2) :], *work.retries]),
    }
    turns = [_opening(project, job, chance)]
    while chance.random() < _GOES_ON and len(turns) < _MOST_TURNS:
        role = _one_of(_FOLLOW_UPS, chance)
        turns.append(SampleTurn(role, next(unsaid[role]).format(file=job.file, check=job.check)))
    # The corrections in work.toml are of the opening ask's result.
    return [turns[0], *sorted(turns[1:], key=lambda turn: turn.role != "correction")]


def _opening(project: Project, job: DemoTask, chance: Random) -> SampleTurn:
    kind = _one_of(_OPENINGS, chance)
    if kind == "question":
        return SampleTurn(kind, chance.choice(project.questions))
    if kind == "plan":
        return SampleTurn(kind, f"1. Read {job.file}.\n2. {job.sharp}\n3. Run `{project.lint}`.")
    return SampleTurn("new", getattr(job, kind))


def _one_of(weights: dict[str, int], chance: Random) -> str:
    return chance.choices(list(weights), list(weights.values()))[0]


def _shuffled(texts: list[str], chance: Random) -> Iterator[str]:
    return cycle(chance.sample(texts, len(texts)))
