"""Reads an Inspect log, which is one task with one model, as JSON or as an .eval archive."""

import re
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from threescore.base.errors import ThreescoreError
from threescore.bench.importing.documents import Archive, read_document
from threescore.bench.importing.jobs import (
    ImportedAgent,
    ImportedJob,
    ImportedTrial,
    TrialError,
    amount,
    as_name,
    count_of,
    digest,
    past_moment,
    sum_of,
)
from threescore.bench.importing.trajectories import ChatMessage, steps_of
from threescore.scoring.usage import Tokens

LOG_VERSION = 2
MAX_SAMPLES = 100_000
_HEADERS = ("header.json", "_journal/start.json")
_WORDS = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0, "yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
# Inspect does not say whose fault an error is. Any but these counts against the agent.
_PROVIDERS = re.compile(
    r"\b(?:RateLimit|Authentication|PermissionDenied|APIConnection|APITimeout|InternalServer"
    r"|Overloaded|ServiceUnavailable|Retry)Error\b"
)
_SET_UPS = re.compile(r"\b(?:Cancelled|Prerequisite|SandboxInjection)Error\b")


class _Dataset(Struct):
    name: str = ""
    sample_ids: Annotated[list[str | int], Meta(max_length=MAX_SAMPLES)] = []


class _Config(Struct):
    epochs: Annotated[int, Meta(ge=1, le=10**6)] = 1


class _Eval(Struct):
    task: str
    model: str = ""
    task_id: str = ""
    task_version: str | int = 0
    task_args: dict[str, object] = {}
    created: str | None = None
    dataset: _Dataset = field(default_factory=_Dataset)
    config: _Config = field(default_factory=_Config)


class _Solver(Struct):
    solver: str = ""


class _Plan(Struct):
    steps: list[_Solver] = []


class _Results(Struct):
    total_samples: Annotated[int, Meta(ge=0, le=10**12)] = 0


class _Score(Struct):
    value: object = None


class _Usage(Struct):
    input_tokens: int | None = None
    input_tokens_cache_read: int | None = None
    input_tokens_cache_write: int | None = None
    output_tokens: int | None = None
    total_cost: float | None = None


class _Stop(Struct):
    """An error has a `message`, and a limit a `type`."""

    message: str = ""
    type: str = ""


class _Sample(Struct):
    id: str | int
    epoch: int = 1
    uuid: str = ""
    scores: dict[str, _Score] = {}
    model_usage: dict[str, _Usage] = {}
    started_at: str | None = None
    total_time: float | None = None
    working_time: float | None = None
    error: _Stop | None = None
    limit: _Stop | None = None
    messages: list[ChatMessage] = []
    attachments: dict[str, str] = {}


class _Log(Struct):
    eval: _Eval
    version: int = LOG_VERSION
    status: str = "started"
    plan: _Plan = field(default_factory=_Plan)
    results: _Results = field(default_factory=_Results)
    samples: list[_Sample] = []


def read_log(path: Path) -> ImportedJob:
    if path.suffix != ".eval":
        log = read_document(path, _Log)
        return _job(path, log, log.samples)
    with closing(Archive(path)) as archive:
        header = next((name for name in _HEADERS if name in archive.members), None)
        if header is None:
            raise ThreescoreError(f"{path} is not an Inspect log: it has no header.", fix="Check the path.")
        names = [name for name in archive.members if name.startswith("samples/") and name.endswith(".json")]
        return _job(path, archive.read(header, _Log), (archive.read(name, _Sample) for name in names))


def _job(path: Path, log: _Log, samples: Iterable[_Sample]) -> ImportedJob:
    if log.version > LOG_VERSION:
        raise ThreescoreError(f"{path} is in a newer format than we know.", fix="Upgrade threescore.")
    about = log.eval
    job_id = about.task_id or digest(about.task, about.model, about.created)
    solver = log.plan.steps[-1].solver.rpartition("/")[2] if log.plan.steps else ""
    who = ImportedAgent(f"inspect-{solver}".rstrip("-"), model=about.model)
    trials = {(each.id, each.epoch): _trial(each, job_id, about, who) for each in samples}
    if not trials:
        raise ThreescoreError(f"{path} holds no samples.", fix="Run Inspect without --no-log-samples.")
    ids = dict.fromkeys([*about.dataset.sample_ids, *(sample_id for sample_id, _ in trials)])
    planned = max(log.results.total_samples, len(ids) * about.config.epochs)
    # A sample's text and answer stay out of the description, which a catalogue's site publishes.
    source = f"the Inspect task {about.task}, version {about.task_version}"
    variant = digest(about.dataset.name, sorted(about.task_args.items()))
    tasks = {as_name(str(each)): f"Sample {each} of {source}, variant {variant}." for each in ids}
    warnings = [] if log.status == "success" else [f"{path} has the status {log.status[:40]!r}."]
    missing = max(0, planned - len(trials))
    return ImportedJob(
        "inspect", job_id, about.task.rpartition("/")[2], tasks, [*trials.values()], missing, warnings
    )


def _trial(sample: _Sample, job_id: str, about: _Eval, who: ImportedAgent) -> ImportedTrial:
    usage = list(sample.model_usage.values())
    return ImportedTrial(
        id=sample.uuid or f"{job_id}/{sample.id}/{sample.epoch}",
        label=f"sample {sample.id}, epoch {sample.epoch}",
        task=as_name(str(sample.id)),
        agent=who,
        scores=_scores(sample),
        trouble=_trouble(sample),
        started_at=past_moment(sample.started_at or about.created),
        seconds=amount(sample.total_time if sample.working_time is None else sample.working_time),
        cost_usd=sum_of(each.total_cost for each in usage),
        tokens=_tokens(usage) if usage else None,
        steps=steps_of(sample.messages, sample.attachments),
    )


def _scores(sample: _Sample) -> dict[str, float | None]:
    """A scorer that gives several values has each under SCORER.KEY."""
    scores: dict[str, float | None] = {}
    for scorer, score in sample.scores.items():
        if isinstance(score.value, dict):
            scores |= {f"{scorer}.{key}": _number(value) for key, value in score.value.items()}
        else:
            scores[scorer] = _number(score.value)
    return scores


def _number(value: object) -> float | None:
    if isinstance(value, str) and (known := _WORDS.get(value, _WORDS.get(value.lower()))) is not None:
        return known
    try:
        return float(value) if isinstance(value, str | int | float) else None
    except (ValueError, OverflowError):
        return None


def _trouble(sample: _Sample) -> TrialError | None:
    if sample.error:
        message = sample.error.message or "An error with no message."
        if _PROVIDERS.search(message):
            return TrialError("provider", message)
        return TrialError("setup" if _SET_UPS.search(message) else "agent", message)
    if sample.limit:
        tag = "timeout" if sample.limit.type in ("time", "working") else "over-budget"
        return TrialError("agent", f"It reached the {sample.limit.type} limit.", tag)
    return None


def _tokens(usage: Sequence[_Usage]) -> Tokens:
    """Inspect leaves a cache count out for a model that has no cache."""
    reads = [each.input_tokens_cache_read for each in usage]
    writes = [each.input_tokens_cache_write for each in usage]
    return Tokens(
        input=count_of(each.input_tokens for each in usage),
        cache_read=count_of(count for count in reads if count is not None),
        cache_write=count_of(count for count in writes if count is not None),
        output=count_of(each.output_tokens for each in usage),
    )
