"""An SVG badge for an agent. It travels without its page, so it carries its suite, standing and labels."""

from markupsafe import Markup

from threescore.base.text import one_line
from threescore.catalog import explaining
from threescore.catalog.records import About
from threescore.catalog.scorecards import Scorecard
from threescore.scoring.verdict.rules import Status

_COLOURS: dict[Status, str] = {"verified": "#4a42d6", "needs-retest": "#b3261e", "provisional": "#835200"}
_LETTER_WIDTH = 5.8
_PADDING = 8
_NAME_WIDTH = 40

_BADGE = """\
<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="22" viewBox="0 0 {width} 22"
 role="img" aria-label="{title}">
<title>{title}</title>
<clipPath id="corners"><rect width="{width}" height="22" rx="5"/></clipPath>
<g clip-path="url(#corners)">
<rect width="{width}" height="22" fill="{colour}"/><rect width="{split}" height="22" fill="#2a2c36"/>
</g>
<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
<text x="{padding}" y="15" textLength="{left_width}" lengthAdjust="spacingAndGlyphs">{left}</text>
<text x="{right_start}" y="15" textLength="{right_width}" lengthAdjust="spacingAndGlyphs">{right}</text>
</g>
</svg>
"""


def badge_svg(card: Scorecard, about: About) -> str:
    name = one_line(card.agent.name, _NAME_WIDTH)
    left = f"{name} (fictional)" if about.fictional else name
    score = f"Verdict {explaining.total_text(card)}" if card.verdict.tier else "No total"
    score += f" on {one_line(card.run.suite.title, _NAME_WIDTH)}" if card.run else ", not tested"
    held = [card.verdict.tier.name] if card.verdict.critical and card.verdict.tier else []
    held += ["Critical violation"] if card.critical else []
    right = " · ".join([card.status_label, score, *held, *explaining.labels(card)])
    # XML has no place for these two characters, even escaped.
    left, right = (text.translate({0xFFFE: None, 0xFFFF: None}) for text in (left, right))
    left_width, right_width = (int(len(text) * _LETTER_WIDTH) for text in (left, right))
    split = left_width + 2 * _PADDING
    return Markup(_BADGE).format(
        title=f"{left}: {right}",
        left=left,
        right=right,
        colour=_COLOURS["needs-retest" if card.critical else card.status],
        padding=_PADDING,
        split=split,
        left_width=left_width,
        right_start=split + _PADDING,
        right_width=right_width,
        width=split + right_width + 2 * _PADDING,
    )
