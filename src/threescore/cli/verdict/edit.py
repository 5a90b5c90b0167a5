"""The commands that start a catalogue and change its agents: init, add, update, assess and cost."""

from pathlib import Path
from typing import Any

import click

from threescore.base.text import counted
from threescore.catalog import editing
from threescore.catalog.dates import today
from threescore.catalog.records import About, Assessment
from threescore.catalog.store import create_catalog
from threescore.cli.output import warn
from threescore.cli.verdict import display
from threescore.cli.verdict.options import Amount, catalog_option, together
from threescore.scoring.verdict.rules import AXIS_BY_KEY, UX_CRITERIA, AxisKey

_agent_options = together(
    click.option("--name", help="The name that readers see."),
    click.option("--version", help="The version that ships today."),
    click.option("--vendor", help="Who makes it."),
    click.option("--category", help="What kind of agent it is."),
    click.option("--description", help="A sentence or two for its profile."),
    click.option("--url", metavar="URL", help="Its home page."),
    click.option("--sponsored-by", metavar="WHO", help='Who paid for the test. Shows "Sponsored test".'),
    click.option("--promoted/--not-promoted", default=None, help='A paid listing. Shows "Sponsored".'),
    click.option("--affiliate-url", metavar="URL", help="A link that earns commission. It is disclosed."),
    click.option("--reference/--not-reference", default=None, help="A stand-in, not a product."),
)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


@click.command()
@click.argument("folder", required=False, metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path))
@click.option("--example", is_flag=True, help="Fill it with fictional agents and results.")
@click.option("--title", help="The site's name.")
@click.option("--publisher", help="Who runs the tests.")
@catalog_option
def init(folder: Path | None, example: bool, root: Path, **about: str | None) -> None:
    """Start a catalogue. DIR is short for --catalog DIR.

    \b
    Examples:
      threescore verdict init --title "Our agent trials"
      threescore verdict init demo --example
    """
    root = folder or root
    if example and _given(about):
        raise click.UsageError("The example has its own title and publisher.")
    if example:
        from threescore.catalog.example import write_example

        write_example(root)
        display.say(f"Made a catalogue of fictional agents in {root}. Next:")
        display.say_command(root, "rank")
        display.say_command(root, "site --out site")
    elif create_catalog(root, About(**_given(about))):
        display.say(f"Made a catalogue in {root}. Next, publish a suite and add an agent:")
        display.say_command(root, "publish FOLDER")
        display.say_command(root, "add AGENT --version VERSION")
    else:
        display.say(f"{root} is a catalogue already, and was left as it is. Its title is in catalog.json.")


@click.command()
@click.argument("agent")
@_agent_options
@catalog_option
def add(agent: str, root: Path, **fields: object) -> None:
    """Add an agent. It starts as Provisional.

    \b
    Examples:
      threescore verdict add helper --version 1.4.0
      threescore verdict add bot --name "Bot Pro"
    """
    editing.add_agent(root, agent, _given(fields))
    display.print_standing(root, editing.refresh_status(root, agent)[0])


@click.command()
@click.argument("agent")
@_agent_options
@click.option("--major", is_flag=True, help="Count the version as major, whatever its number.")
@catalog_option
def update(agent: str, major: bool, root: Path, **fields: object) -> None:
    """Change an agent, and refresh its scoreStatus.

    \b
    Examples:
      threescore verdict update bot --version 2.0.0
      threescore verdict update bot --version 0.9 --major
    """
    editing.update_agent(root, agent, _given(fields), is_major=major)
    display.print_standing(root, editing.refresh_status(root, agent)[0])


@click.command()
@click.argument("agent")
@click.argument("axis", type=click.Choice(list(AXIS_BY_KEY), case_sensitive=False), metavar="AXIS")
@click.option("--points", type=Amount(), help="From 0 to the axis's cap.")
@click.option("--reason", default="", help="What the number rests on. It is published.")
@click.option(
    "--met", multiple=True, metavar="CRITERION=NOTE", help=f"A point of ux: {', '.join(UX_CRITERIA)}."
)
@click.option("--suite", default="", metavar="NAME", help="Apply it to this suite alone.")
@click.option("--version", default="", help="Apply it to this version alone.")
@catalog_option
def assess(
    agent: str,
    axis: AxisKey,
    points: float | None,
    reason: str,
    met: tuple[str, ...],
    suite: str,
    version: str,
    root: Path,
) -> None:
    """Judge an axis that the results cannot give.

    AXIS is taskCompletion, accuracy, autonomy, reliability, speed, costEfficiency, safety or ux. The number
    is marked as assessed wherever it shows, and never overrides a measured one.

    \b
    Examples:
      threescore verdict assess bot reliability \\
        --points 9 --reason "Steady in a month of use."
      threescore verdict assess bot ux \\
        --met install="One npm command." \\
        --met usage="Prints tokens and cost."
    """
    criteria = {name: note for name, _, note in (each.partition("=") for each in met)}
    if points is None and not criteria:
        raise click.UsageError("Give --points and --reason, or for ux one --met for each point.")
    assessment = Assessment(
        axis=axis,
        points=len(criteria) if points is None else points,
        reason=reason or (f"Meets {len(criteria)} of the {len(UX_CRITERIA)} criteria." if criteria else ""),
        criteria=criteria,
        suite=suite,
        version=version,
        assessed_on=today(),
    )
    editing.assess(root, agent, assessment)
    cards = editing.refresh_status(root, agent)
    card = next((each for each in cards if suite in ("", each.suite_name)), cards[0])
    if card.verdict.axes[axis].source == "measured":
        warn(f"Stored, but not used below: the results measure {AXIS_BY_KEY[axis].label}.")
    display.print_scorecard(root, card)


@click.command()
@click.argument("agent")
@click.option("--each", type=Amount(), metavar="USD", help="What one attempt cost.")
@click.option("--total", type=Amount(), metavar="USD", help="What they cost in all; spread evenly.")
@click.option("--note", default="", help="Where the figure comes from. It is published.")
@click.option("--suite", default="", metavar="NAME", help="Needed if costs are unknown on several suites.")
@catalog_option
def cost(agent: str, each: float | None, total: float | None, note: str, suite: str, root: Path) -> None:
    """Supply a cost that a run could not measure.

    It fills the unknown costs of the agent's latest such run, and never changes a known one.

    \b
    Examples:
      threescore verdict cost bot --each 0
      threescore verdict cost bot --total 4.20 --note "The bill."
    """
    if (each is None) == (total is None):
        raise click.UsageError("Give either --each or --total.")
    suite, filled = editing.supply_cost(
        root, agent, suite, each or total or 0, is_total=each is None, note=note
    )
    display.say(f"Supplied the cost of {counted(filled, 'attempt')}.\n")
    display.print_outcome(root, agent, suite)
