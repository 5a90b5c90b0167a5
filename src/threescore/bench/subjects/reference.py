"""The two reference agents, which mark the top and the bottom of a suite's scale."""

from pathlib import Path

from threescore.agents.driving import AgentTurn, TurnRequest
from threescore.base.errors import ThreescoreError
from threescore.bench.access import Access, Grants, resolved
from threescore.bench.sandbox import Finished, Mount
from threescore.bench.subjects.subject import Launch, Subject
from threescore.bench.tasks import TaskFolder
from threescore.catalog.records import DRIVER, Agent, Assessment
from threescore.scoring.usage import Tokens


class _Reference(Subject):
    def __init__(self, id: str, description: str, reliability: Assessment, grants: Grants) -> None:
        ux = Assessment(
            axis="ux", points=5, reason="Built in: it needs no set-up, runs unattended and costs nothing."
        )
        profile = Agent(
            name=id, version="1", description=description, reference=True, assessments=[ux, reliability]
        )
        super().__init__(id, profile, grants)
        self.details[DRIVER] = id

    def read(self, finished: Finished, home: Path) -> AgentTurn:
        turn = AgentTurn(tokens=Tokens(0, 0, 0, 0), cost_usd=0)
        turn.say(finished.stdout)
        return turn


class Oracle(_Reference):
    def __init__(self, grants: Grants) -> None:
        steady = Assessment(axis="reliability", points=15, reason="It runs the same solution every time.")
        super().__init__("oracle", "A reference agent that runs each task's own solution.", steady, grants)

    def launch(self, task: TaskFolder, request: TurnRequest) -> Launch:
        if not task.has_solution:
            raise ThreescoreError(f"{task.id} has no solution/solve.sh for oracle to run.")
        variables = resolved(task.settings.solution.env, task, self.grants)
        solution = Mount(task.folder / "solution", "/solution")
        return Launch(["bash", "/solution/solve.sh"], access=Access([solution], variables=variables))


class Nop(_Reference):
    def __init__(self, grants: Grants) -> None:
        never = Assessment(axis="reliability", points=0, reason="It does nothing, so it never passes.")
        super().__init__("nop", "A reference agent that does nothing.", never, grants)

    def launch(self, task: TaskFolder, request: TurnRequest) -> None:
        return None
