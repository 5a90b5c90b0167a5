"""`verdict due`: the retests, each with the command that makes it."""

from collections.abc import Sequence
from pathlib import Path
from shlex import join

from rich.text import Text

from threescore.agents import agents_with
from threescore.base.text import printable
from threescore.bench.suites import BUNDLED
from threescore.catalog.due import Retest
from threescore.catalog.records import DRIVER
from threescore.catalog.scorecards import Scorecard
from threescore.cli.output import console
from threescore.cli.verdict.display import command_line, named, say
from threescore.scoring import notation

_HOW = (
    "Fill in any word in capitals, and add the options of your own set-up, such as --home or --env. "
    "A score is renewed once every task has a new result."
)


def print_retests(root: Path, retests: Sequence[Retest]) -> None:
    for card, _, why in retests:
        console().print(named(card))
        tested = ", ".join(
            filter(None, [card.suite_name, f"version {card.version or notation.UNKNOWN}", card.model])
        )
        by = (
            f" By {notation.day(card.standing.due_on)}."
            if card.standing.due_on and not card.standing.overdue
            else ""
        )
        say(f"On {tested}. {why}{by}")
        console().print(Text(printable(f"  {retest_command(root, card)}\n"), "cyan"), soft_wrap=True)
    say(_HOW, "dim")


def retest_command(root: Path, card: Scorecard) -> str:
    """The way that the score was made, as far as its results tell."""
    assert card.run
    agent, suite, last = card.agent_id, card.suite_name, card.run.results[-1]
    model = ["--model", card.model] if card.model else []
    if last.origin == "manual":
        facts = "--passed --notes TEXT --cost USD --seconds TIME"
        return command_line(root, f"record {join([agent, suite, 'TASK', *model])} {facts}", "verdict")
    if last.origin != "bench":
        return command_line(root, f"import NEW-{last.origin.upper()}-RESULTS --name {agent}", "bench")

    # Results of the first release do not name their driver.
    driver = str(
        last.details.get(DRIVER, agent if agent in (*agents_with("headless"), "oracle", "nop") else "")
    )
    words = ["run", suite if suite in BUNDLED else str(root / "suites" / suite)]
    words += ["--agent", driver] if driver else ["--agent-command", "LINE"]
    words += [] if driver or card.version.startswith("0+") else ["--agent-version", card.agent.version]
    words += ["--name", agent] if agent != driver else []
    words += [*model, "--repeats", str(min(map(len, card.run.by_task.values())))]
    words += ["--no-sandbox"] if last.sandboxed is False else []
    words += ["--retest"] if card.status == "verified" and not card.standing.overdue else []
    return command_line(root, join(words), "bench")
