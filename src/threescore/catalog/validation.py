"""The rules that a single record must keep, beyond its types. Commands apply them before they write."""

from collections.abc import Collection, Iterator, Mapping
from datetime import timedelta
from urllib.parse import urlsplit

from threescore.catalog.dates import moment_of, today
from threescore.catalog.problems import Problem, suggest
from threescore.catalog.records import About, Agent, Assessment, Result, Suite
from threescore.scoring.verdict.rules import AXIS_BY_KEY, UX_CRITERIA
from threescore.scoring.verdict.tags import FAILURE_TAGS

# field, message, fix
_Finding = tuple[str, str, str]


def is_web_address(text: str) -> bool:
    if not text.isprintable() or " " in text or "\\" in text:
        return False
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname)
    except ValueError:
        return False


def about_problems(about: About, suites: Collection[str]) -> list[Problem]:
    found = list(_links({"contactUrl": about.contact_url}))
    if about.main_suite and about.main_suite not in suites:
        fix = suggest(about.main_suite, suites, "published suites")
        found.append(("mainSuite", f"There is no published suite {about.main_suite}.", fix))
    return [Problem("catalog.json", *finding) for finding in found]


def agent_problems(file: str, agent: Agent, suites: Collection[str]) -> list[Problem]:
    found = list(_links({"url": agent.url, "affiliateUrl": agent.affiliate_url}))
    if not agent.name.strip():
        found.append(("name", "This is empty.", "Give the name that readers know."))
    scopes = set()
    for index, assessment in enumerate(agent.assessments):
        wrong = list(assessment_faults(assessment))
        if assessment.suite and assessment.suite not in suites:
            wrong.append(
                ("suite", "No such suite is published.", suggest(assessment.suite, suites, "suites"))
            )
        if (scope := (assessment.axis, assessment.suite, assessment.version)) in scopes:
            wrong.append(("axis", f"{assessment.axis} is assessed twice.", "Keep one."))
        scopes.add(scope)
        found += [(f"assessments[{index}].{field}", message, fix) for field, message, fix in wrong]
    return [Problem(file, *finding) for finding in found]


def assessment_faults(assessment: Assessment) -> Iterator[_Finding]:
    axis, points = AXIS_BY_KEY[assessment.axis], assessment.points
    if not 0 <= points <= axis.cap:
        yield "points", f"{points:g} is outside {axis.label}'s cap of {axis.cap}.", f"Give 0 to {axis.cap}."
    elif axis.key == "ux" and points != int(points):
        yield "points", "UX is a whole point for each criterion met.", "Give a whole number."
    elif assessment.criteria and (axis.key != "ux" or points != len(assessment.criteria)):
        yield "criteria", "These do not add up to the points.", "List one for each point, for ux alone."
    if not assessment.reason.strip():
        yield "reason", "An assessed number needs a written reason.", "Say what it rests on."
    for name, note in assessment.criteria.items():
        if name not in UX_CRITERIA:
            yield "criteria", f"{name} is not a criterion.", suggest(name, UX_CRITERIA, "criteria")
        elif not note.strip():
            yield f"criteria.{name}", "A point needs a note as evidence.", "Say what you saw."


def result_problems(file: str, task_id: str, result: Result, revisions: Mapping[str, Suite]) -> list[Problem]:
    suite = revisions.get(result.revision)
    found = [*_place_in_suite(task_id, result, suite), *_date(result, suite), *_consistency(result)]
    if not result.notes.strip():
        found.append(("notes", "The evidence notes are missing.", "Say what happened in this attempt."))
    return [Problem(file, *finding) for finding in found]


def _links(addresses: Mapping[str, str]) -> Iterator[_Finding]:
    for field, address in addresses.items():
        if address and not is_web_address(address):
            yield field, "This link is not an http(s) address.", "Start it with https://, or leave it empty."


def _place_in_suite(task_id: str, result: Result, suite: Suite | None) -> Iterator[_Finding]:
    if suite is None:
        fix = "Name one in the suite's revisions.json."
        yield "revision", f"Revision {result.revision} was never published.", fix
        return
    if task_id not in suite.tasks_by_id:
        yield "", f"This revision has no task {task_id}.", suggest(task_id, suite.tasks_by_id, "tasks")
    for tag in result.failure_tags:
        if tag not in FAILURE_TAGS and tag not in suite.failure_tags:
            fix = suggest(tag, {*FAILURE_TAGS, *suite.failure_tags}, "tags")
            yield "failureTags", f"{tag} is an unknown failure tag.", fix


def _date(result: Result, suite: Suite | None) -> Iterator[_Finding]:
    if not result.tested_at:
        return
    moment = moment_of(result.tested_at)
    if moment is None:
        yield (
            "testedAt",
            f"{result.tested_at} is not a date.",
            "Write it as 2026-03-01 or 2026-03-01T09:00:00Z.",
        )
    # A day's grace, for those east of Greenwich.
    elif moment.date() > today() + timedelta(days=1):
        yield "testedAt", f"{moment.date()} is in the future.", "Give the day of the test."
    elif suite and suite.published_on and moment.date() < suite.published_on:
        message = f"This is dated {moment.date()}, before its suite was published on {suite.published_on}."
        yield "testedAt", message, "Correct the date, or test again."


def _consistency(result: Result) -> Iterator[_Finding]:
    checks = result.checks
    if checks and checks.passed > checks.total:
        yield "checks", "More checks passed than there are.", "Correct the counts."
    elif checks and result.passed and (checks.broken or checks.passed < checks.total):
        yield "passed", "This is a pass, yet some of its checks failed.", "Correct one or the other."
