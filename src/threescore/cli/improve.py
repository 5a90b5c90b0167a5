"""`improve`, `improve apply` and `improve undo`."""

from collections.abc import Sequence

import click

from threescore.agents.live.setup.changes import backups_folder
from threescore.agents.live.setup.diagnosis import problems_of_agent
from threescore.base.errors import ThreescoreError
from threescore.base.text import listed, printable
from threescore.cli.diffs import colour, diff_lines, print_changed_lines
from threescore.cli.drawing import draw_sections, heading
from threescore.cli.filters import filter_options, no_sync_option, synced_store
from threescore.cli.output import confirm, console, json_option, print_json, print_view, warn
from threescore.cli.wording import without_history
from threescore.history.reports.filters import Filters
from threescore.history.store.database import open_store
from threescore.improve import applying
from threescore.improve.applied import applied_changes
from threescore.improve.document import improve_json
from threescore.improve.edits import HooksEdit
from threescore.improve.report import finding_with_id
from threescore.improve.review import review
from threescore.improve.top import drop_top
from threescore.improve.view import improve_sections

_yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask.")
_dry_run_option = click.option("--dry-run", is_flag=True, help="Print the exact diff, and change nothing.")


@click.group(invoke_without_command=True)
@filter_options(since="30d", scripted=False)
@json_option
@no_sync_option
def improve(filters: Filters, as_json: bool, no_sync: bool) -> None:
    """The few changes worth most to you, each priced by replaying your own history.

    \b
    Examples:
      threescore improve
      threescore improve --since all --repo shop
      threescore improve apply compact-earlier-claude-code
      threescore improve undo compact-earlier-claude-code
    """
    if click.get_current_context().invoked_subcommand:
        return
    with synced_store(no_sync) as opened:
        store = opened.store
        found, outcomes = review(store, filters)
        has_other_calls = not found.bill and filters.since and store.value("SELECT 1 FROM usage")
        no_history = without_history(opened)
    if as_json:
        print_json(improve_json(found, outcomes))
        return
    if no_history and not outcomes:
        warn(no_history)
        return
    terminal = console()
    terminal.print(heading("Improve", filters))
    print_view(lambda width: draw_sections(improve_sections(found, outcomes), width))
    if has_other_calls:
        terminal.print("\nYou have calls at other times. Try --since all.")
    elif any(finding.saving for finding in found.findings):
        terminal.print("\n`threescore cost --session ID` opens a session.", style="dim")


@improve.command()
@click.argument("id")
@_yes_option
@_dry_run_option
def apply(id: str, yes: bool, dry_run: bool) -> None:
    """Show a finding's change as a diff, and make it. Each file is backed up first.

    \b
    Examples:
      threescore improve apply fresh-start
      threescore improve apply compact-earlier-codex --dry-run
    """
    with synced_store(no_sync=False) as opened:
        try:
            finding = finding_with_id(opened.store, id)
        except ThreescoreError:
            if not applying.applied_with_id(id):
                raise
            click.echo(f"That is applied already. To take it back: threescore improve undo {id}")
            return
    plan = applying.plan_apply(finding)
    _show(finding.title, plan)
    if dry_run:
        return
    confirm("Make this change?", assume_yes=yes)
    applying.apply(finding, plan)
    _done("Applied. It starts with the agent's next session.", plan)
    for edit in (edit for edit in finding.change.edits if isinstance(edit, HooksEdit)):
        for problem in problems_of_agent(applying.hooks_request(edit)):
            click.echo(printable(f"{problem.message} {problem.fix}"))
    click.echo(
        f"`threescore improve` will compare before and after. To take it back: threescore improve undo {id}"
    )


@improve.command()
@click.argument("id")
@_yes_option
@_dry_run_option
def undo(id: str, yes: bool, dry_run: bool) -> None:
    """Take an applied change back: byte for byte, or only our part if the file has changed since.

    \b
    Examples:
      threescore improve undo fresh-start
    """
    if not (change := applying.applied_with_id(id)):
        ids = listed([one.id for one in applied_changes()])
        raise ThreescoreError(
            f"No change with the id {id[:80]!r} is applied.",
            fix=f"These are: {ids}." if ids else "`threescore improve` lists those that you could apply.",
        )
    plan = applying.plan_undo(change)
    _show(f"Undo: {change.title}", plan)
    if dry_run:
        return
    confirm("Take it back?", assume_yes=yes or not plan)
    applying.undo(change, plan)
    _done("Undone." if plan else "Nothing of it was left to take out.", plan)


def _show(title: str, plan: Sequence[applying.PlannedFile]) -> None:
    click.secho(printable(title), bold=True, color=colour())
    for file, old, new, _ in plan:
        state = " (new file)" if old is None else " (deleted)" if new is None else ""
        click.echo(printable(f"\n{file.path}{state}"))
        print_changed_lines(diff_lines(old, new))
    click.echo()


def _done(message: str, plan: Sequence[applying.PlannedFile]) -> None:
    click.echo(message)
    if any(planned.old is not None for planned in plan):
        click.echo(printable(f"Backups are in {backups_folder()}"))
    with open_store() as store:
        drop_top(store)
