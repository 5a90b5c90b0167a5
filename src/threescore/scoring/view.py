"""A report as people see it. Its words and tones are settled, so a terminal or a page only draws it."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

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


class Figure(NamedTuple):
    """A labelled value. As a bar it is `percent` long, or a point in its `interval`."""

    label: str
    value: str
    aside: str = ""
    percent: int | None = None
    interval: tuple[int, int] | None = None
    tone: Tone = "accent"


class Quote(NamedTuple):
    label: str
    text: str
    badge: Badge
    links: Sequence[PageLink] = ()


class Section(NamedTuple):
    """One finding. Any part may be left out; the rest are drawn in this order."""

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
