"""Draws the sections of a view in the terminal."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from threescore.base.text import one_line, printable
from threescore.history.reports.filters import Filters
from threescore.scoring.prompt import band_of
from threescore.scoring.view import BAND_TONES, Badge, Figure, Quote, Section

STYLES = {"good": "green", "watch": "yellow", "risk": "red", "accent": "cyan", "neutral": "dim"}
_LONGEST_TREND = 8


def banded(score: int | None) -> Text:
    if score is None:
        return Text("–", "dim")
    band = band_of(score)
    return Text.assemble((f"{band:<5}", STYLES[BAND_TONES[band]]), f" {score:>2}")


def bar(value: float | None, width: int, style: str = "cyan") -> Text:
    """`value` out of 100."""
    filled = round((value or 0) * width / 100)
    return Text.assemble(("━" * filled, style), ("·" * (width - filled), "dim"))


def heading(title: str, filters: Filters) -> Text:
    """A report's first line, which says what it covers."""
    scope = filter(None, (filters.describe_period(), filters.repo, filters.branch, filters.agent))
    return Text.assemble((title, "bold cyan"), (f"  {one_line(' · '.join(scope), 120)}", "dim"))


def section(title: str | Text, aside: str, *parts: RenderableType) -> Iterator[RenderableType]:
    yield Text()
    yield Text.assemble((title, "bold") if isinstance(title, str) else title, (aside and f"  {aside}", "dim"))
    for part in parts:
        yield Padding(part, (0, 0, 0, 2), expand=False)


def draw_sections(sections: Iterable[Section], width: int) -> Iterator[RenderableType]:
    for one in sections:
        title = [Text(printable(one.title), "bold"), Text(one.value, "bold cyan"), _badge(one.badge)]
        parts = [
            Text(printable(one.text)),
            Text(one.command, "cyan"),
            one.beside and _beside(one.beside),
            _figures(one.facts, 0),
            _figures([point for point in one.trend if point.percent is not None][-_LONGEST_TREND:], width),
            _figures(one.bars, width),
            _grid([row for quote in one.quotes for row in _quote_rows(quote)]),
            _dim(one.closing),
        ]
        yield from section(Text("  ").join(filter(None, title)), one.note, *filter(None, parts))


def _beside(figure: Figure) -> Text:
    return Text.assemble((figure.label, "bold"), (f"  {figure.value}  ", "bold cyan"), _dim(figure.aside))


def _figures(figures: Sequence[Figure], width: int) -> Table | None:
    """With bars, if `width` has room for them beside the words."""
    columns = zip(*((one.label, one.value, one.aside) for one in figures), strict=True)
    room = width - sum(max(map(len, column)) + 2 for column in columns) - 2
    bar_width = 20 if room >= 20 else 10 if room >= 10 else 0
    return _grid(
        [
            (
                Text(one_line(one.label, 40)),
                *([bar(one.percent, bar_width, STYLES[one.tone])] if bar_width else []),
                Text(one.value, justify="right"),
                _dim(one.aside),
            )
            for one in figures
        ]
    )


def _quote_rows(quote: Quote) -> Iterator[tuple[Text, Text, Text]]:
    text = one_line(quote.text, 300)
    yield (
        _dim(quote.label),
        _badge(quote.badge),
        Text(f"“{text}”", "italic") if quote.is_prompt else Text(text),
    )
    if quote.before:
        yield Text(), _dim("after"), Text(f"“{one_line(quote.before, 300)}”", "dim italic")


def _grid(rows: Sequence[Sequence[Text]]) -> Table | None:
    """Only the last column wraps."""
    made = Table.grid(padding=(0, 2))
    for row in rows:
        made.add_row(*row)
    for column in made.columns:
        column.no_wrap, column.overflow = column is not made.columns[-1], "fold"
    return made if rows else None


def _badge(badge: Badge | None) -> Text:
    return Text(badge.text, STYLES[badge.tone]) if badge else Text()


def _dim(text: str) -> Text:
    return Text(text, "dim")
