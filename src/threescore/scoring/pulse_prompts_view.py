"""What Pulse says of the prompt checklist, and of whether it makes any difference to these tasks."""

from collections.abc import Sequence

from threescore.base.text import counted
from threescore.scoring.prompt import HABITS
from threescore.scoring.prompt.rules import DIMENSIONS
from threescore.scoring.pulse import HabitGain, HabitOutcomes, Outcomes, Pulse
from threescore.scoring.rate import FEWEST_TASKS_TO_COMPARE
from threescore.scoring.view import BAND_TONES, Badge, Figure, Quote, Section, rate_figure


def habit_to_show(pulse: Pulse) -> HabitGain | None:
    """One that goes with better outcomes, else one with enough tasks to tell; of those, the most points."""

    def standing(gain: HabitGain) -> tuple[bool, bool]:
        outcomes = pulse.habit_outcomes[gain.id]
        return _helps(outcomes), not _is_untried(outcomes)

    return max(pulse.habits, key=standing, default=None)


def habit(pulse: Pulse, examples: Sequence[Quote]) -> Section | None:
    if not (gain := habit_to_show(pulse)):
        return None
    kept, not_kept = outcomes = pulse.habit_outcomes[gain.id]
    rates = {
        "First-try wins, with it": kept.wins,
        "First-try wins, without": not_kept.wins,
        "No correction, with it": kept.uncorrected,
        "No correction, without": not_kept.uncorrected,
    }
    advice = HABITS[gain.id].advice
    closing = (
        "Tasks are split by whether their opening request kept the habit."
        f" It would add {counted(gain.points, 'point')} to the score of {counted(gain.prompts, 'prompt')}."
    )
    if _helps(outcomes):
        badge = Badge("Worth trying", "good")
        text = f"Tasks that opened this way went better, though they may have been easier ones. {advice}"
    elif _is_untried(outcomes):
        badge = Badge("Too few tasks to tell")
        text = f"That takes {FEWEST_TASKS_TO_COMPARE} tasks with it and as many without. {advice}"
    else:
        worse = _is_ahead(not_kept, kept)
        badge, examples = Badge("No sign that it helps" if worse else "No clear difference"), ()
        text = (
            "Tasks that opened this way went worse. They may have been harder ones."
            if worse
            else "These tasks show no difference with it or without, beyond chance."
        ) + " No other habit on the checklist shows a gain either."
        untried = [
            HABITS[one.id].title.lower() for one in pulse.habits if _is_untried(pulse.habit_outcomes[one.id])
        ]
        text += f" Too few tasks to tell: {', '.join(untried)}." if untried else ""
    return Section(
        f"Habit: {HABITS[gain.id].title}",
        badge=badge,
        text=text,
        bars=[rate_figure(label, rate) for label, rate in rates.items()],
        quotes=examples,
        closing=closing,
        wide=True,
    )


def _is_untried(outcomes: HabitOutcomes) -> bool:
    return outcomes.kept.wins.thin or outcomes.not_kept.wins.thin


def _helps(outcomes: HabitOutcomes) -> bool:
    return _is_ahead(outcomes.kept, outcomes.not_kept) and not _is_ahead(outcomes.not_kept, outcomes.kept)


def _is_ahead(one: Outcomes, other: Outcomes) -> bool:
    """On either rate. Every habit gets these two tries, so the bar is that for a pair picked from many."""
    return any(mine.exceeds(theirs, picked=True) for mine, theirs in zip(one, other, strict=True))


def bands(pulse: Pulse) -> Section | None:
    requests, questions = pulse.requests, pulse.questions
    if not pulse.scored.prompts:
        return None
    section = Section("Requests for work", "The score is a checklist, not a forecast.", text="None.")
    if questions.prompts:
        apart = (
            f"Counted apart: {counted(questions.prompts, 'question')}, with a mean of {questions.mean_score}."
        )
        section = section._replace(closing=apart)
    if not requests.prompts:
        return section
    bars = [
        Figure(band, str(share), counted(share.count, "request"), share.percent, tone=BAND_TONES[band])
        for band, share in requests.bands.items()
    ]
    text = f"{counted(requests.prompts, 'request')}, with a mean of {requests.mean_score} out of 100."
    return section._replace(text=text, bars=bars)


def dimensions(pulse: Pulse) -> Section | None:
    bars = [
        Figure(DIMENSIONS[name].title, str(mean), DIMENSIONS[name].asks, mean)
        for name, mean in pulse.requests.dimensions.items()
    ]
    section = Section("The four dimensions", "The mean of those requests, out of 100.", bars=bars)
    return section if pulse.requests.prompts else None


def wins_by_band(pulse: Pulse) -> Section | None:
    bars = [rate_figure(band, rate, BAND_TONES[band]) for band, rate in pulse.wins_by_band.items()]
    section = Section(
        "Wins by first ask", "Does a better opening pay?", bars=bars, closing=_band_effect(pulse)
    )
    return section if pulse.wins.total else None


def _band_effect(pulse: Pulse) -> str:
    solid = [(band, rate) for band, rate in pulse.wins_by_band.items() if not rate.thin]
    if len(solid) < 2:
        return f"Too few tasks to say anything: that takes {FEWEST_TASKS_TO_COMPARE} in each of two bands."
    (upper, better), (lower, worse) = solid[0], solid[-1]
    if better.exceeds(worse):
        return f"Tasks that opened with a {upper} won more often than those that opened with a {lower}."
    if worse.exceeds(better):
        return f"Tasks that opened with a {lower} won more often. They may simply have been smaller."
    return f"Any gap between {upper} and {lower} may be chance."
