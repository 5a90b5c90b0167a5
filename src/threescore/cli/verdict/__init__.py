"""`threescore verdict`: keep and publish a catalogue of Verdict Scores."""

import click

from threescore.cli.verdict import edit, publish, read, record


class _InOrderOfUse(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrderOfUse,
    commands=[
        edit.init,
        publish.publish,
        edit.add,
        edit.update,
        record.record,
        edit.assess,
        edit.cost,
        publish.check,
        read.show,
        read.rank,
        read.compare,
        read.report,
        read.due,
        publish.site,
        publish.schema,
    ],
)
def verdict() -> None:
    """Keep and publish a catalogue of Verdict Scores.

    A catalogue is a folder for git. Scores, standing and ranks are worked out from its results each time.

    \b
    Examples:
      threescore verdict init --example
      threescore verdict rank
      threescore verdict show mock-turtle
      threescore verdict site --out site
    """
