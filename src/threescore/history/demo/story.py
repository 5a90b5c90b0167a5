"""Ten weeks of an invented developer, who asks better as they go and installs threescore near the end."""

import uuid
from collections.abc import Iterator
from itertools import cycle
from random import Random

from threescore.history.demo.log_writers import ClaudeCodeWriter, CodexWriter, LogWriter
from threescore.history.demo.sitting import SampleSession, Sitting
from threescore.history.demo.work import DemoTask, Work, load_work

DAYS = 70
_DAY_MS = 86_400_000
_SEED = 4
_WRITERS: dict[str, type[LogWriter]] = {"claude-code": ClaudeCodeWriter, "codex": CodexWriter}


def sample_sessions(midnight: int) -> Iterator[SampleSession]:
    """The same story every time, ending the day before `midnight`."""
    work, chance = load_work(), Random(_SEED)
    every_job = [(project, job) for project in work.projects for job in project.jobs]
    jobs = cycle(chance.sample(every_job, len(every_job)))
    for days_ago in range(DAYS, 0, -1):
        for hour in (9, 12, 15)[: chance.choice((2, 2, 3))]:
            project, job = next(jobs)
            id = str(uuid.UUID(int=chance.getrandbits(128), version=4))
            start = midnight - days_ago * _DAY_MS + (hour * 60 + chance.randrange(60)) * 60_000
            log = _WRITERS[project.agent](id, f"/sample/{project.name}", job.branch, project.model, start)
            session = SampleSession(project.agent, days_ago, log)
            sitting = Sitting(session, project, job, chance)
            kind = chance.random()
            if kind < 0.1:
                sitting.answer(chance.choice(project.questions))
            elif kind < 0.15:
                sitting.follow_plan()
            else:
                sitting.work(_asks(work, job, 1 - days_ago / DAYS, chance), work.approvals)
            yield session


def _asks(work: Work, job: DemoTask, practice: float, chance: Random) -> list[str]:
    weights = (0.8 - 0.6 * practice, 0.25, 0.05 + 0.6 * practice)
    [(first, win_chance)] = chance.choices(((job.vague, 0.3), (job.located, 0.6), (job.sharp, 0.85)), weights)
    if chance.random() < win_chance:
        return [first]
    if first == job.vague and chance.random() < 0.4:
        return [first, *chance.sample(work.retries, 2), *job.details]
    return [first, *job.details[chance.randrange(len(job.details)) :]]
