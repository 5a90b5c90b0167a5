"""Conversations that grew so large that summarising them would have cost less than carrying them."""

from collections.abc import Iterator, Sequence

from threescore.agents import title_of
from threescore.agents.live.setup.tuning import CompactionChoice, tuning_of
from threescore.base.text import counted
from threescore.improve.edits import SettingEdit
from threescore.improve.finding import HabitRange, ImproveFinding, ProposedChange
from threescore.improve.past import Past, PastSession
from threescore.improve.pricing import REREADING, price_change, savings_by_session
from threescore.improve.wording import set_in_file
from threescore.scoring.notation import compact, percent
from threescore.scoring.spend.replay_terms import CAUTIOUS, HOPEFUL, ReplayHabits

_SIZES = (70_000, 90_000, 110_000, 130_000, 160_000, 200_000, 250_000, 300_000, 400_000, 600_000)
# Each compaction loses something, so a larger size is chosen if it saves this share of the most.
_NEARLY = 0.9
_SMALL_STEP = 0.7
_ASSUMPTIONS = (
    f"Each compaction pays for its own call, and for a summary of {compact(CAUTIOUS.summary_tokens)} tokens"
    f" (cautious) or {compact(HOPEFUL.summary_tokens)} (hopeful). Those that really happened still do.",
    REREADING,
)


def find(past: Past) -> Iterator[ImproveFinding]:
    for agent, sessions in past.by_agent.items():
        if not (choice := _best_choice(agent, sessions)) or _is_about_set(choice):
            continue
        habits = {agent: HabitRange(*2 * [ReplayHabits(compaction=choice.habit)])}
        priced, edit, size = price_change(past, habits), SettingEdit.of(choice.setting), choice.habit.at
        large = sum(
            call.tokens.dollars(call.rates)
            for session in sessions
            for context in session.contexts
            for call in context.calls
            if call.tokens.context > size
        )
        yield ImproveFinding(
            f"compact-earlier-{agent}",
            "compact-earlier",
            f"Have {title_of(agent)} compact at {compact(round(size, -3))} tokens",
            f"Calls with more context than that were {percent(large / priced.bill)} of its bill."
            f" It would have compacted {counted(priced.restarts, 'more time')}.",
            ProposedChange(set_in_file(edit), [edit]),
            priced.evidence,
            [agent],
            priced.saving,
            priced.bill,
            _ASSUMPTIONS,
            habits,
            from_tokens=size,
        )


def _is_about_set(choice: CompactionChoice) -> bool:
    """History from before a setting was made would credit a small step with all of the saving."""
    present = SettingEdit.of(choice.setting).present_value()
    return isinstance(present, int | float) and float(choice.setting.value) > present * _SMALL_STEP


def _best_choice(agent: str, sessions: Sequence[PastSession]) -> CompactionChoice | None:
    tuning = tuning_of(agent)
    peaks = [
        (max(call.tokens.context for context in one.contexts for call in context.calls), one)
        for one in sessions
        if any(one.bills)
    ]
    savings: dict[CompactionChoice, float] = {}
    for choice in filter(None, map(tuning.compaction, reversed(_SIZES)) if tuning else ()):
        if touched := [one for peak, one in peaks if peak >= choice.habit.at]:
            replays = savings_by_session(touched, ReplayHabits(compaction=choice.habit), CAUTIOUS)
            if any(one.restarts for one in replays):
                savings[choice] = sum(one.dollars for one in replays)
        # Savings rise to one peak as the size comes down, give or take where each compaction happens to fall.
        if len(last := list(savings.values())[-3:]) == 3 and last[0] > last[1] > last[2]:
            break
    most = max(savings.values(), default=0)
    good = [choice for choice, saved in savings.items() if saved >= min(most, most * _NEARLY)]
    return good[0] if good else None
