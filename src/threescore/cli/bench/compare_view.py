"""A comparison in the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from threescore.base.text import printable
from threescore.bench.compare import wording
from threescore.bench.compare.comparison import Comparison, MeasureResult
from threescore.cli.output import table

_STYLES = {"better": "green", "worse": "red"}
# From here there is room for each finding beside its figures.
_WIDE = 84


def draw_comparison(comparison: Comparison, width: int) -> Iterator[RenderableType]:
    yield Text(f"\n{wording.headline(comparison)}", "bold")
    yield wording.lead(comparison)
    yield Text(f"{wording.scope(comparison)}\n", "dim")
    for label, side in zip("AB", comparison.sides, strict=True):
        yield Text.assemble(
            (f"{label}  ", "bold"), side.title, (f"  {printable(wording.described(side))}", "dim")
        )
    yield ""
    yield _differences(comparison)
    yield ""

    is_wide = width >= _WIDE
    rows = table("Mean", ">A", ">B", ">B vs A", "Interval", *(["Finding"] if is_wide else []))
    for finding in comparison.findings:
        written, verdict = finding.measure.written, _verdict(comparison, finding)
        interval = wording.interval_of(finding)
        cells = (finding.measure.label, written(finding.a), written(finding.b), wording.estimate_of(finding))
        if is_wide:
            rows.add_row(*cells, interval, verdict)
        else:
            rows.add_row(*cells, Text.assemble(interval, "\n" if interval else "", verdict))
    yield rows
    if any(side.session_scores for side in comparison.sides):
        yield f"\nSession score: A {wording.session_of(comparison.a)}, B {wording.session_of(comparison.b)}."
    yield ""
    yield from (Text(caveat, "yellow") for caveat in comparison.caveats())
    yield Text(wording.METHOD, "dim")


def _differences(comparison: Comparison) -> RenderableType:
    rows = table("Differs in", "A", "B")
    for difference in comparison.differences:
        rows.add_row(*difference)
    return rows if comparison.differences else wording.ALIKE


def _verdict(comparison: Comparison, finding: MeasureResult) -> Text:
    return Text(wording.verdict_of(finding), _STYLES.get(wording.tone_of(comparison, finding), "dim"))
