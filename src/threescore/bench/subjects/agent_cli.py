"""An agent CLI, through its headless driver."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from threescore.agents import load_part, title_of
from threescore.agents.driving import AgentTurn, Driver, TurnRequest, pick_env
from threescore.base.errors import ThreescoreError
from threescore.base.text import one_line
from threescore.bench.access import Access, Grants
from threescore.bench.sandbox import Finished, Host, Mount, Sandbox
from threescore.bench.sandbox.programs import find_program
from threescore.bench.subjects.subject import Launch, Subject, secrets_among, secrets_in_arguments
from threescore.bench.tasks import TaskFolder
from threescore.catalog.records import DRIVER, Agent

_VERSION_SECONDS = 180
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")


class CliSubject(Subject):
    def __init__(
        self, name: str, sandbox: Sandbox, grants: Grants, model: str | None, arguments: Sequence[str] = ()
    ) -> None:
        self._arguments = arguments
        self._driver: Driver = load_part(name, "headless").DRIVER
        title = title_of(name)
        program = find_program(self._driver.program)
        if program is None:
            raise ThreescoreError(f"`{self._driver.program}` is not on PATH.", fix=f"Install {title}.")
        env = {**os.environ, **grants.variables}
        self._connection = connection = self._driver.connect(env, grants.home or Path.home(), model)
        if not (connection.signed_in or grants.home or grants.variables):
            raise ThreescoreError(f"{title} has no credentials for the sandbox.", fix=self._driver.sign_in)
        self._program = str(program.path)
        self._hosts = [*map(Host.parse, connection.urls), *grants.hosts]
        self._access = (
            Access.to_programs([program])
            + _certificates()
            + Access(variables=connection.variables)
            + grants.access
        )
        super().__init__(name, Agent(name=title, version=self._version(sandbox)), grants, connection.model)
        self.details[DRIVER] = name
        self.running_totals = self._driver.running_totals
        self.secrets += secrets_among(
            [*connection.variables.items(), *(("key", key) for key in connection.secrets)]
        )
        self.secrets += secrets_in_arguments(arguments)

    def set_up_home(self, home: Path) -> None:
        super().set_up_home(home)
        for name, text in self._connection.home_files.items():
            if not os.path.lexists(home / name) and (home / name).resolve().is_relative_to(home):
                (home / name).parent.mkdir(parents=True, exist_ok=True)
                (home / name).write_text(text, encoding="utf-8")

    def launch(self, task: TaskFolder, request: TurnRequest) -> Launch:
        stdin = request.prompt if self._driver.prompt_on_stdin else ""
        argv = [self._program, *self._driver.arguments(request), *self._arguments]
        return Launch(argv, stdin, self._access, self._hosts)

    def read(self, finished: Finished, home: Path) -> AgentTurn:
        turn = self._driver.read(finished.stdout, home)
        if not turn.steps and not turn.error and (finished.exit_code or finished.timed_out):
            how = "got no reply from the model in time" if finished.timed_out else "did not start"
            turn.error = f"{self.profile.name} {how}. {finished.stderr.strip()}".strip()
            turn.started = finished.timed_out
        return turn

    def _version(self, sandbox: Sandbox) -> str:
        """Asked inside the sandbox, which also shows that the program can start there."""
        argv = [self._program, *self._driver.version_arguments]
        finished = sandbox.run(self._access.job(argv, "/", _VERSION_SECONDS))
        found = re.search(r"\b\d{1,9}(?:\.\d{1,9}){1,3}(?:-\w{1,20}(?:\.\w{1,20}){0,3})?", finished.stdout)
        if finished.exit_code or not found:
            raise ThreescoreError(
                f"{self._program} does not start in the sandbox: {one_line(finished.stderr[-400:], 400)}",
                fix="If it needs files outside its installation, add them with --mount PATH.",
            )
        return found[0]


def _certificates() -> Access:
    """A network that inspects TLS has an authority of its own, which the agent must trust too."""
    named = pick_env(os.environ, *_CERTIFICATE_VARIABLES)
    files = {name: Path(path).resolve() for name, path in named.items() if os.path.isfile(path)}
    mounts = [Mount(path, f"/run/certificates/{name}") for name, path in files.items()]
    return Access(mounts, variables={name: f"/run/certificates/{name}" for name in files})
