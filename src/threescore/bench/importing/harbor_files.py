"""The parts of Harbor's result files that we use. Almost any field may be absent."""

from typing import Annotated

from msgspec import Meta, Struct, field

Name = Annotated[str, Meta(min_length=1, max_length=1000)]


class JobResult(Struct):
    n_total_trials: Annotated[int, Meta(ge=0, le=10**9)]
    id: str = ""
    finished_at: str | None = None


class HarborUsage(Struct):
    n_input_tokens: int | None = None
    n_cache_tokens: int | None = None
    n_output_tokens: int | None = None
    cost_usd: float | None = None
    model_usage: dict[str, "HarborUsage"] = {}


class Timing(Struct):
    started_at: str | None = None
    finished_at: str | None = None


class Raised(Struct):
    exception_type: str = "Error"
    exception_message: str = ""


class Rewards(Struct):
    rewards: dict[str, float] = {}


class Phase(Struct):
    """A step of a task, or the whole of a task that has only one."""

    agent_result: HarborUsage = field(default_factory=HarborUsage)
    agent_execution: Timing = field(default_factory=Timing)
    verifier_result: Rewards = field(default_factory=Rewards)
    exception_info: Raised | None = None


class Model(Struct):
    name: str = ""


class AgentInfo(Struct):
    name: Name
    version: str = ""
    model_info: Model = field(default_factory=Model)


class TaskId(Struct):
    path: str = ""


class TrialResult(Phase, kw_only=True):
    task_name: Name
    agent_info: AgentInfo
    schema_version: int = 1
    id: str = ""
    trial_uri: str = ""
    task_id: TaskId = field(default_factory=TaskId)
    task_checksum: str = ""
    source: str = ""
    started_at: str | None = None
    reward_valid: bool | None = None
    step_results: list[Phase] = []
    config: dict[str, object] = {}

    @property
    def phases(self) -> list[Phase]:
        return self.step_results or [self]

    def settings(self, table: str) -> dict[str, object]:
        found = self.config.get(table)
        return found if isinstance(found, dict) else {}
