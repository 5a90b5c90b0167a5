"""Ten weeks of an invented developer, who asks better as they go and installs threescore near the end."""

import tomllib
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import msgspec

from threescore.history.demo.log_writers import ClaudeCodeWriter, CodexWriter, LogWriter
from threescore.history.demo.outputs import status_output, test_output

DAYS = 70
_DAY_MS = 86_400_000
_SEED = 60
_WRITERS: dict[str, type[LogWriter]] = {"claude-code": ClaudeCodeWriter, "codex": CodexWriter}


class _Job(msgspec.Struct):
    branch: str
    file: str
    check: str
    vague: str
    located: str
    sharp: str
    details: list[str]


class _Project(msgspec.Struct):
    name: str
    agent: str
    model: str
    test: str
    lint: str
    jobs: list[_Job]


class _Work(msgspec.Struct):
    retries: list[str]
    approvals: list[str]
    projects: list[_Project]


@dataclass(frozen=True)
class SampleCommand:
    call_id: str
    at: int
    line: str
    exit_code: int
    output: str
    seconds: int


@dataclass
class SampleSession:
    agent: str
    days_ago: int
    log: LogWriter
    commands: list[SampleCommand] = field(default_factory=list)


def sample_sessions(midnight: int) -> Iterator[SampleSession]:
    """The same story every time, ending the day before `midnight`."""
    work = msgspec.convert(tomllib.loads(Path(__file__).with_name("work.toml").read_text("utf-8")), _Work)
    chance = Random(_SEED)
    for days_ago in range(DAYS, 0, -1):
        for hour in (9, 12, 15)[: chance.choice((1, 2, 2, 3))]:
            project = chance.choice(work.projects)
            job = chance.choice(project.jobs)
            id = str(uuid.UUID(int=chance.getrandbits(128), version=4))
            start = midnight - days_ago * _DAY_MS + (hour * 60 + chance.randrange(60)) * 60_000
            log = _WRITERS[project.agent](id, f"/sample/{project.name}", job.branch, project.model, start)
            session = SampleSession(project.agent, days_ago, log)
            _Sitting(session, project, job, chance).play(_asks(work, job, 1 - days_ago / DAYS, chance), work)
            yield session


def _asks(work: _Work, job: _Job, practice: float, chance: Random) -> list[str]:
    weights = (0.8 - 0.6 * practice, 0.25, 0.05 + 0.6 * practice)
    [(first, win_chance)] = chance.choices(((job.vague, 0.35), (job.located, 0.6), (job.sharp, 0.8)), weights)
    if chance.random() < win_chance:
        return [first]
    if first == job.vague and chance.random() < 0.4:
        return [first, *chance.sample(work.retries, 2), *job.details]
    return [first, *job.details[chance.randrange(len(job.details)) :]]


class _Sitting:
    def __init__(self, session: SampleSession, project: _Project, job: _Job, chance: Random) -> None:
        self._session, self._project, self._job, self._chance = session, project, job, chance
        self._log, self._context = session.log, 16_000

    def play(self, asks: list[str], work: _Work) -> None:
        project, job = self._project, self._job
        for ask in asks:
            self._prompt(ask)
            if ask is asks[0]:
                self._test(job.check)
            self._respond()
            self._log.edit(job.file)
            self._test(None if ask is asks[-1] else job.check)
        self._run(project.lint, 0, "", 3)
        if self._chance.random() < 0.25:
            self._test(None)
        if self._chance.random() < 0.5:
            self._prompt(self._chance.choice(work.approvals))
            self._run("git status", 0, status_output(job.branch, job.file), 1)
        self._respond()

    def _prompt(self, text: str) -> None:
        self._log.now += self._chance.randrange(40, 240) * 1000
        self._log.prompt(text)

    def _test(self, failing: str | None) -> None:
        command = self._project.test
        self._run(command, int(bool(failing)), test_output(command, self._job.file, failing), 7)

    def _run(self, line: str, exit_code: int, output: str, seconds: int) -> None:
        self._respond()
        at = self._log.now
        call_id = self._log.command(line, exit_code, output, seconds)
        self._session.commands.append(SampleCommand(call_id, at, line, exit_code, output, seconds))

    def _respond(self) -> None:
        added = self._chance.randrange(1_500, 9_000)
        self._log.now += self._chance.randrange(4, 30) * 1000
        self._log.respond(added, self._context, self._chance.randrange(150, 1_400))
        self._context += added
