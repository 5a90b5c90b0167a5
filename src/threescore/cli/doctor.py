"""`doctor`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

import click
from rich.table import Table
from rich.text import Text

from threescore.agents import title_of
from threescore.agents.live.setup.agent import Diagnosis
from threescore.agents.live.setup.diagnosis import NOT_INSTALLED, check_agents, check_ourselves
from threescore.base.errors import ThreescoreError
from threescore.base.folders import shown_path
from threescore.base.text import counted, one_line, printable
from threescore.cli.filters import synced_store
from threescore.cli.output import console, json_option, print_json
from threescore.history.reports.health import LogHealth, check_store, log_health

_STYLES = {"ok": "green", "note": "yellow", "problem": "bold red"}
_MOST_TYPES_NAMED = 5


@click.command()
@json_option
def doctor(as_json: bool) -> int:
    """Check logs, hooks and settings, and name each fix.

    Each installed hook is run on a sample command. Exits 1 if there is a problem.

    \b
    Examples:
      threescore doctor
      threescore doctor --json
    """
    agents = check_agents()
    has_hooks = any(one.message != NOT_INSTALLED for findings in agents.values() for one in findings)
    sections = {
        "threescore": list(check_ourselves()),
        **{title_of(agent): findings for agent, findings in agents.items()},
    }
    sections["Logs"] = [finding for finding in _check_logs() if finding not in sections["threescore"]]
    problems = sum(finding.status == "problem" for findings in sections.values() for finding in findings)
    if as_json:
        checks = [
            {"section": title, **asdict(one)} for title, findings in sections.items() for one in findings
        ]
        print_json({"problems": problems, "hooksInstalled": has_hooks, "checks": checks})
    else:
        _print(sections, problems, has_hooks)
    return 1 if problems else 0


def _check_logs() -> Iterator[Diagnosis]:
    try:
        with synced_store(no_sync=False, check=True) as opened:
            if opened.mended:
                yield Diagnosis("note", opened.mended.describe())
            check_store(opened.store)
            for health in log_health(opened.store, opened.synced) if opened.synced else ():
                yield from _describe(health)
    except ThreescoreError as error:
        yield Diagnosis.of_error(error)
    except OSError as error:
        yield Diagnosis(
            "problem", f"Cannot sync: {error}.", "Check the path, its permissions and the free space."
        )


def _describe(health: LogHealth) -> Iterator[Diagnosis]:
    title, folders = title_of(health.agent), ", ".join(map(shown_path, health.folders))
    if not health.logs:
        yield Diagnosis("ok", f"{title}: no logs{f' in {folders}' if folders else ''}")
        return
    contents = f"{counted(health.sessions, 'session')}, {counted(health.prompts, 'prompt')}"
    yield Diagnosis("ok", f"{title}: {counted(health.logs, 'log')} in {folders}; {contents}")
    if health.broken_records:
        yield Diagnosis("note", f"{title}: {counted(health.broken_records, 'damaged record')} skipped.")
    if health.unknown_types:
        types = [f"{one_line(name, 40)} ({count:,})" for name, count in health.unknown_types.items()]
        more = " and more" if len(types) > _MOST_TYPES_NAMED else ""
        yield Diagnosis(
            "note",
            f"{title}: records of unknown type skipped: {', '.join(types[:_MOST_TYPES_NAMED])}{more}.",
            "The agent's format may have changed. If figures look low, upgrade threescore.",
        )


def _print(sections: Mapping[str, Sequence[Diagnosis]], problems: int, has_hooks: bool) -> None:
    screen = console()
    for title, findings in sections.items():
        grid = Table.grid(padding=(0, 2))
        grid.add_column(width=len("  problem"))
        grid.add_column(overflow="fold")
        for finding in findings:
            words = Text(printable(finding.message))
            words.append(printable(f"\n{finding.fix}") if finding.fix else "", style="bold")
            grid.add_row(Text(f"  {finding.status}", style=_STYLES[finding.status]), words)
        if findings:
            screen.print(Text(title, style="bold"), grid, "")
    if problems:
        screen.print(f"{counted(problems, 'problem')} to fix.")
    elif has_hooks:
        screen.print("No problems found.")
    else:
        screen.print("Nothing is broken, but no agent has our hooks, so reports come from logs alone.")
