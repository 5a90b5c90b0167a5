"""A report as people see it. Its words and tones are settled, so a terminal or a page only draws it."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from threescore.scoring.rate import Rate

Tone = Literal["good", "watch", "risk", "accent", "neutral"]
BAND_TONES: dict[str, Tone] = {"Pass": "good", "Watch": "watch", "Risk": "risk"}


class Badge(NamedTuple):
    text: str
    tone: Tone = "neutral"


class PageLink(NamedTuple):
    """A local page to go on to. Only the live page draws it."""

    label: str
    path: str
    query: Mapping[str, object] = {}
    anchor: str = ""


class Figure(NamedTuple):
    """A labelled value. As a bar it is `percent` long, or a point in its `interval`."""

    label: str
    value: str
    aside: str = ""
    percent: int | None = None
    interval: tuple[int, int] | None = None
    tone: Tone = "accent"


class Quote(NamedTuple):
    """A prompt. A page marks the signals of a `scored` one. `before` is the ask that it followed.

    One that is no prompt is our own note on a session.
    """

    label: str
    text: str
    badge: Badge
    links: Sequence[PageLink] = ()
    scored: bool = False
    before: str = ""
    is_prompt: bool = True


class Section(NamedTuple):
    """One finding. Any part may be left out; the rest are drawn in this order.

    `beside` is a second headline figure. A `wide` section takes a whole row of a page.
    `command` is one for the person to run.
    """

    title: str
    note: str = ""
    value: str = ""
    badge: Badge | None = None
    text: str = ""
    facts: Sequence[Figure] = ()
    trend: Sequence[Figure] = ()
    bars: Sequence[Figure] = ()
    quotes: Sequence[Quote] = ()
    closing: str = ""
    links: Sequence[PageLink] = ()
    beside: Figure | None = None
    wide: bool = False
    command: str = ""


def rate_figure(label: str, rate: Rate, tone: Tone = "accent") -> Figure:
    if rate.low is None or rate.high is None:
        return Figure(label, str(rate), "no tasks", tone=tone)
    aside = f"{rate.count:,} of {rate.total:,}, likely {rate.low}–{rate.high}%"
    return Figure(label, str(rate), aside, rate.percent, (rate.low, rate.high), tone)
