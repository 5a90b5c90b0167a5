"""The commands that face the public: publish, check, site and schema."""

import tempfile
from datetime import date
from pathlib import Path

import click

from threescore.base.text import counted
from threescore.catalog import documents
from threescore.catalog.checking import check_catalog, errors_in
from threescore.catalog.editing import refresh_status
from threescore.catalog.files import is_name
from threescore.catalog.loading import load_catalog
from threescore.catalog.publishing import has_unpublished_edits, publish_suite
from threescore.catalog.scorecards import all_scorecards
from threescore.cli.output import json_option, print_json
from threescore.cli.verdict import display
from threescore.cli.verdict.options import Day, as_of_option, catalog_option
from threescore.scoring import notation


@click.command()
@click.argument("suite")
@click.option("--name", default="", help="Its name in the catalogue. Default: suite.toml's, or the folder's.")
@click.option("--date", "published_on", type=Day(), help="When it was first made public. Default: today.")
@catalog_option
def publish(suite: str, name: str, published_on: date | None, root: Path) -> None:
    """Publish a suite, or a new revision of one.

    SUITE is a suite in the catalogue that you edited in place, a folder of tasks, or a bundled suite.
    Scores on earlier revisions stay as history, and need a retest.

    \b
    Examples:
      threescore verdict publish ./office-tasks
      threescore verdict publish coding
    """
    with tempfile.TemporaryDirectory() as scratch:
        folder = _suite_folder(root, suite, Path(scratch))
        published = publish_suite(root, folder, name=name, published_on=published_on)
    made = published.suite
    what = f"{made.name}, revision {made.revision}, with {counted(len(made.tasks), 'task')}"
    when = notation.day(made.published_on)
    display.say(f"Published {what}." if published.is_new else f"Already published on {when}: {what}.")
    if published.superseded:
        display.say(f"The files that it replaces are in {published.superseded}.")
    stale = {
        card.agent_id
        for card in refresh_status(root)
        if card.suite_name == made.name and card.status == "needs-retest"
    }
    if stale and published.is_new:
        display.say(f"These now need a retest: {', '.join(sorted(stale))}.")


@click.command()
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@as_of_option
@json_option
@catalog_option
def check(strict: bool, as_of: date, as_json: bool, root: Path) -> int:
    """List every fault, with its file, field and fix.

    Exits 1 if there is an error. A warning is something that the site shows truthfully.

    \b
    Examples:
      threescore verdict check
      threescore verdict check --strict --json
    """
    catalog = load_catalog(root)
    problems = check_catalog(catalog, all_scorecards(catalog, as_of))
    errors = errors_in(problems)
    if as_json:
        print_json({"valid": not errors, "problems": problems})
    else:
        if problems:
            display.print_problems(problems)
        sizes = {
            "agent": len(catalog.agents),
            "suite": len(catalog.suites),
            "result": sum(map(len, catalog.results.values())),
        }
        found = f"{counted(len(errors), 'error')}, {counted(len(problems) - len(errors), 'warning')}"
        display.say(f"Checked {', '.join(counted(size, noun) for noun, size in sizes.items())}: {found}.")
    return 1 if errors or (strict and problems) else 0


@click.command()
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="A new or empty folder, or an earlier build.",
)
@as_of_option
@catalog_option
def site(out: Path, as_of: date, root: Path) -> None:
    """Build the static site.

    It works on any host, at any path, and straight from the disk. An invalid catalogue builds nothing.

    \b
    Examples:
      threescore verdict site --out site
    """
    from threescore.web.site.build import build_site

    pages = build_site(root, out, as_of)
    display.say(f"Built {counted(pages, 'page')}. Open {out / 'index.html'}")


@click.command()
@click.argument("kind", type=click.Choice(list(documents.FILE_KINDS)))
def schema(kind: str) -> None:
    """Print the JSON Schema of a kind of file.

    \b
    Examples:
      threescore verdict schema result
    """
    print_json(documents.schema(kind))


def _suite_folder(root: Path, suite: str, scratch: Path) -> Path:
    from threescore.bench.suites import BUNDLED, write_bundled

    is_bare_name = is_name(suite)
    if Path(suite).is_dir() and not (is_bare_name and has_unpublished_edits(root, suite)):
        return Path(suite)
    if is_bare_name and (root / "suites" / suite).is_dir():
        return root / "suites" / suite
    return write_bundled(suite, scratch / suite) if suite in BUNDLED else Path(suite)
