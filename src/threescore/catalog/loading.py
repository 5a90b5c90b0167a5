"""Reads a whole catalogue. A wrong file becomes a problem, and never stops the rest from being read."""

import os
from collections.abc import Collection, Iterator
from itertools import filterfalse
from pathlib import Path

import msgspec

from threescore.base.errors import ThreescoreError
from threescore.base.text import well_formed
from threescore.catalog.files import NAME_RULE, is_name, read_record
from threescore.catalog.problems import Problem, Severity, refusal, suggest
from threescore.catalog.publishing import REVISIONS_FILE
from threescore.catalog.records import About, Agent, Fault, Publications, Result, Slot, StoredResult, Suite
from threescore.catalog.store import ABOUT_FILE, has_about, no_such_agent, require_catalog
from threescore.catalog.suites import JUNK_NAMES, examine_suite
from threescore.catalog.validation import about_problems, agent_problems, result_problems


class SuiteHistory(msgspec.Struct, frozen=True):
    """Published revisions, oldest first. There is no `current` one while the files match none of them."""

    revisions: dict[str, Suite]
    current: Suite | None

    @property
    def latest(self) -> Suite:
        return self.current or next(reversed(self.revisions.values()))


class Catalog(msgspec.Struct):
    """`results` and `faults` are by agent, and `problems` has what shows in each file taken alone."""

    root: Path
    about: About = About()
    agents: dict[str, Agent] = {}
    suites: dict[str, SuiteHistory] = {}
    results: dict[str, list[StoredResult]] = {}
    faults: dict[str, list[tuple[Slot, Fault]]] = {}
    problems: list[Problem] = []

    @property
    def main_suite(self) -> str:
        if self.about.main_suite in self.suites:
            return self.about.main_suite
        return min(self.suites, key=lambda name: self.suites[name].latest.is_safety, default="")

    def report(self, file: str, field: str, message: str, fix: str, severity: Severity = "error") -> None:
        self.problems.append(Problem(well_formed(file), field, message, fix, severity))

    def agent(self, agent_id: str) -> Agent:
        if agent_id in self.agents:
            return self.agents[agent_id]
        if unreadable := [each for each in self.problems if each.file == f"agents/{agent_id}.json"]:
            raise refusal(unreadable, "Correct that file first.")
        raise no_such_agent(self.root, agent_id)

    def suite(self, name: str) -> SuiteHistory:
        if name not in self.suites:
            fix = suggest(name, self.suites, "published suites")
            raise ThreescoreError(f"The catalogue has no published suite {name!r}.", fix=fix)
        return self.suites[name]


def load_catalog(root: Path, only: Collection[str] | None = None) -> Catalog:
    """With `only`, other agents and their results are left unread."""
    require_catalog(root)
    catalog = Catalog(root)
    if has_about(root):
        catalog.about = read_record(root, ABOUT_FILE, About, catalog.problems) or About()
    else:
        message = "This file is missing, so the site has no title or publisher of its own."
        catalog.report(ABOUT_FILE, "", message, "Run: threescore verdict init", "warning")
    for name in _folders(catalog, "suites"):
        _load_suite(catalog, name)
    catalog.problems += about_problems(catalog.about, catalog.suites)
    agent_ids = _json_stems(catalog, "agents")
    for agent_id in agent_ids:
        if only is None or agent_id in only:
            _load_agent(catalog, agent_id)
    for orphan in _folders(catalog, "results"):
        if only is None and orphan not in agent_ids:
            fix = f"Restore agents/{orphan}.json: results are published however they came out."
            catalog.report(f"results/{orphan}", "", "These results have no agent.", fix)
    return catalog


def _load_suite(catalog: Catalog, name: str) -> None:
    folder, file = f"suites/{name}", f"suites/{name}/{REVISIONS_FILE}"
    on_disk = examine_suite(catalog.root / folder, name, folder, catalog.problems)
    publish = f"Run: threescore verdict publish {name}"
    if not os.path.lexists(catalog.root / file):
        catalog.report(folder, "", "This suite is not published.", publish, "warning")
        return
    log = read_record(catalog.root, file, Publications, catalog.problems)
    if log is None:
        return
    if not log.revisions or any(each.published_on is None for each in log.revisions):
        catalog.report(file, "revisions", "A dated revision is missing.", "Restore the file.")
        return
    revisions = {each.revision: msgspec.structs.replace(each, name=name) for each in log.revisions}
    current = None
    if on_disk and on_disk.revision in revisions:
        # The files decide, so that editing a budget or dropping a task in the log gains nothing.
        current = msgspec.structs.replace(on_disk, published_on=revisions[on_disk.revision].published_on)
        revisions[current.revision] = current
    elif on_disk:
        message = "This suite has changed since it was published, so its scores need a retest."
        catalog.report(folder, "", message, f"{publish} (or undo the edit).", "warning")
    catalog.suites[name] = SuiteHistory(revisions, current)


def _load_agent(catalog: Catalog, agent_id: str) -> None:
    file = f"agents/{agent_id}.json"
    agent = read_record(catalog.root, file, Agent, catalog.problems)
    if agent is not None:
        catalog.agents[agent_id] = agent
        catalog.problems += agent_problems(file, agent, catalog.suites)
    catalog.results[agent_id] = list(_load_results(catalog, agent_id))
    catalog.faults[agent_id] = [
        (slot, fault)
        for slot, _, file in _attempt_files(catalog, "faults", agent_id)
        if (fault := read_record(catalog.root, file, Fault, catalog.problems))
    ]


def _load_results(catalog: Catalog, agent_id: str) -> Iterator[StoredResult]:
    for slot, attempt, file in _attempt_files(catalog, "results", agent_id):
        before = len(catalog.problems)
        if result := read_record(catalog.root, file, Result, catalog.problems):
            # A field of the wrong type was dropped, and is not to be called missing as well.
            dropped = {problem.field for problem in catalog.problems[before:]}
            found = result_problems(file, slot.task, result, catalog.suites[slot.suite].revisions)
            catalog.problems += [problem for problem in found if problem.field not in dropped]
            yield StoredResult(slot, attempt, result)


def _attempt_files(catalog: Catalog, kind: str, agent_id: str) -> Iterator[tuple[Slot, str, str]]:
    for suite in _folders(catalog, f"{kind}/{agent_id}"):
        folder = f"{kind}/{agent_id}/{suite}"
        if suite not in catalog.suites:
            fix = f"Restore suites/{suite}: a suite is published before any agent is scored on it."
            catalog.report(folder, "", f"There is no published suite {suite}.", fix)
            continue
        for task in _folders(catalog, folder):
            slot = Slot(agent_id, suite, task)
            for attempt in _json_stems(catalog, f"{folder}/{task}"):
                yield slot, attempt, f"{folder}/{task}/{attempt}.json"


def _folders(catalog: Catalog, folder: str) -> list[str]:
    names = []
    for entry in _entries(catalog, folder):
        if entry.is_dir(follow_symlinks=False) or os.path.isdir(entry):
            names.append(entry.name)
        elif entry.name.endswith(".json"):
            fix = "Move it to results/NAME/SUITE/TASK/, or out of the catalogue."
            catalog.report(f"{folder}/{entry.name}", "", "Nothing reads this file.", fix)
    return _well_named(catalog, folder, names)


def _json_stems(catalog: Catalog, folder: str) -> list[str]:
    stems = []
    for entry in _entries(catalog, folder):
        if entry.name.endswith(".json"):
            stems.append(entry.name.removesuffix(".json"))
        elif ".json" in entry.name.lower():
            message, fix = "This file is not read.", "End its name in .json, or remove it."
            catalog.report(f"{folder}/{entry.name}", "", message, fix, "warning")
    return _well_named(catalog, folder, stems, ".json")


def _well_named(catalog: Catalog, folder: str, names: list[str], suffix: str = "") -> list[str]:
    for name in filterfalse(is_name, names):
        catalog.report(f"{folder}/{name}{suffix}", "", "This name is not allowed.", NAME_RULE)
    return list(filter(is_name, names))


def _entries(catalog: Catalog, folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(f"{catalog.root}/{folder}") as entries:
            wanted = [
                entry for entry in entries if not entry.name.startswith(".") and entry.name not in JUNK_NAMES
            ]
    except FileNotFoundError:
        # Git keeps no empty folders.
        return []
    except OSError as error:
        catalog.report(folder, "", f"{error.strerror}.", "Make it a readable folder.")
        return []
    return sorted(wanted, key=lambda entry: entry.name)
