"""`verdict site`: checks a catalogue, and only then builds from it."""

from datetime import date
from pathlib import Path

from msgspec.structs import replace

from threescore.base.errors import ThreescoreError
from threescore.catalog.checking import check_catalog, errors_in
from threescore.catalog.loading import Catalog, load_catalog
from threescore.catalog.local_paths import without_folders
from threescore.catalog.problems import refusal
from threescore.catalog.records import StoredResult
from threescore.catalog.scorecards import all_scorecards
from threescore.web.site.folder import replace_site
from threescore.web.site.pages import VerdictSite

_READ_AS_CATALOGUE = ("agents", "suites", "results", "faults")


def build_site(root: Path, out: Path, as_of: date) -> int:
    """Returns the number of pages."""
    if any(out.resolve().is_relative_to((root / folder).resolve()) for folder in _READ_AS_CATALOGUE):
        raise ThreescoreError(f"{out} is among the catalogue's own files.", fix="Choose another --out.")
    catalog = _without_local_paths(load_catalog(root))
    cards = all_scorecards(catalog, as_of)
    if errors := errors_in(check_catalog(catalog, cards)):
        raise refusal(errors, "Nothing was built. `threescore verdict check` lists every fault.")
    written = replace_site(out, VerdictSite(catalog, cards, as_of).files())
    return sum(name.endswith(".html") for name in written)


def _without_local_paths(catalog: Catalog) -> Catalog:
    """The first release stored an agent's errors with the operator's folders in them."""

    def cleaned(stored: StoredResult) -> StoredResult:
        result = stored.result
        if result.origin != "bench":
            return stored
        found = result.violations and [
            replace(each, evidence=without_folders(each.evidence)) for each in result.violations
        ]
        return replace(stored, result=replace(result, notes=without_folders(result.notes), violations=found))

    results = {agent: list(map(cleaned, own)) for agent, own in catalog.results.items()}
    faults = {
        agent: [(slot, replace(fault, message=without_folders(fault.message))) for slot, fault in own]
        for agent, own in catalog.faults.items()
    }
    return replace(catalog, results=results, faults=faults)
