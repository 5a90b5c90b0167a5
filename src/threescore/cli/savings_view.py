"""Savings over many sessions, drawn for the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from threescore.base.text import counted
from threescore.cli.drawing import section
from threescore.cli.session_view import BLANK, against_shown, shown_table
from threescore.history.reports.savings import GIVEN_BACK, Savings
from threescore.scoring.notation import compact, dollars, number, percent


def draw_savings(savings: Savings, *, projected: bool) -> Iterator[RenderableType]:
    title = "Projected from logs" if projected else "Measured live"
    headline = against_shown(savings.saved_against_shown, savings.shown_tokens, projected=projected)
    parts = [Text(headline, "cyan"), *map(Text, _findings(savings, projected)), BLANK]
    notes = Text(" ".join(_assumptions(savings, projected)), "dim")
    parts += [notes, BLANK] if notes else []
    families = shown_table("Family", [*savings.families, savings.total])
    yield from section(title, counted(savings.sessions, "session"), *parts, families)
    yield from section("Most left unsummarised", "", shown_table("Command", savings.least_summarized))
    if savings.waste:
        lines = [
            Text.assemble(
                f"{row.title}: {row.count:,}, {compact(row.tokens)} tokens", (f"\n  {row.advice}", "dim")
            )
            for row in savings.waste
        ]
        yield from section("Waste", "", *lines)


def _findings(savings: Savings, projected: bool) -> Iterator[str]:
    if projected and savings.saved_against_shown > 0:
        share = percent(savings.deliverable_tokens / savings.shown_tokens)
        yield f"The hooks can deliver {savings.deliverable_tokens:,} of them today, or {share} of the whole."
    if worth := savings.worth:
        shares = f"{number(100 * worth.low_share, 1)}% to {number(100 * worth.high_share, 1)}%"
        beside = f"of {worth.bill.price}" if projected else f"on top of the {worth.bill.price} spent"
        yield (
            f"That is worth about {shares} of these sessions' bill:"
            f" {dollars(worth.low_usd)} to {dollars(worth.high_usd)} {beside}."
        )
    elif savings.saved_against_shown:
        yield "Its share of the bill is unknown: no call with a price is logged after these commands."
    if fetched := savings.fetched_back:
        after = f"{fetched.commands:,} of {savings.total.summarized:,} summaries"
        taken = f" Those {fetched.tokens:,} tokens are already taken off." if fetched.commands else ""
        yield f"The agent fetched raw output back after {after}.{taken}"
    else:
        yield "How often the agent would fetch raw output back is unknown until the hooks run."


def _assumptions(savings: Savings, projected: bool) -> Iterator[str]:
    if savings.worth:
        yield "Each saved token is priced at list price, for every later call that would have carried it."
        reach = "counts only what the hooks deliver, and " if projected else ""
        yield f"The low end {reach}gives {percent(GIVEN_BACK)} back for fetching."
        yield "Both ends assume that the agent works the same way; `threescore bench compare` tests that."
    if savings.unmeasured_commands:
        yield f"Left out: {counted(savings.unmeasured_commands, 'command')} with no logged output."
