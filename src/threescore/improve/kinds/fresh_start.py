"""New work that was begun on top of an old conversation."""

from collections.abc import Iterator

from threescore.agents import title_of
from threescore.agents.live.setup.tuning import tuning_of
from threescore.base.folders import settings_file
from threescore.base.text import counted, listed
from threescore.improve.edits import Edit, HooksEdit, SettingEdit
from threescore.improve.finding import HabitRange, ImproveFinding, ProposedChange
from threescore.improve.past import Past
from threescore.improve.pricing import REREADING, price_change
from threescore.scoring.spend.replay_terms import NewWork, ReplayHabits

_HABITS = HabitRange(ReplayHabits(clear_from=NewWork.SURE), ReplayHabits(clear_from=NewWork.LIKELY))
_ASSUMPTIONS = (
    "You clear for each request that is on another branch, or that follows a pause and uses none of the"
    " earlier"
    " files (cautious); or for questions too, and where up to half of the files are the same (hopeful).",
    REREADING,
)


def find(past: Past) -> Iterator[ImproveFinding]:
    habits = {
        agent: _HABITS
        for agent, sessions in past.by_agent.items()
        if (tuning := tuning_of(agent))
        and tuning.can_hold_prompts
        and any(call.new_work for one in sessions for context in one.contexts for call in context.calls)
    }
    hold = SettingEdit(settings_file(), ("advice", "hold_cold_prompts"), True)
    hooks = list(filter(None, map(HooksEdit.if_missing, habits)))
    edits: list[Edit] = [*([] if hold.present_value() is True else [hold]), *hooks]
    if not (habits and edits):
        return
    priced = price_change(past, habits)
    summary = (
        f"Set {hold} in threescore's settings. A prompt to a large conversation whose cache has gone cold is"
        " then held once, with its price, so that you can clear first. A change of branch holds nothing,"
        " so remember to clear then."
    )
    if hooks:
        summary += f" This installs the hooks in {listed([title_of(edit.agent) for edit in hooks])}."
    yield ImproveFinding(
        "fresh-start",
        "fresh-start",
        "Start afresh for new work",
        f"{counted(priced.restarts, 'time')}, new work after a pause or on another branch carried the old"
        " conversation along, and paid for it at every call.",
        ProposedChange(summary, edits),
        priced.evidence,
        list(habits),
        priced.saving,
        priced.bill,
        _ASSUMPTIONS,
        habits,
        needs_hooks=True,
    )
