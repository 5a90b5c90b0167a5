"""The options and argument types that the verdict commands share."""

import math
from collections.abc import Callable
from datetime import date
from functools import reduce
from pathlib import Path

import click

from threescore.catalog.dates import today
from threescore.catalog.store import is_catalog
from threescore.scoring.usage import MAX_NUMBER

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def together(*options: Decorator) -> Decorator:
    return lambda function: reduce(lambda inner, option: option(inner), reversed(options), function)


class Day(click.ParamType[date]):
    name = "YYYY-MM-DD"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            return date.fromisoformat(str(value))
        except ValueError:
            self.fail(f"{value!r} is not a date such as 2026-03-01.", param, ctx)


class Amount(click.ParamType[float]):
    name = "number"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            amount = float(str(value).removeprefix("$"))
        except ValueError:
            amount = math.nan
        if not 0 <= amount <= MAX_NUMBER:
            self.fail(f"{value!r} is not a number from 0 to {MAX_NUMBER:,}.", param, ctx)
        return amount


def default_catalog() -> Path:
    return Path(".") if is_catalog(Path(".")) else Path("verdicts")


catalog_option = click.option(
    "--catalog",
    "root",
    type=click.Path(file_okay=False, path_type=Path),
    default=default_catalog,
    metavar="DIR",
    help="The catalogue. Default: this folder if it is one, or else ./verdicts.",
)
as_of_option = click.option(
    "--as-of", type=Day(), default=today, help="Count overdue to this day, not today."
)
suite_option = click.option("--suite", default="", metavar="NAME", help="Use this suite, not the main one.")
