"""pip and uv."""

from threescore.summaries.page import Page
from threescore.summaries.toolkit.lists import listed, runs_of
from threescore.summaries.toolkit.progress import drop_progress

_NOISE = (
    r" *(?:Downloading|Using cached) \S+ \([\d.]+ ?(?:[kMG]i?B|KiB|bytes)\)| +Downloaded [\w.-]+",
    r" [━╸╺ ]+ [\d.]+/[\d.]+ .*",
    r" +(?:Installing|Getting|Preparing|Building|Checking) .+(?:: started|status 'done'| \.\.\. done)",
    r" +(?:Created wheel for|Stored in directory:) .*",
    r" +(?:Attempting uninstall: \S+|Uninstalling \S+:|Found existing installation: .*)",
    r"\[notice\] (?:A new release of pip|To update, run).*",
)
_SATISFIED = r"Requirement already satisfied: ([\w.-]+).* \(([^()\s]+)\)"


def read(page: Page) -> None:
    page.drop_noise(_NOISE)
    drop_progress(page, r"Collecting [\w.\[\],-]+(?:[<>=!~]\S+)?(?: \(from .+\))?")
    if page.find(r"Successfully installed .*"):
        page.drop_matching(r"Installing collected packages: .*")
    satisfied = page.find(_SATISFIED)
    if len(satisfied) > 1:
        packages = list(dict.fromkeys(f"{match[1]} {match[2]}" for _, match in satisfied))
        page.rewrite(satisfied[0][0], f"Requirement already satisfied: {listed(packages)}")
        page.drop(*(index for index, _ in satisfied[1:]))
    for first, *others in runs_of([index for index, _ in page.find(r" \+ [\w.-]+==\S+")]):
        page.rewrite(first, " + " + " ".join(page.lines[index][3:] for index in (first, *others)))
        page.drop(*others)
