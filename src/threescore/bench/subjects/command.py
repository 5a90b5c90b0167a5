"""--agent-command: a shell line of the operator's, with the instruction on stdin."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec

from threescore.agents.driving import AgentTurn, Step, TurnRequest, read_within, records
from threescore.base.text import one_line
from threescore.bench.access import Access, Grants
from threescore.bench.sandbox import Finished
from threescore.bench.sandbox.bubblewrap import HOME
from threescore.bench.subjects.shell_line import read_shell_line
from threescore.bench.subjects.subject import Launch, Subject
from threescore.bench.tasks import TaskFolder
from threescore.catalog.records import SCRIPT, Agent, Amount
from threescore.scoring.usage import Tokens

_USAGE_FILE = ".threescore-usage.json"
_TRY_AGAIN = 75  # EX_TEMPFAIL


class _Usage(msgspec.Struct, rename="camel"):
    cost_usd: Amount | None = None
    tokens: dict[str, Any] | None = None
    model: Annotated[str, msgspec.Meta(max_length=200)] | None = None


class CommandSubject(Subject):
    def __init__(
        self, line: str, name: str, grants: Grants, model: str | None = None, version: str = ""
    ) -> None:
        self._line = read_shell_line(line)
        self._access = Access.to_programs(self._line.programs) + grants.access
        super().__init__(name, Agent(name=name, version=version or self._fingerprint()), grants, model)

        if self._line.scripts:
            self.details[SCRIPT] = one_line(
                ", ".join(dict.fromkeys(path.name for path in self._line.scripts)), 100
            )

    def launch(self, task: TaskFolder, request: TurnRequest) -> Launch:
        variables = {"THREESCORE_TASK": task.id, "THREESCORE_USAGE": f"{HOME}/{_USAGE_FILE}"}
        variables |= {"THREESCORE_MODEL": self.model} if self.model else {}
        argv = ["bash", "-c", self._line.for_workspace(task.start.files)]
        return Launch(
            argv, request.with_history, self._access + Access(variables=variables), self.grants.hosts
        )

    def read(self, finished: Finished, home: Path) -> AgentTurn:
        usage = next(records(read_within(home, home / _USAGE_FILE).replace("\n", " "), _Usage), _Usage())
        with suppress(OSError):
            (home / _USAGE_FILE).unlink()
        ran = Step("command", self._line.text, exit_code=finished.exit_code)
        turn = AgentTurn([ran], model=usage.model, cost_usd=usage.cost_usd)
        if usage.tokens is not None:  # A count that the command leaves out is 0.
            counts = [usage.tokens.get(key, 0) for key in Tokens.__struct_encode_fields__]
            turn.tokens = Tokens(*(count if type(count) is int else None for count in counts))
        turn.say(finished.stdout)
        if finished.exit_code == _TRY_AGAIN:
            turn.error = f"The command asked to be tried again. {finished.stderr.strip()}".strip()
        elif not finished.stdout and self._line.failed_to_start(finished.exit_code, finished.stderr):
            turn.error, turn.started = finished.stderr.strip(), False
        return turn

    def _fingerprint(self) -> str:
        """Stands in for a version, so that attempts by two different commands never share a score."""
        digest = hashlib.sha256(self._line.text.encode(errors="replace"))
        for script in self._line.scripts:
            with script.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return f"0+{digest.hexdigest()[:8]}"
