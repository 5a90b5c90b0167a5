"""One agent's attempts at one suite, in a catalogue: what is there already, and adding to it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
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
from threescore.catalog.dates import moment_of, timestamp, today
from threescore.catalog.records import MAX_LINE, ROUND, Details, Fault, Result, Slot, Suite
from threescore.catalog.store import store_fault, store_result, stored_results
from threescore.scoring.verdict.standing import is_overdue


class AttemptStore:
    """Attempts belong together when they share a revision, a version, a model and a kind of sandbox.

    Each has an id made of those and its number, so that running again fills only the gaps.
    A retest is a new round of the same attempts.
    """

    def __init__(self, root: Path, suite: Suite, subject: Subject, sandbox: str, pricing: Pricing) -> None:
        self._root = root
        self._suite = suite
        self._subject = subject
        self._sandbox = sandbox
        self._is_sandboxed = sandbox != "none"
        self._pricing = pricing
        identity = "\0".join([suite.revision, subject.profile.version, subject.model or "", sandbox])
        self._prefix = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:12]
        self._stored: dict[str, Result] = {}
        self._model: str | None = None
        self._round = 1
        self._last_tested: dict[str, date] = {}

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Read what is stored, and keep any second run of the same agent and suite out meanwhile."""
        folder = self._root / "results" / self._subject.id / self._suite.name
        busy = f"Another run of {self._subject.id} on {self._suite.name} is using this catalogue."
        with locked(folder, if_busy=busy):
            self._read()
            yield

    @property
    def is_overdue(self) -> bool:
        """As the catalogue counts it: from the task longest untested."""
        return bool(self._last_tested) and is_overdue(min(self._last_tested.values()), today())

    def start_retest(self) -> None:
        self._round, self._last_tested = self._round + 1, {}

    def find(self, task: TaskFolder, number: int) -> Result | None:
        return self._stored.get(self._id(task, number))

    def add(self, attempt: FinishedAttempt, number: int) -> Result:
        task, dialogue = attempt.task, attempt.conversation
        mask = Masker.of(task, self._subject.secrets)
        cost, cost_note = self._pricing.cost_of(dialogue)
        if self._model is None:
            self._model = mask(dialogue.model or self._subject.model or "")[:MAX_LINE]
        is_over = cost is not None and cost > task.published.cost_budget_usd
        details: Details = {"harness": __version__, "sandbox": self._sandbox, **self._subject.details}
        if dialogue.model and dialogue.model != self._model:
            details["modelReported"] = mask(dialogue.model, MAX_LINE)
        if self._round > 1:
            details[ROUND] = self._round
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
            violations=[
                replace(each, evidence=mask.published(each.evidence, 800)) for each in attempt.violations
            ],
            tokens=dialogue.tokens,
            origin="bench",
            sandboxed=self._is_sandboxed,
            details=details | attempt.details,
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
            message=Masker.of(faulted.task, self._subject.secrets).published(faulted.message + hint, 1000),
            occurred_at=timestamp(),
            revision=self._suite.revision,
            agent_version=self._subject.profile.version,
            model=self._model or self._subject.model or "",
            cost_usd=cost,
        )
        store_fault(self._root, self._slot(faulted.task.id), fault)
        return fault

    def _read(self) -> None:
        earlier = []
        for task in self._suite.tasks:
            for stored in stored_results(self._root, self._slot(task.id)):
                result = stored.result
                if result.id.startswith(self._prefix):
                    self._stored[result.id], self._model = result, result.model
                    earlier.append(stored)
                elif self._is_comparable(result) and result.sandboxed != self._is_sandboxed:
                    how = "in" if result.sandboxed else "without"
                    raise ThreescoreError(
                        f"{stored.file} was run {how} a sandbox, and would share a score with this run.",
                        fix="Run it the same way, or under another --name.",
                    )
                # The same model, which was the agent's default then and is asked for by name now.
                elif self._is_comparable(result) and result.model == self._subject.model:
                    earlier.append(stored)
        self._round = max((stored.result.round for stored in earlier), default=1)
        days = [
            (moment.date(), stored.slot.task)
            for stored in earlier
            if stored.result.round == self._round and (moment := moment_of(stored.result.tested_at))
        ]
        self._last_tested = {task: day for day, task in sorted(days)}

    def _is_comparable(self, result: Result) -> bool:
        own = (self._suite.revision, self._subject.profile.version, "bench")
        return (result.revision, result.agent_version, result.origin) == own

    def _id(self, task: TaskFolder, number: int) -> str:
        retest = f"-{self._round}" if self._round > 1 else ""
        return f"{self._prefix}{retest}/{task.id}/{number}"

    def _slot(self, task: str) -> Slot:
        return Slot(self._subject.id, self._suite.name, task)
