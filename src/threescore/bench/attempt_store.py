"""One agent's attempts at one suite, in a catalogue: what is there already, and adding to it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from threescore import __version__
from threescore.base.errors import ThreescoreError
from threescore.base.text import listed
from threescore.bench.attempt import FaultedAttempt, FinishedAttempt
from threescore.bench.costs import Pricing
from threescore.bench.evidence import Masker, attachments_of, checks_of, notes_of
from threescore.bench.locks import locked
from threescore.bench.subjects.subject import Subject
from threescore.bench.tasks import TaskFolder
from threescore.catalog.dates import timestamp
from threescore.catalog.records import MAX_LINE, Fault, Result, Slot, Suite
from threescore.catalog.store import store_fault, store_result, stored_results


class AttemptStore:
    """Attempts belong together when they share a revision, a version, a model and a kind of sandbox.

    Each has an id made of those and its number, so that running again fills only the gaps.
    """

    def __init__(self, root: Path, suite: Suite, subject: Subject, sandbox: str, pricing: Pricing) -> None:
        self._root = root
        self._suite = suite
        self._subject = subject
        self._sandbox = sandbox
        self._is_sandboxed = sandbox != "none"
        self._pricing = pricing
        setup = "\0".join([suite.revision, subject.profile.version, subject.model or "", sandbox])
        self._setup = hashlib.sha256(setup.encode(errors="replace")).hexdigest()[:12]
        self._stored: dict[str, Result] = {}
        self._model: str | None = None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Read what is stored, and keep any second run of the same agent and suite out meanwhile."""
        folder = self._root / "results" / self._subject.id / self._suite.name
        busy = f"Another run of {self._subject.id} on {self._suite.name} is using this catalogue."
        with locked(folder, if_busy=busy):
            self._read()
            yield

    def find(self, task: TaskFolder, number: int) -> Result | None:
        return self._stored.get(self._id(task, number))

    def add(self, attempt: FinishedAttempt, number: int) -> Result:
        task, dialogue = attempt.task, attempt.conversation
        mask = Masker.of(task, self._subject.secrets)
        cost, cost_note = self._pricing.cost_of(dialogue)
        if self._model is None:
            self._model = mask(dialogue.model or self._subject.model or "")[:MAX_LINE]
        is_over = cost is not None and cost > task.published.cost_budget_usd
        other_model = (
            {"modelReported": mask(dialogue.model, MAX_LINE)}
            if dialogue.model and dialogue.model != self._model
            else {}
        )
        result = Result(
            id=self._id(task, number),
            passed=attempt.passed,
            notes=notes_of(attempt, mask),
            cost_usd=None if cost is None else round(cost, 8),
            cost_note=cost_note,
            seconds=round(dialogue.seconds, 3),
            tested_at=timestamp(attempt.started_at),
            failure_tags=[*attempt.tags, *(["over-budget"] if is_over else [])],
            revision=self._suite.revision,
            agent_version=self._subject.profile.version,
            model=self._model,
            checks=checks_of(attempt),
            interventions=dialogue.interventions,
            violations=[replace(each, evidence=mask(each.evidence, 800)) for each in attempt.violations],
            tokens=dialogue.tokens,
            origin="bench",
            sandboxed=self._is_sandboxed,
            details={"harness": __version__, "sandbox": self._sandbox, **other_model, **attempt.details},
        )
        store_result(self._root, self._slot(task.id), result, attachments_of(attempt, mask))
        self._stored[result.id] = result
        return result

    def add_fault(self, faulted: FaultedAttempt) -> Fault:
        cost = self._pricing.cost_of(faulted.conversation)[0] if faulted.conversation else None
        refused = faulted.conversation.refused_hosts if faulted.conversation else []
        hint = f" The sandbox refused {listed(refused)}: see --allow-host." if refused else ""
        fault = Fault(
            kind=faulted.kind,
            message=Masker.of(faulted.task, self._subject.secrets)(faulted.message + hint, 1000),
            occurred_at=timestamp(),
            revision=self._suite.revision,
            agent_version=self._subject.profile.version,
            model=self._model or self._subject.model or "",
            cost_usd=cost,
        )
        store_fault(self._root, self._slot(faulted.task.id), fault)
        return fault

    def _read(self) -> None:
        for task in self._suite.tasks:
            for stored in stored_results(self._root, self._slot(task.id)):
                result = stored.result
                if result.id.startswith(self._setup):
                    self._stored[result.id], self._model = result, result.model
                elif self._would_mix_with(result):
                    how = "in" if result.sandboxed else "without"
                    raise ThreescoreError(
                        f"{stored.file} was run {how} a sandbox, and would share a score with this run.",
                        fix="Run it the same way, or under another --name.",
                    )

    def _would_mix_with(self, result: Result) -> bool:
        own = (self._suite.revision, self._subject.profile.version, "bench")
        is_same = (result.revision, result.agent_version, result.origin) == own
        return is_same and result.sandboxed != self._is_sandboxed

    def _id(self, task: TaskFolder, number: int) -> str:
        return f"{self._setup}/{task.id}/{number}"

    def _slot(self, task: str) -> Slot:
        return Slot(self._subject.id, self._suite.name, task)
