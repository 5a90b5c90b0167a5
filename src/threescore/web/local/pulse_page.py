"""Pulse, as the front page and as a file to pass on."""

from typing import NamedTuple

from threescore.history.reports.filters import Filters
from threescore.history.reports.pulse import Example, LocalPulse, local_pulse
from threescore.history.reports.task_detail import TurnDetail, turns_of
from threescore.history.store.database import Store
from threescore.web.local import words
from threescore.web.pulse_view import PulseView
from threescore.web.rendering import Frame, render


class Quote(NamedTuple):
    example: Example
    detail: TurnDetail


class PulsePage(NamedTuple):
    local: LocalPulse
    view: PulseView
    weak: Quote | None
    good: Quote | None


def pulse_page(store: Store, filters: Filters, *, with_prompts: bool = True) -> PulsePage:
    local = local_pulse(store, filters)
    weak, good = (_quote(store, one) if one and with_prompts else None for one in (local.weak, local.good))
    return PulsePage(local, PulseView(local.pulse), weak, good)


def pulse_file(store: Store, filters: Filters, *, with_prompts: bool) -> str:
    """One page that loads nothing and runs nothing."""
    shown = pulse_page(store, filters, with_prompts=with_prompts)
    return render("local/pulse_file.html", Frame("threescore"), words=words, filters=filters, shown=shown)


def _quote(store: Store, example: Example) -> Quote | None:
    """The example's turn, which has the signals to highlight."""
    for detail in turns_of(store, example.session, example.task):
        if (detail.turn.text, detail.score.score) == (example.text, example.score):
            return Quote(example, detail)
    return None
