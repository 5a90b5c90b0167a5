"""What the sample's agent does in one session, its bad habits included."""

from dataclasses import dataclass, field
from random import Random

from threescore.history.demo import outputs
from threescore.history.demo.log_writers import ClaudeCodeWriter, LogWriter
from threescore.history.demo.work import DemoTask, Project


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


class Sitting:
    def __init__(self, session: SampleSession, project: Project, job: DemoTask, chance: Random) -> None:
        self._session, self._project, self._job, self._chance = session, project, job, chance
        self._log, self._context, self._edits = session.log, 16_000, 0

    def answer(self, question: str) -> None:
        self._prompt(question)
        self._search()
        self._read()
        self._respond()

    def follow_plan(self) -> None:
        job = self._job
        if isinstance(self._log, ClaudeCodeWriter):
            self._log.hand_on(f"1. Read {job.file}.\n2. {job.sharp}\n3. Run `{self._project.lint}`.")
        else:
            self._prompt(job.sharp)
        self._test(job.check)
        self._attempt(None)
        self._run(self._project.lint, 0, "", 3)

    def work(self, asks: list[str], approvals: list[str]) -> None:
        job = self._job
        for ask in asks:
            self._prompt(ask)
            if ask is asks[0]:
                self._look_around(is_lost=ask == job.vague)
            self._attempt(None if ask is asks[-1] else job.check)
            if ask is not asks[-1] and self._happens(0.15):
                self._log.interrupt()
        if self._happens(0.25):
            self._test(None)
        if self._happens(0.5):
            self._run(self._project.lint, 0, "", 3)
        if self._happens(0.4):
            self._prompt(self._chance.choice(approvals))
            self._run("git status", 0, outputs.status_output(job.branch, job.file), 1)
        self._respond()

    def _look_around(self, *, is_lost: bool) -> None:
        self._read()
        if is_lost:
            self._search()
            if self._happens(0.2):
                self._run("cat fixtures/orders.csv", 0, outputs.fixture_dump(), 1)
            elif self._happens(0.5):
                self._read()
        output = self._test(self._job.check)
        if is_lost and self._happens(0.4):
            self._run(f"{self._project.test} | tail -5", 0, "".join(output.splitlines(True)[-5:]), 7)

    def _attempt(self, still_failing: str | None) -> None:
        self._respond()
        self._log.edit(self._job.file)
        self._edits += 1
        self._test(still_failing)

    def _prompt(self, text: str) -> None:
        self._log.now += self._chance.randrange(40, 240) * 1000
        self._log.prompt(text)

    def _search(self) -> None:
        self._run(
            f"rg -n {self._job.check} src", 0, outputs.search_output(self._job.file, self._job.check), 1
        )

    def _read(self) -> None:
        # Codex has no tool for reading.
        if isinstance(self._log, ClaudeCodeWriter):
            self._respond()
            self._log.read(self._job.file, outputs.file_content(self._job.file))

    def _test(self, failing: str | None) -> str:
        output = outputs.test_output(self._project.test, self._job.file, failing)
        self._run(self._project.test, int(bool(failing)), output, 7)
        return output

    def _run(self, line: str, exit_code: int, output: str, seconds: int) -> None:
        self._respond()
        at = self._log.now
        call_id = self._log.command(line, exit_code, output, seconds)
        self._session.commands.append(
            SampleCommand(call_id, at, line, exit_code, output, seconds, self._edits)
        )

    def _respond(self) -> None:
        added = self._chance.randrange(1_500, 9_000)
        self._log.now += self._chance.randrange(4, 30) * 1000
        self._log.respond(added, self._context, self._chance.randrange(150, 1_400))
        self._context += added

    def _happens(self, share: float) -> bool:
        return self._chance.random() < share
