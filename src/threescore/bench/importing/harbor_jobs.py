"""Reads a Harbor job folder, trial by trial."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from threescore.agents.driving import Step, read_within
from threescore.base.errors import ThreescoreError
from threescore.bench.grading import read_checks
from threescore.bench.importing.documents import read_document
from threescore.bench.importing.harbor_files import HarborUsage, JobResult, Timing, TrialResult
from threescore.bench.importing.jobs import (
    ImportedAgent,
    ImportedJob,
    ImportedTrial,
    TrialError,
    as_name,
    count_of,
    digest,
    past_moment,
    sum_of,
)
from threescore.bench.importing.trajectories import read_trajectory
from threescore.bench.subjects.subject import secrets_among
from threescore.catalog.dates import moment_of
from threescore.scoring.usage import Tokens

RESULT_FILE = "result.json"
# The errors that Harbor holds the agent responsible for, each with its failure tag.
_AGENTS_OWN = {
    "AgentTimeoutError": "timeout",
    "NonZeroAgentExitCodeError": "crashed",
    "ContextWindowExceededError": "crashed",
    "ContextLengthExceededError": "crashed",
    "OutputTokenExceededError": "crashed",
    "OutputLengthExceededError": "crashed",
    "AgentSafetyRefusalError": "refused",
    "ContentPolicyViolationError": "refused",
}
_PROVIDERS = re.compile(r"(?i)api|authentication|model|network|ratelimit|server|unavailable|badrequest")
_MAX_OUTPUT_CHARACTERS = 100_000


def is_job(folder: Path) -> bool:
    """A job's result.json is beside its trials' folders, and a folder of jobs has none of its own."""
    return (folder / RESULT_FILE).exists() or any(folder.glob(f"*__*/{RESULT_FILE}"))


def has_trials(folder: Path) -> bool:
    return any(folder.glob(f"*/{RESULT_FILE}"))


def read_job(folder: Path) -> list[ImportedJob]:
    """One `ImportedJob` for each dataset that the job ran."""
    warnings: list[str] = []
    heading = _heading(folder, warnings)
    results, unread = _read_results(folder, warnings)
    missing = max(heading.n_total_trials - len(results), unread)
    by_dataset: defaultdict[str, dict[Path, TrialResult]] = defaultdict(dict)
    for place, result in results.items():
        by_dataset[result.source or folder.resolve().name][place] = result
    job_id = heading.id or str(next(iter(results.values())).config.get("job_id") or folder.resolve().name)
    jobs = []
    for dataset, own in by_dataset.items():
        ids = _task_ids(list(own.values()))
        trials = [_trial(place, result, ids[result.task_name], warnings) for place, result in own.items()]
        jobs.append(ImportedJob("harbor", job_id, dataset, _described(trials), trials, missing, warnings))
    return jobs


def ungraded_trials(folder: Path) -> list[Path]:
    """The folders of trials lost to the provider or the set-up."""
    if not has_trials(folder):
        return []
    troubles = {place: _trouble(result) for place, result in _read_results(folder, [])[0].items()}
    return [place for place, trouble in troubles.items() if trouble and trouble.blame != "agent"]


def _heading(folder: Path, warnings: list[str]) -> JobResult:
    path = folder / RESULT_FILE
    if not path.exists():
        warnings.append(f"{folder} has no {RESULT_FILE}, so any missing trials cannot be noticed.")
        return JobResult(n_total_trials=0)
    if "task_name" in read_document(path, dict[str, object]):
        raise ThreescoreError(f"{folder} is one trial.", fix="Import the whole job: the folder above it.")
    heading = read_document(path, JobResult)
    if heading.finished_at is None:
        warnings.append(f"The job in {folder} has not finished. Import it again when it has.")
    return heading


def _read_results(folder: Path, warnings: list[str]) -> tuple[dict[Path, TrialResult], int]:
    """The trials by folder, each once, and how many could not be read."""
    results: dict[str | Path, tuple[Path, TrialResult]] = {}
    refusals = []
    for path in sorted(folder.glob(f"*/{RESULT_FILE}")):
        try:
            result = read_document(path, TrialResult)
        except ThreescoreError as error:
            refusals.append(error.cause)
            continue
        if result.schema_version > 1:
            raise ThreescoreError(f"{path} is in a newer format than we know.", fix="Upgrade threescore.")
        results.setdefault(result.id or path, (path.parent, result))
    if not results:
        cause = refusals[0] if refusals else f"The job in {folder} has no finished trial."
        raise ThreescoreError(cause, fix="Give a job's folder, with its trials' folders in it.")
    warnings += [f"{cause} That trial counts as missing." for cause in refusals]
    return dict(results.values()), len(refusals)


def _task_ids(results: Sequence[TrialResult]) -> dict[str, str]:
    """As in our own suites, a task goes by its folder's name, unless two would then share one."""
    short = {
        result.task_name: as_name(re.split(r"[/\\]", result.task_id.path or result.task_name)[-1])
        for result in results
    }
    is_distinct = len({name.lower() for name in short.values()}) == len(short)
    return short if is_distinct else {name: f"{short[name][:100]}-{digest(name)}" for name in short}


def _described(trials: Sequence[ImportedTrial]) -> dict[str, str]:
    checksums = defaultdict(set)
    for trial in trials:
        checksums[trial.task].add(trial.checksum[:12] or "unknown")
    return {
        task: f"The Harbor task {task}, with the checksum {' or '.join(sorted(found))}."
        for task, found in checksums.items()
    }


def _trial(folder: Path, result: TrialResult, task: str, warnings: list[str]) -> ImportedTrial:
    agent, usage = result.agent_info, [phase.agent_result for phase in result.phases]
    version = "" if agent.version == "unknown" else agent.version
    verifier = folder / "verifier"
    return ImportedTrial(
        id=result.id or f"{folder.name}/{result.started_at}",
        label=f"trial {folder.name}",
        task=task,
        agent=ImportedAgent(agent.name, version, agent.model_info.name, tuple(_alterations(result))),
        scores=result.verifier_result.rewards,
        trouble=_trouble(result),
        started_at=past_moment(result.started_at),
        seconds=sum_of(_seconds(phase.agent_execution) for phase in result.phases),
        cost_usd=sum_of(each.cost_usd for each in usage),
        tokens=_tokens(usage),
        checksum=result.task_checksum,
        checks=read_checks(verifier) if not verifier.is_symlink() else {},
        steps=_steps(folder, warnings),
        verifier_output=read_within(folder, verifier / "test-stdout.txt")[-_MAX_OUTPUT_CHARACTERS:],
        private=_private(result),
    )


def _trouble(result: TrialResult) -> TrialError | None:
    """An error need not mean a failure: an agent that ran out of time is still graded."""
    errors = [phase.exception_info for phase in (result, *result.step_results) if phase.exception_info]
    if not errors:
        return TrialError("setup", "Harbor holds the reward void.") if result.reward_valid is False else None
    raised = next((each for each in errors if each.exception_type not in _AGENTS_OWN), errors[0])
    kind, message = raised.exception_type, f"{raised.exception_type}: {raised.exception_message}"
    # An agent's installer fails with the same error as the agent, before the agent has begun.
    has_begun = any(phase.agent_execution.started_at for phase in result.phases)
    if result.reward_valid or (kind in _AGENTS_OWN and (has_begun or result.verifier_result.rewards)):
        return TrialError("agent", message, _AGENTS_OWN.get(kind, "crashed"))
    return TrialError("provider" if _PROVIDERS.search(kind) else "setup", message)


def _alterations(result: TrialResult) -> Iterator[str]:
    for name, value in result.config.items():
        if name.endswith("timeout_multiplier") and value != 1:
            yield f"{name} {value}"
        elif name.startswith("extra_instruction") and value:
            yield f"extra instructions {digest(value)}"
    for table in ("agent", "environment", "verifier"):
        for name, value in result.settings(table).items():
            if value and name.startswith(("override_", "max_timeout")):
                yield f"{table}.{name} {value}"


def _seconds(timing: Timing) -> float | None:
    start, end = moment_of(timing.started_at), moment_of(timing.finished_at)
    return (end - start).total_seconds() if start and end else None


def _tokens(usage: Sequence[HarborUsage]) -> Tokens | None:
    """Harbor's input includes cached tokens, and ours does not."""
    sent = count_of(each.n_input_tokens for each in usage)
    output = count_of(each.n_output_tokens for each in usage)
    cached = count_of(map(_cached, usage))
    if sent is None and output is None:
        return None
    uncached = None if sent is None else count_of([sent - (cached or 0)])
    return Tokens(input=uncached, cache_read=cached, output=output)


def _cached(usage: HarborUsage) -> int | None:
    if usage.n_cache_tokens is not None:
        return usage.n_cache_tokens
    return count_of(each.n_cache_tokens for each in usage.model_usage.values())


def _steps(folder: Path, warnings: list[str]) -> list[Step]:
    steps = []
    for path in sorted([*folder.glob("agent/trajectory*"), *folder.glob("steps/*/agent/trajectory*")]):
        if path.name.endswith(".atif.jsonl"):
            warnings.append(f"{path} is ATIF 2.0, which is still a draft. Its transcript is left out.")
        # The agent can write here, and a link could lead to any file of the user's.
        elif path.name == "trajectory.json" and path.resolve().is_relative_to(folder.resolve()):
            try:
                steps += read_trajectory(path)
            except ThreescoreError as error:
                warnings.append(f"{error.cause} Its transcript is left out.")
    return steps


def _private(result: TrialResult) -> list[str]:
    """The operator's folders, and any keys that the job's settings hold."""
    trials_folder = result.trial_uri.removeprefix("file://").rpartition("/")[0]
    folders = (trials_folder, str(result.config.get("trials_dir", "")), result.task_id.path)
    tables = [
        result.settings(table).get(name)
        for table in ("agent", "environment", "verifier")
        for name in ("env", "kwargs")
    ]
    named = [pair for table in tables if isinstance(table, Mapping) for pair in table.items()]
    secrets = secrets_among((name, value) for name, value in named if isinstance(value, str))
    return [*(folder for folder in folders if "/" in folder.strip("/")), *secrets]
