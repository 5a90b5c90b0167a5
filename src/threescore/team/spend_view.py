"""What the team's Pulse adds to the local one's view: spend, and the commonest kinds of finding."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta

from threescore.base.text import counted, listed
from threescore.scoring.notation import day, dollars, percent
from threescore.scoring.rounding import round_half_up
from threescore.scoring.spend.calls import CAUSES
from threescore.scoring.view import Figure, Section, Tone
from threescore.team.spend import FEWEST_PEOPLE, SpendSpan, SpendSplit, add_splits
from threescore.team.wire import MICRODOLLARS

FINDING_TITLES = {
    "fresh-start": "Start a new session for a new task",
    "compact-earlier": "Compact earlier",
    "cache-lifetime": "Change how long the cache is kept",
    "fixed-context": "Trim what every session loads",
    "summaries": "Turn on summaries of output",
    "standing-rule": "Write down a rule that keeps being repeated",
}
_CAUSES = {**CAUSES, "prompts": "Prompts"}
_MOST_ROWS = 12
_OPT_IN = "threescore submit --from-logs"


def spend_sections(spans: Sequence[SpendSpan], senders: int, *, is_own: bool) -> list[Section]:
    """`senders` is how many people have sent a cost, in any period."""
    if not spans:
        return [Section("Spend", text=_why_no_spend(senders, is_own), wide=True)]
    total, floor = sum(span.microdollars for span in spans), any(span.floor for span in spans)
    causes, models = add_splits([one.causes for one in spans]), add_splits([one.models for one in spans])
    text = f"From {_days(spans)}, in whole weeks."
    if not is_own:
        text += f" {counted(senders, 'person', 'people')} send their cost."
    closing = "Dollars are list prices. On a subscription, read them as shares of an allowance."
    if floor:
        closing += " The total is a floor, since some calls have no count or no price."
    return [
        Section(
            "Spend by cause",
            value=_price(total, floor),
            text=text,
            bars=_split_bars(causes, total, _CAUSES),
            closing=closing + _pooling_note(causes, "cause"),
            wide=True,
        ),
        Section(
            "Spend by model",
            bars=_split_bars(models, total, {}),
            closing=_pooling_note(models, "model").strip(),
        ),
        _by_week(spans, is_own),
    ]


def finding_sections(kinds_of_each: Sequence[Sequence[str]]) -> list[Section]:
    people = len(kinds_of_each)
    section = Section(
        "Commonest findings", "What threescore improve suggested at each person's last submit.", wide=True
    )
    if people < FEWEST_PEOPLE:
        text = f"They appear once {FEWEST_PEOPLE} people send theirs. So far: {people}."
        return [section._replace(text=text)] if people else []
    counts = Counter(kind for kinds in kinds_of_each for kind in kinds)
    bars = [
        Figure(FINDING_TITLES.get(kind, kind), f"{count:,} of {people:,}", "", _share(count, people))
        for kind, count in sorted(counts.items(), key=_largest_first)[:_MOST_ROWS]
    ]
    if not bars:
        return [section._replace(text=f"None, for any of {people:,} people.")]
    text = "Run threescore improve to see your own, with the change to make."
    return [section._replace(text=text, bars=bars)]


def _why_no_spend(senders: int, is_own: bool) -> str:
    if is_own:
        return "No cost is known for this period." + ("" if senders else f" To send yours, run: {_OPT_IN}")
    if senders >= FEWEST_PEOPLE:
        return "No cost is known for this period."
    return (
        f"It appears once {FEWEST_PEOPLE} people send their cost, so that nobody's can be worked out. "
        f"So far: {senders}. To send yours, run: {_OPT_IN}"
    )


def _split_bars(split: SpendSplit, total: int, words: Mapping[str, str]) -> list[Figure]:
    def bar(label: str, amount: int, floor: bool = False, tone: Tone = "accent") -> Figure:
        return Figure(label, _price(amount, floor), percent(amount / total), _share(amount, total), tone=tone)

    rows = sorted(split.named.items(), key=_largest_first)
    bars = [bar(words.get(name, name), amount, name in split.pooled_names) for name, amount in rows]
    if rest := rows[_MOST_ROWS:]:
        bars[_MOST_ROWS:] = [bar(f"{len(rest):,} more", sum(amount for _, amount in rest))]
    if split.pooled:
        pooled = bar("Pooled", split.pooled, tone="neutral")
        bars.append(pooled._replace(aside=f"{pooled.aside}: {listed(sorted(split.pooled_names), 4)}"))
    return bars


def _pooling_note(split: SpendSplit, what: str) -> str:
    note = f" In weeks when fewer than {FEWEST_PEOPLE} people spent on a {what}, it is pooled with others."
    return note if split.pooled else ""


def _by_week(spans: Sequence[SpendSpan], is_own: bool) -> Section:
    shown, notes = spans[-_MOST_ROWS:], []
    weeks = [(span.last - span.first).days // 7 + 1 for span in shown]
    weekly = [span.microdollars / count for span, count in zip(shown, weeks, strict=True)]
    bars = [
        Figure(
            _days([span]),
            _price(span.microdollars, span.floor),
            counted(count, "week") if count > 1 else "",
            _share(mean, max(weekly)),
        )
        for span, count, mean in zip(shown, weeks, weekly, strict=True)
    ]
    if earlier := spans[:-_MOST_ROWS]:
        amount = _price(sum(span.microdollars for span in earlier), any(span.floor for span in earlier))
        notes.append(f"Before these: {amount}.")
    if max(weeks) > 1:
        if not is_own:
            notes.append(f"Weeks are joined until {FEWEST_PEOPLE} people spent in them.")
        notes.append("A bar's length is the mean for a week.")
    return Section("Spend by week", bars=bars, closing=" ".join(notes))


def _days(spans: Sequence[SpendSpan]) -> str:
    first, last = spans[0].first, spans[-1].last + timedelta(6)
    return f"{day(first).removesuffix(f' {last.year}')} to {day(last)}"


def _price(microdollars: int, floor: bool) -> str:
    return ("≥ " if floor else "") + dollars(microdollars / MICRODOLLARS)


def _share(part: float, whole: float) -> int:
    return round_half_up(100 * part / whole)


def _largest_first(row: tuple[str, int]) -> tuple[int, str]:
    return -row[1], row[0]
