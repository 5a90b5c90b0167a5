"""`verdict check`: every file's own problems, and every claim that the evidence does not bear out."""

from collections.abc import Iterator

from threescore.base.text import counted
from threescore.catalog.loading import Catalog
from threescore.catalog.problems import Problem
from threescore.catalog.runs import EVIDENCE_WORDS, SuiteRun
from threescore.catalog.scorecards import Scorecard
from threescore.scoring.verdict.rules import STATUS_LABELS


def check_catalog(catalog: Catalog, cards: dict[str, list[Scorecard]]) -> list[Problem]:
    """Every problem at once, errors first."""
    problems = list(catalog.problems)
    reported = {(problem.file, problem.field) for problem in problems}
    for agent_id, own in cards.items():
        found = list(_claim(own))
        claims_verified = catalog.agents[agent_id].score_status != "provisional"
        for card in own:
            if card.run:
                found += _evidence(agent_id, card.run, is_claimed=claims_verified and card is own[0])
                found += _bookkeeping(agent_id, card.run)
        problems += [problem for problem in found if (problem.file, problem.field) not in reported]
    return sorted(problems, key=lambda problem: (problem.severity, problem.file))


def errors_in(problems: list[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "error"]


def _claim(cards: list[Scorecard]) -> Iterator[Problem]:
    lead = cards[0]
    file, claimed = f"agents/{lead.agent_id}.json", lead.agent.score_status
    if claimed == lead.status:
        return
    why = " ".join(lead.standing.reasons)
    if all(card.status == "provisional" for card in cards):
        message = f'This says "{claimed}" without a complete suite of evidence. {why}'
        yield Problem(file, "scoreStatus", message, 'Complete the evidence, or set it to "provisional".')
    else:
        message = f'This says "{claimed}", but the standing shown is {STATUS_LABELS[lead.status]}. {why}'
        fix = f"Run: threescore verdict update {lead.agent_id}"
        yield Problem(file, "scoreStatus", message.rstrip(), fix, "warning")


def _evidence(agent_id: str, run: SuiteRun, *, is_claimed: bool) -> Iterator[Problem]:
    """Unknown is allowed, but not behind a claim to be verified."""
    for field, lacking in run.lacking.items():
        if field == "notes":
            continue
        what, fix = EVIDENCE_WORDS[field], "Fill it in."
        if field == "costUsd":
            fix = f"Run: threescore verdict cost {agent_id} --suite {run.suite.name} --each USD"
        if is_claimed:
            message = f"The {what} is missing, and a verified score needs it."
            yield from (Problem(stored.file, field, message, fix) for stored in lacking)
        else:
            others = f", here and in {counted(len(lacking) - 1, 'other result')}" if len(lacking) > 1 else ""
            message = f"The {what} is missing{others}, so the score stays provisional."
            yield Problem(lacking[0].file, field, message, fix, "warning")


def _bookkeeping(agent_id: str, run: SuiteRun) -> Iterator[Problem]:
    folder = f"results/{agent_id}/{run.suite.name}"
    for caveat in run.caveats:
        yield Problem(folder, "", caveat, "The profile says so.", "warning")
    if run.repeats:
        copies = counted(len(run.repeats), "copy", "copies")
        message = f"This has the id, date and outcome of another attempt, so {copies} went uncounted."
        yield Problem(run.repeats[0].file, "id", message, "Remove the copy.", "warning")
