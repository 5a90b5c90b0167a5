"""A prompt's score, for the terminal and as JSON."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from threescore.base.text import one_line
from threescore.cli.output import console
from threescore.history.suggestions import Suggestion
from threescore.scoring.prompt import RULES_VERSION, PromptScore, advise, explain, missing
from threescore.scoring.prompt.rules import BANDS, DIMENSIONS, RULES

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text

_BAND_STYLES = {"Pass": "bold green", "Watch": "bold yellow", "Risk": "bold red"}
_EVIDENCE_WIDTH = 60


def as_document(score: PromptScore, suggestions: Sequence[Suggestion]) -> dict[str, object]:
    steps = [step for dimension in DIMENSIONS for step in explain(score, dimension)]
    return {
        "kind": score.kind,
        "role": score.role,
        "roleEvidence": [clue._asdict() for clue in score.role_clues],
        "score": score.score,
        "band": score.band,
        "dimensions": score.dimensions and score.dimensions._asdict(),
        "signals": [
            {"id": signal.id, "evidence": signal.evidence, "start": signal.start, "end": signal.end}
            | {"label": label, "points": gain}
            for signal, label, gain in steps
        ],
        "missing": [signal for dimension in DIMENSIONS for signal in missing(score, dimension)],
        "correction": score.correction,
        "advice": [advice._asdict() for advice in advise(score)],
        "suggestions": suggestions,
        "rulesVersion": RULES_VERSION,
    }


def print_report(score: PromptScore, suggestions: Sequence[Suggestion]) -> None:
    from rich.text import Text

    out = console()
    if score.band is None or score.dimensions is None:
        out.print("An approval. It asks for nothing new, so it has no score.")
        out.print(_role(score))
        return
    bands = f"Pass from {BANDS['Pass']}, Watch from {BANDS['Watch']}"
    out.print(Text.assemble((score.band, _BAND_STYLES[score.band]), f"  {score.score}/100  ", (bands, "dim")))
    out.print(_role(score))
    parts = []
    for (name, dimension), value in zip(DIMENSIONS.items(), score.dimensions, strict=True):
        out.print()
        out.print(Text.assemble((f"{dimension.title} {value}", "bold"), (f"  {dimension.asks}", "dim")))
        out.print(_steps(score, name))
        parts.append(f"{value} × {dimension.weight}%")
    out.print(f"\n{' + '.join(parts)} = {score.score}", style="dim")

    if advice := advise(score):
        out.print("\nWorth most", style="bold")
        best = advice[0]
        out.print(_rows([(f"+{best.points}", Text(f"{best.title}. {best.text}"))]))
    if suggestions:
        out.print("\nYou may mean", style="bold")
        for found in suggestions:
            place = f"{found.symbol}  {found.path}:{found.line}" if found.symbol else found.path
            out.print(f"  {one_line(place, 300)}", soft_wrap=True)


def _role(score: PromptScore) -> "Text":
    from rich.text import Text

    if score.role is None:
        return Text("Role: unknown. Its language has no word list, so only paths, symbols and errors count.")
    reasons = [
        f"{clue.label} “{one_line(clue.evidence, _EVIDENCE_WIDTH)}”" if clue.evidence else clue.label
        for clue in score.role_clues
    ]
    return Text.assemble(f"Role: {score.role}  ", ("; ".join(reasons), "dim"))


def _steps(score: PromptScore, dimension: str) -> "Table":
    from rich.text import Text

    rows = []
    for signal, label, gain in explain(score, dimension):
        evidence = one_line(signal.evidence, _EVIDENCE_WIDTH)
        shown = (f"“{evidence}”", "cyan") if signal.end > signal.start else (f"({evidence})", "dim")
        rows.append((f"{gain:+}", Text.assemble(label, " ", shown)))
    if lacking := missing(score, dimension):
        rows.append(("", Text("Not found: " + "; ".join(RULES[signal].label for signal in lacking), "dim")))
    return _rows(rows)


def _rows(rows: Sequence[tuple[str, "Text"]]) -> "Table":
    from rich.table import Table

    grid = Table.grid(padding=(0, 2))
    grid.add_column(justify="right", width=5, no_wrap=True)
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid
