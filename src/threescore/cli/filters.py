"""The options that every report shares, and opening the store for one."""

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import click

from threescore.agents import agents_with
from threescore.cli.output import warn
from threescore.history.progress import Progress
from threescore.history.reports.filters import Filters, parse_day
from threescore.history.store.damage import Mending, mend
from threescore.history.store.database import DAMAGE_ERRORS, Store, StoreMendedError, open_store
from threescore.history.sync.update import SyncReport, catch_up, sync

no_sync_option = click.option(
    "--no-sync", is_flag=True, help="Report on what is stored, without reading the logs."
)
_Command = Callable[..., None]


def filter_options(*, since: str, scripted: bool = True) -> Callable[[_Command], _Command]:
    """Adds the filters, with these defaults. The command gets them as one argument, `filters`."""
    options = (
        click.option(
            "--since", default=since, show_default=True, metavar="WHEN", help="A date, 7d, 4w or all."
        ),
        click.option("--until", metavar="WHEN", help="The last day to include."),
        click.option("--repo", metavar="NAME", help="One repository, by name or path."),
        click.option("--branch", metavar="NAME", help="One branch."),
        click.option("--agent", type=click.Choice(agents_with("logs")), metavar="NAME", help=_agent_help()),
        click.option(
            "--scripted/--no-scripted",
            default=scripted,
            show_default=True,
            help="Include prompts sent by scripts.",
        ),
    )

    def decorate(command: _Command) -> _Command:
        @functools.wraps(command)
        def with_filters(since: str, until: str | None, **given: Any) -> None:
            last_day = parse_day(until, "--until")
            source = click.get_current_context().get_parameter_source("since")
            # The default period ends today, so it cannot apply beside --until.
            first_day = (
                None if last_day and source is click.core.ParameterSource.DEFAULT else parse_day(since)
            )
            chosen = {name: given.pop(name) for name in ("repo", "branch", "agent", "scripted")}
            filters = Filters(first_day, last_day, **chosen)
            try:
                command(filters=filters, **given)
            except StoreMendedError as mended:
                warn(mended.cause)
                command(filters=filters, **given)

        for option in reversed(options):
            option(with_filters)
        return with_filters

    return decorate


def _agent_help() -> str:
    return f"One agent: {', '.join(agents_with('logs'))}."


class TerminalProgress(Progress):
    """A bar on stderr that clears itself. Off a terminal it says nothing."""

    @contextmanager
    def step(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        if not total or not sys.stderr.isatty():
            yield lambda amount: None
            return
        with click.progressbar(length=total, label=label, file=sys.stderr, width=24) as bar:
            yield bar.update
        sys.stderr.write("\x1b[A\x1b[2K")
        sys.stderr.flush()

    def waiting(self) -> None:
        warn("Waiting for another sync to finish...")


@dataclass(frozen=True)
class Opened:
    store: Store
    synced: SyncReport | None
    mended: Mending | None


@contextmanager
def synced_store(no_sync: bool, *, check: bool = False) -> Iterator[Opened]:
    """With `check`, every record is tried first, for commands that cannot start again half way."""
    with open_store(may_copy=no_sync) as store:
        mended = mend(store) if check or store.is_copy else None
        try:
            report = _update(store, no_sync)
        except DAMAGE_ERRORS:
            if not (mended := mend(store)):
                raise
            report = _update(store, no_sync)
        if mended:
            warn(mended.describe())
        if report and (skipped := report.skipped()):
            warn(skipped.replace("\n", " "))
        yield Opened(store, report, mended)


def _update(store: Store, no_sync: bool) -> SyncReport | None:
    if no_sync:
        catch_up(store, TerminalProgress())
        return None
    return sync(store, TerminalProgress())
