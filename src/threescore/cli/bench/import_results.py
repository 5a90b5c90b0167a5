"""`threescore bench import`."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import msgspec

from threescore.base.errors import UsageError
from threescore.base.text import counted
from threescore.bench.costs import Pricing
from threescore.bench.importing.jobs import ImportedJob
from threescore.bench.importing.sources import read_jobs
from threescore.bench.importing.storing import ImportOptions, ImportTally, store_jobs
from threescore.bench.tasks import suite_folder
from threescore.catalog.files import require_name
from threescore.cli.bench.options import NoRepeats, price_options
from threescore.cli.bench.progress import warn_of_revision
from threescore.cli.output import json_option, print_json, warn
from threescore.cli.verdict.display import print_outcome, say
from threescore.cli.verdict.options import Amount, catalog_option

_FAULTS_SHOWN = 3


@click.command("import", cls=NoRepeats)
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
@catalog_option
@click.option("--name", help="The agent's name in the catalogue.")
@click.option(
    "--agent-version", "version", metavar="TEXT", default="", help="Its version, which Inspect does not log."
)
@click.option("--suite", metavar="SUITE", help="The suite that was run: coding, safety, or a folder.")
@click.option("--suite-name", metavar="NAME", help="Without --suite, a name for the job's own tasks.")
@click.option("--score", metavar="NAME", help="The reward key or scorer that decides a pass.")
@click.option("--pass-at", type=Amount(), default=1, help="The lowest score that passes (1).")
@price_options
@json_option
def import_results(
    paths: Sequence[Path],
    root: Path,
    suite: str | None,
    prices: str | None,
    cost_each: float | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Import Harbor jobs and Inspect logs into a catalogue.

    PATH is a job's folder, an .eval or .json log, or a folder of them. Every figure is recomputed from the
    attempts. Importing twice changes nothing.

    \b
    Examples:
      threescore bench import jobs/nightly
      threescore bench import jobs/nightly --suite coding
      threescore bench import logs/ --score includes \\
        --name my-agent --prices 3,15
    """
    choices = ImportOptions(pricing=Pricing.parse(prices, cost_each), **options)
    if suite and choices.suite_name:
        raise UsageError("--suite and --suite-name cannot be combined.", fix="Choose one.")
    for given, what in ((choices.name, "an agent"), (choices.suite_name, "a suite")):
        if given is not None:
            require_name(given, what)
    jobs = [job for path in paths for job in read_jobs(path)]
    with suite_folder(suite) if suite else nullcontext() as folder:
        imported = store_jobs(root, jobs, replace(choices, suite=folder), on_revision=warn_of_revision)
    report_warnings(jobs)
    if as_json:
        print_json([_as_json(each) for each in imported])
    else:
        print_imported(root, imported)


def report_warnings(jobs: Sequence[ImportedJob]) -> None:
    for warning in dict.fromkeys(warning for job in jobs for warning in job.warnings):
        warn(warning)


def print_imported(root: Path, imported: Sequence[ImportTally]) -> None:
    for each in imported:
        model = f" ({each.model})" if each.model else ""
        say(f"{each.agent}{model} on {each.suite}, from {each.origin.capitalize()}", "bold")
        say(f"{each.passed:,} of {counted(each.planned, 'attempt')} passed, going by {each.decided_by}.")
        if each.errored:
            say(f"{each.errored:,} ended in an error or at a limit of the agent's, and counted.")
        if each.faults:
            say(f"{len(each.faults):,} lost to the provider or the set-up, and kept apart:", "yellow")
        for fault in each.faults[:_FAULTS_SHOWN]:
            say(f"  {fault.message}", "dim")
        if each.missing:
            say(f"{each.missing:,} planned, and not in the files.", "yellow")
        say(f"Added {each.added:,} to {root}.\n" if each.added else "Already imported.\n")
    for place, (agent, suite) in enumerate(dict.fromkeys((each.agent, each.suite) for each in imported)):
        if place:
            say()
        print_outcome(root, agent, suite)


def _as_json(tally: ImportTally) -> dict[str, object]:
    return {**msgspec.to_builtins(tally), "planned": tally.planned, "faults": len(tally.faults)}
