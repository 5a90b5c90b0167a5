"""A cache that lasts too short a time for the person's pauses, or longer than they need."""

from collections import Counter
from collections.abc import Iterator

from threescore.agents import title_of
from threescore.agents.live.setup.tuning import tuning_of
from threescore.base.text import counted
from threescore.improve.edits import SettingEdit
from threescore.improve.finding import HabitRange, ImproveFinding, ProposedChange
from threescore.improve.past import Past
from threescore.improve.pricing import price_change
from threescore.improve.wording import set_in_file
from threescore.scoring.notation import percent
from threescore.scoring.spend.rebuilds import LONG_CACHE_SECONDS, SHORT_CACHE_SECONDS
from threescore.scoring.spend.replay_terms import CAUTIOUS, ReplayHabits

# These say what the lifetime is now. An agent's default changes with its version and the plan.
_LATEST_SESSIONS = 5
_WORDS = {
    LONG_CACHE_SECONDS: (
        "an hour",
        "Each cost you the cache, which an hour's lifetime would have kept.",
        f"Every write pays the hour's higher price. Of what was lost in such pauses,"
        f" {percent(CAUTIOUS.caches_kept)} is kept (cautious), or all (hopeful).",
    ),
    SHORT_CACHE_SECONDS: (
        "5 minutes",
        "That is too few to repay the higher price of writing a cache that lasts an hour.",
        f"Each such pause loses the cache, but for {percent(CAUTIOUS.head_cached)} of the fixed context"
        " (cautious), or all of it (hopeful).",
    ),
}


def find(past: Past) -> Iterator[ImproveFinding]:
    for agent, sessions in past.by_agent.items():
        tuning = tuning_of(agent)
        talks = [context.calls for session in sessions for context in session.contexts if context.is_main]
        latest = Counter(
            calls[-1].cache_seconds for calls in talks[-_LATEST_SESSIONS:] if calls[-1].cache_seconds
        )
        if not (tuning and latest):
            continue
        is_short = latest.most_common(1)[0][0] <= SHORT_CACHE_SECONDS
        seconds = LONG_CACHE_SECONDS if is_short else SHORT_CACHE_SECONDS
        setting = tuning.cache_lifetime(seconds)
        if not setting or (edit := SettingEdit.of(setting)).present_value() == edit.value:
            continue
        habits = {agent: HabitRange(*2 * [ReplayHabits(cache_seconds=seconds)])}
        priced, (lifetime, effect, assumption) = price_change(past, habits), _WORDS[seconds]
        calls = [call for calls in talks for call in calls if call.cache_seconds not in (0, seconds)]
        pauses = sum(SHORT_CACHE_SECONDS < call.pause_seconds <= LONG_CACHE_SECONDS for call in calls)
        yield ImproveFinding(
            f"cache-lifetime-{agent}",
            "cache-lifetime",
            f"Keep {title_of(agent)}'s cache for {lifetime}",
            f"{counted(len(calls), 'call')} had {counted(pauses, 'pause')} of 5 to 60 minutes. {effect}",
            ProposedChange(set_in_file(edit), [edit]),
            priced.evidence,
            [agent],
            priced.saving,
            priced.bill,
            [assumption],
            habits,
        )
