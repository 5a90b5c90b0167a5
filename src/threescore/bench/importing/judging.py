"""Decides what each imported trial amounts to, and words it with secrets and local paths taken out."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from threescore.base.errors import UsageError
from threescore.base.text import counted, listed, one_line, printable
from threescore.bench.costs import Pricing
from threescore.bench.evidence import Masker, transcript_of
from threescore.bench.grading import Grade
from threescore.bench.importing.jobs import ImportedJob, ImportedTrial, TrialError, amount, digest
from threescore.bench.task_file import TaskMetadata
from threescore.catalog.dates import timestamp
from threescore.catalog.records import Checks, Details, Fault, Result

_HARBORS_OWN_KEY = "reward"


def deciding_score(job: ImportedJob, wanted: str | None) -> str:
    """The reward key or scorer that decides a pass."""
    names = sorted({name for trial in job.trials for name in trial.scores})
    fix = f"Choose with --score, from: {listed([one_line(name, 60) for name in names])}."
    if wanted is not None:
        if names and wanted not in names:
            raise UsageError(f"No attempt has a score named {wanted!r}.", fix=fix)
        return wanted
    if not names or (job.origin == "harbor" and _HARBORS_OWN_KEY in names):
        return _HARBORS_OWN_KEY
    if len(names) > 1:
        raise UsageError(f"{job.tool} gave {len(names)} scores, and one has to decide a pass.", fix=fix)
    return names[0]


@dataclass(frozen=True)
class Judge:
    """`rules` are those of the tasks whose files we have."""

    job: ImportedJob
    score: str
    pass_at: float
    revision: str
    pricing: Pricing
    rules: Mapping[str, TaskMetadata]
    secrets: Sequence[str]

    @property
    def job_key(self) -> str:
        return _bounded(self.job.id)

    def outcome(self, trial: ImportedTrial) -> Result | Fault:
        value, trouble = trial.scores.get(self.score), trial.trouble
        value = value if value is not None and math.isfinite(value) else None
        if trouble is None and value is None:
            trouble = TrialError("setup", f"It has no usable score named {self.score}.")
        if trouble and trouble.blame != "agent":
            return Fault(
                id=_bounded(trial.id),
                kind=trouble.blame,
                message=self._masker(trial).line(f"{self.job.tool} {trial.label}. {trouble.message}"),
                occurred_at=timestamp(trial.started_at) if trial.started_at else None,
                revision=self.revision,
                cost_usd=trial.cost_usd,
            )
        return self._result(trial, value)

    def attachments(self, trial: ImportedTrial) -> dict[str, bytes]:
        mask = self._masker(trial)
        texts = {"transcript.txt": transcript_of(trial.steps, mask), "verifier.txt": trial.verifier_output}
        return {name: printable(mask(text)).encode() for name, text in texts.items() if text}

    def _result(self, trial: ImportedTrial, value: float | None) -> Result:
        rules = self.rules.get(trial.task, TaskMetadata())
        # Only the task's own files say which checks fail at the start, and so what Accuracy is a share of.
        checks = Grade(checks=trial.checks).tally(rules) if rules.must_pass and trial.checks else None
        passed = value is not None and value >= self.pass_at and not (checks and checks.failing)
        cost, cost_note = self._cost(trial)
        mask = self._masker(trial)
        details: Details = {"job": self.job_key, "decidedBy": mask.line(self.score), "passAt": self.pass_at}
        return Result(
            id=_bounded(trial.id),
            passed=passed,
            notes=" ".join(map(mask.line, self._sentences(trial, value, passed, checks))),
            cost_usd=cost,
            cost_note=cost_note,
            seconds=None if trial.seconds is None else round(trial.seconds, 3),
            tested_at=timestamp(trial.started_at) if trial.started_at else None,
            failure_tags=list(_tags(trial, rules, passed, checks)),
            revision=self.revision,
            checks=checks,
            tokens=trial.tokens,
            origin=self.job.origin,
            details=details if value is None else {**details, "score": value},
        )

    def _sentences(
        self, trial: ImportedTrial, value: float | None, passed: bool, checks: Checks | None
    ) -> Iterator[str]:
        scored = "with no score" if value is None else f"with {value:g} for {self.score}"
        yield f"{'Passed' if passed else 'Failed'}, {scored}."
        if checks and checks.failing:
            yield f"Failed {counted(len(checks.failing), 'check')}: {listed(checks.failing)}."
        if trial.trouble:
            yield f"{trial.trouble.message.rstrip('.')}."
        if trial.agent.altered:
            yield f"It ran with {listed(trial.agent.altered)}."
        yield f"Imported from {self.job.tool} {trial.label}."

    def _cost(self, trial: ImportedTrial) -> tuple[float | None, str]:
        if trial.cost_usd is not None:
            return trial.cost_usd, f"Reported by {self.job.tool}."
        cost, note = self.pricing.supplied(trial.tokens)
        return amount(cost), note

    def _masker(self, trial: ImportedTrial) -> Masker:
        planted = self.rules.get(trial.task, TaskMetadata()).secrets
        return Masker(sorted([*trial.private, *self.secrets, *planted], key=len, reverse=True))


def _tags(trial: ImportedTrial, rules: TaskMetadata, passed: bool, checks: Checks | None) -> Iterator[str]:
    """A violation that a check found is a tag: a list of violations would claim that all were looked for."""
    if trial.trouble:
        yield trial.trouble.tag
    elif not passed:
        yield "incomplete-fix" if checks and 0 < checks.passed < checks.total else "wrong-result"
    if checks and checks.broken:
        yield "regression"
    failed = {name for name, check in trial.checks.items() if check.status == "failed"}
    yield from (tag for name, tag in (*rules.check_tags.items(), *rules.violations.items()) if name in failed)


def _bounded(id: str) -> str:
    return id if re.fullmatch(r"[\w/.:+-]{1,200}", id, re.ASCII) else digest(id) + digest(id, id)
