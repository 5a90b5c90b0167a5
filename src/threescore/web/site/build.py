"""`verdict site`: checks a catalogue, and only then builds from it."""

from datetime import date
from pathlib import Path

from threescore.base.errors import ThreescoreError
from threescore.catalog.checking import check_catalog, errors_in
from threescore.catalog.loading import load_catalog
from threescore.catalog.problems import refusal
from threescore.catalog.scorecards import all_scorecards
from threescore.web.site.folder import replace_site
from threescore.web.site.pages import VerdictSite

_READ_AS_CATALOGUE = ("agents", "suites", "results", "faults")


def build_site(root: Path, out: Path, as_of: date) -> int:
    """Returns the number of pages."""
    if any(out.resolve().is_relative_to((root / folder).resolve()) for folder in _READ_AS_CATALOGUE):
        raise ThreescoreError(f"{out} is among the catalogue's own files.", fix="Choose another --out.")
    catalog = load_catalog(root)
    cards = all_scorecards(catalog, as_of)
    if errors := errors_in(check_catalog(catalog, cards)):
        raise refusal(errors, "Nothing was built. `threescore verdict check` lists every fault.")
    written = replace_site(out, VerdictSite(catalog, cards, as_of).files())
    return sum(name.endswith(".html") for name in written)
