"""Turns templates into pages that share one look. No page loads from elsewhere."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from threescore import __version__
from threescore.base.text import counted, printable
from threescore.scoring import notation
from threescore.scoring.view import BAND_TONES

_POLICY = "default-src 'none'; style-src {styles}; img-src 'self' data:; form-action 'self'; base-uri 'none'"
# For a server's Content-Security-Policy header. Every page also carries the policy in a meta element.
CONTENT_SECURITY_POLICY = _POLICY.format(styles="'self'") + "; frame-ancestors 'none'"
# What a page with a script adds to either.
SCRIPT_POLICY = "; script-src 'self'; connect-src 'self'"


class Link(NamedTuple):
    label: str
    href: str
    current: bool = False


class Frame(NamedTuple):
    """What surrounds a page. With no `stylesheet` address the styles are embedded in it."""

    name: str
    home: str = ""
    stylesheet: str = ""
    navigation: Sequence[Link] = ()
    script: str = ""


def render(template: str, frame: Frame, **values: object) -> str:
    """The page of a template under web/templates/ that extends base.html."""
    styles = "'self'" if frame.stylesheet else _stylesheet_hash()
    policy = _POLICY.format(styles=styles) + (SCRIPT_POLICY if frame.script else "")
    return environment().get_template(template).render(frame=frame, policy=policy, **values)


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader("threescore.web"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters.update(
        number=notation.number,
        compact=notation.compact,
        percent=notation.percent,
        dollars=notation.dollars,
        duration=notation.duration,
        day=notation.day,
        counted=counted,
    )
    made.globals.update(
        version=__version__, band_tones=BAND_TONES, embedded_styles=lambda: Markup(stylesheet())
    )
    return made


@cache
def stylesheet() -> str:
    """Every part in web/styles/, joined in order of name."""
    parts = sorted(resources.files("threescore.web").joinpath("styles").iterdir(), key=lambda part: part.name)
    return "\n".join(part.read_text(encoding="utf-8") for part in parts if part.name.endswith(".css"))


def _stylesheet_hash() -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(stylesheet().encode()).digest()).decode()}'"


def _as_text(value: object) -> object:
    """Escaping keeps markup out; this also keeps out control characters and direction overrides."""
    if type(value) is str:
        return value if value.isprintable() else printable(value)
    return notation.UNKNOWN if value is None else value
