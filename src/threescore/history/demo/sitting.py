"""What the sample's agent does in one session, its bad habits included."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from threescore.history.demo import outputs
from threescore.history.demo.context import SampleContext
from threescore.history.demo.log_writers import ClaudeCodeWriter, LogWriter
from threescore.history.demo.work import DemoTask, Project

_NEIGHBOURS = (
    *("accounts", "client", "config", "errors", "events", "format", "handlers", "helpers"),
    *("metrics", "models", "routes", "schema", "session", "settings", "storage", "types"),
)


@dataclass(frozen=True)
class SampleCommand:
    call_id: str
    at: int
    line: str
    exit_code: int
    output: str
    seconds: int
    edits_before: int


@dataclass
class SampleSession:
    agent: str
    days_ago: int
    log: LogWriter
    commands: list[SampleCommand] = field(default_factory=list)


class SampleTurn(NamedTuple):
    role: str
    text: str


class Sitting:
    def __init__(self, session: SampleSession, project: Project, chance: Random) -> None:
        self._session, self._project, self._chance = session, project, chance
        self._log, self._context, self._edits = session.log, SampleContext(session.log, chance), 0
        self._job: DemoTask = project.jobs[0]

    def work(self, job: DemoTask, turns: list[SampleTurn]) -> None:
        """One task. It begins after a break, unless another branch sets it apart."""
        stays = job.branch == self._log.branch or not isinstance(self._log, ClaudeCodeWriter)
        if stays or self._happens(0.4):
            self._log.now += self._chance.randrange(35, 80) * 60_000
        self._job, self._log.branch = job, job.branch
        for turn, following in zip(turns, [*(turn.role for turn in turns[1:]), None], strict=True):
            self._prompt(turn)
            self._act(turn.role)
            if following == "correction" and self._happens(0.15):
                self._log.interrupt()
            else:
                self._context.call("Shall I go on with that?" if following == "answer" else "That is done.")

    def _prompt(self, turn: SampleTurn) -> None:
        minutes = self._chance.uniform(6, 25) if self._happens(0.03) else self._chance.uniform(0.3, 3)
        self._log.now += int(minutes * 60_000)
        if turn.role == "plan" and isinstance(self._log, ClaudeCodeWriter):
            self._log.hand_on(turn.text)
        else:
            self._log.prompt(turn.text)
        self._context.add(turn.text)

    def _act(self, role: str) -> None:
        job = self._job
        if role == "chore":
            self._run("git status", 0, outputs.status_output(job.branch, job.file), 1)
            return
        if role in ("new", "plan"):
            self._look_around()
        elif role == "correction":
            self._read(job.file)
            self._test(job.check)
            for _ in range(self._chance.randrange(4)):
                self._read(self._neighbour())
                self._edit()
        elif self._happens(0.6):
            self._read(self._neighbour())
        if role != "question":
            self._change()

    def _look_around(self) -> None:
        job = self._job
        self._run(f"rg -n {job.check} src", 0, outputs.search_output(job.file, job.check), 1)
        for file in (job.file, self._neighbour(), self._neighbour()):
            self._read(file)
        if self._happens(0.08):
            self._run("cat fixtures/orders.csv", 0, outputs.fixture_dump(), 1)

    def _change(self) -> None:
        self._edit()
        if self._happens(0.06):
            for _ in range(self._chance.randrange(1, 4)):
                output = self._test(self._job.check)
                self._edit()
            if self._happens(0.7):
                self._run(f"{self._project.test} | tail -5", 0, "".join(output.splitlines(True)[-5:]), 7)
        if self._happens(0.3):
            for _ in range(2 if self._happens(0.15) else 1):
                self._test(None)
        if self._happens(0.3):
            self._run(self._project.lint, 0, "", 3)

    def _edit(self) -> None:
        change = outputs.file_content(self._job.file, self._chance.randrange(10, 110))
        self._context.call(writes=change)
        self._log.edit(self._job.file, change)
        self._edits += 1

    def _neighbour(self) -> str:
        folder, _, name = self._job.file.rpartition("/")
        return f"{folder}/{self._chance.choice(_NEIGHBOURS)}.{name.partition('.')[2]}"

    def _read(self, file: str) -> None:
        lines = 120 + sum(file.encode()) * 37 % 400
        content = outputs.file_content(file, lines)
        # Codex has no tool for reading.
        if isinstance(self._log, ClaudeCodeWriter) and self._happens(0.75):
            self._context.call()
            self._log.read(file, content)
            self._context.add(content)
        else:
            self._run(f"sed -n 1,{lines}p {file}", 0, content, 1)

    def _test(self, failing: str | None) -> str:
        output = outputs.test_output(self._project.test, self._job.file, failing)
        self._run(self._project.test, int(bool(failing)), output, 7)
        return output

    def _run(self, line: str, exit_code: int, output: str, seconds: int) -> None:
        self._context.call(writes=line)
        at = self._log.now
        call_id = self._log.command(line, exit_code, output, seconds)
        self._context.add(output)
        self._session.commands.append(
            SampleCommand(call_id, at, line, exit_code, output, seconds, self._edits)
        )

    def _happens(self, share: float) -> bool:
        return self._chance.random() < share
