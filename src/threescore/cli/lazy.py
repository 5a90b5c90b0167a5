"""A group whose commands are imported only when they run, which keeps `--help` and each command quick."""

import importlib
from collections.abc import Mapping
from typing import Any

import click

# section: {command: (module under threescore.cli, summary)}. The module has a click command of
# the same name, or else is given as "module:attribute".
Sections = Mapping[str, Mapping[str, tuple[str, str]]]


class LazyGroup(click.Group):
    def __init__(self, *arguments: Any, sections: Sections, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._sections = sections
        self._places = {name: place for section in sections.values() for name, (place, _) in section.items()}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._places)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._places:
            return None
        module, _, attribute = self._places[cmd_name].partition(":")
        command: click.Command = getattr(
            importlib.import_module(f"threescore.cli.{module}"), attribute or cmd_name
        )
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self._places and not args[0].startswith("-") and not ctx.resilient_parsing:
            import difflib

            close = difflib.get_close_matches(args[0], self._places, n=1)
            ctx.fail(f"No such command {args[0]!r}." + (f" Did you mean {close[0]!r}?" if close else ""))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self._places))
        for title, commands in self._sections.items():
            formatter.write_paragraph()
            formatter.write_text(title)  # A section's own heading would put a colon after a question.
            with formatter.indentation():
                formatter.write_dl([(name.ljust(width), summary) for name, (_, summary) in commands.items()])
