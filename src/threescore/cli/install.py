"""`install`, `uninstall`, and the `hook` command that they wire in."""

import os
from collections.abc import Sequence
from dataclasses import replace

import click

from threescore.agents import agents_with, title_of
from threescore.agents.live.copies import delete_stale_copies
from threescore.agents.live.dispatch import PROJECT_FLAG, handle
from threescore.agents.live.setup.agent import agents_present, project_root, setup_of
from threescore.agents.live.setup.changes import SettingsChange, apply_change, backups_folder, plan_change
from threescore.agents.live.setup.diagnosis import problems_of_agent
from threescore.agents.live.setup.launcher import InstallRequest, find_program
from threescore.agents.live.task_state import forget_tasks
from threescore.base.errors import ThreescoreError
from threescore.base.text import printable
from threescore.cli.diffs import colour, diff_lines, print_changed_lines
from threescore.cli.output import warn
from threescore.improve.applied import keep_hooks

_OFFER = "Also allow the agent to run `threescore show`, which prints the raw output behind a summary?"

_agents_argument = click.argument(
    "agents", nargs=-1, metavar="[AGENT]...", type=click.Choice(agents_with("hooks"))
)
_project_option = click.option("--project", is_flag=True, help="In this repository's settings, not your own.")
_yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask.")
_dry_run_option = click.option("--dry-run", is_flag=True, help="Print the exact diff, and change nothing.")


@click.command()
@_agents_argument
@_project_option
@_yes_option
@_dry_run_option
@click.option(
    "--allow-show/--no-allow-show",
    default=None,
    help="Whether to add Claude Code's allow rule for `threescore show`. --yes accepts it.",
)
def install(agents: Sequence[str], project: bool, yes: bool, dry_run: bool, allow_show: bool | None) -> None:
    """Add threescore's hooks to your agents.

    AGENT is claude-code, codex, gemini-cli, opencode, copilot-cli or kilo. The default is all that are
    present. Each file is backed up first, and your own settings in it are kept.

    \b
    Examples:
      threescore install
      threescore install claude-code --yes
      threescore install codex --project --dry-run
    """
    if os.name == "nt":
        raise ThreescoreError("Hooks need Linux or macOS.", fix="On Windows, install them inside WSL.")
    agents = agents or agents_present()
    if not agents:
        raise ThreescoreError("No agent was found.", fix=f"Name one of: {', '.join(agents_with('hooks'))}.")
    will_offer = allow_show is None and not (yes or dry_run)
    accepted = not will_offer and allow_show is not False
    changes, refusals = _plan(_requests(agents, project, allow_show=accepted), install=True)
    _show(changes, dry_run, unchanged="already installed")
    if not dry_run:
        _confirm(changes, yes)
        if will_offer:
            changes = {request: _offer_rule(request, change) for request, change in changes.items()}
        _apply(changes, "Installed in")
        keep_hooks({change.target.path for change in changes.values()})
        for problem in dict.fromkeys(found for request in changes for found in problems_of_agent(request)):
            click.echo(printable(f"\n{problem.message}\n{problem.fix}\n"))
        if changes:
            click.echo("Hooks start with each agent's next session. To check them: threescore doctor")
    _report(refusals)


@click.command()
@_agents_argument
@_project_option
@_yes_option
@_dry_run_option
def uninstall(agents: Sequence[str], project: bool, yes: bool, dry_run: bool) -> None:
    """Take threescore's hooks out of your agents, and nothing else.

    Stored data stays; `threescore forget` deletes it.

    \b
    Examples:
      threescore uninstall
      threescore uninstall gemini-cli --project --yes
    """
    changes, refusals = _plan(_requests(agents or agents_with("hooks"), project), install=False)
    changes = {request: change for request, change in changes.items() if change.is_needed}
    if not changes and not refusals:
        where = "this project's settings" if project else "your own settings. For a project's, add --project"
        click.echo(f"There are no hooks of ours in {where}.")
    _show(changes, dry_run, unchanged="")
    if not dry_run:
        _confirm(changes, yes)
        _apply(changes, "Removed from")
        if changes and not agents:
            # Only the hooks make these expire.
            forget_tasks()
            delete_stale_copies(0)
    _report(refusals)


@click.command()
@click.argument("agent")
@click.argument("event")
@click.option(
    PROJECT_FLAG, "project", is_flag=True, help="Stay silent if the user's settings have this hook too."
)
def hook(agent: str, event: str, project: bool) -> int:
    """What the installed hooks call.

    EVENT is the agent's own name for it, and the agent's JSON is on stdin. A hook always exits 0, and does
    nothing while THREESCORE_OFF is set.

    \b
    Examples:
      threescore hook claude-code PostToolUse < payload.json
      threescore hook claude-code statusLine < payload.json
    """
    return handle([agent, event, *([PROJECT_FLAG] if project else [])])


def _requests(agents: Sequence[str], project: bool, *, allow_show: bool = False) -> list[InstallRequest]:
    return [
        InstallRequest(agent, find_program(), project_root() if project else None, allow_show, status_line)
        for agent in agents
        for status_line in (False, True)
        if not status_line or (setup_of(agent).has_status_line_apart and not project)
    ]


def _plan(
    requests: Sequence[InstallRequest], *, install: bool
) -> tuple[dict[InstallRequest, SettingsChange], list[ThreescoreError]]:
    """One agent's broken file does not hold up the others."""
    changes, refusals = {}, []
    for request in requests:
        try:
            change = plan_change(setup_of(request.agent).target(request), install=install)
            if not request.status_line or change.added or change.removed:
                changes[request] = change
        except ThreescoreError as error:
            refusals.append(error)
    return changes, refusals


def _show(changes: dict[InstallRequest, SettingsChange], as_diff: bool, unchanged: str) -> None:
    for request, change in changes.items():
        state = unchanged if not change.is_needed else "new file" if change.old is None else ""
        click.secho(title_of(request.agent), bold=True, nl=False, color=colour())
        click.echo(printable(f"  {change.target.path}" + (f" ({state})" if state else "")))
        print_changed_lines(diff_lines(change.old, change.new) if as_diff else _outline(change))
        click.echo()


def _outline(change: SettingsChange) -> list[str]:
    return [*(f"- {line}" for line in change.removed), *(f"+ {line}" for line in change.added)]


def _confirm(changes: dict[InstallRequest, SettingsChange], yes: bool) -> None:
    if not yes and any(change.is_needed for change in changes.values()) and not _ask("Make these changes?"):
        raise ThreescoreError("Nothing was changed.", fix="Answer y, or pass --yes.")


def _offer_rule(request: InstallRequest, change: SettingsChange) -> SettingsChange:
    with_rule = plan_change(setup_of(request.agent).target(replace(request, allow_show=True)), install=True)
    extra = [f"+ {line}" for line in with_rule.added if line not in change.added]
    if not extra:
        return change
    click.echo(f"\n{title_of(request.agent)}")
    print_changed_lines(extra)
    return with_rule if _ask(_OFFER) else change


def _ask(question: str) -> bool:
    try:
        return click.confirm(question, err=True)
    except click.Abort as abort:
        if isinstance(abort.__context__, KeyboardInterrupt):
            raise
        click.echo(err=True)
        return False  # stdin has ended


def _apply(changes: dict[InstallRequest, SettingsChange], done: str) -> None:
    needed = {request: change for request, change in changes.items() if change.is_needed}
    backups = [apply_change(change) for change in needed.values()]
    if needed:
        click.echo(f"{done} {', '.join(dict.fromkeys(title_of(request.agent) for request in needed))}.")
    if any(backups):
        click.echo(printable(f"Backups are in {backups_folder()}"))


def _report(refusals: Sequence[ThreescoreError]) -> None:
    for refusal in refusals[:-1]:
        warn(f"Error: {refusal.cause}")
    if refusals:
        raise refusals[-1]
