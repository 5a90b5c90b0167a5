"""npm, pnpm and Yarn. Bun prints little that could go."""

from threescore.summaries.page import HELD, Page
from threescore.summaries.toolkit.lists import listed

_NOISE = (
    r"npm (?:error|ERR!|warn|WARN|notice)",
    r"npm notice (?:New \w+ version of npm|Changelog:|To update run:).*",
    r"npm (?:http fetch GET 200|http cache|timing) .*",
    r"\d+ packages? (?:is|are) looking for funding|  run `npm fund` for details",
    r"Progress: resolved \d+, reused \d+, downloaded \d+, added \d+",
    r"\[\d/\d\] (?:Resolving|Fetching|Linking|Building fresh|Validating) [\w.]+\.\.\.",
    r"info Visit \S+ for documentation about this command\.",
    r"➤ YN0000: [┌└] .*|➤ YN0013: .*",
)
_DEPRECATED = r"npm (?:warn|WARN) deprecated (\S+): .*"
_MOST_DEPRECATIONS = 3


def read(page: Page) -> None:
    page.drop_noise(_NOISE)
    deprecated = page.find(_DEPRECATED)
    if len(deprecated) > _MOST_DEPRECATIONS:
        page.rewrite(deprecated[0][0], f"npm warn deprecated {listed([match[1] for _, match in deprecated])}")
        page.drop(*(index for index, _ in deprecated[1:]))
    for heading, _ in page.find("info All dependencies"):
        rows = range(heading + 1, page.next_match(r"(?![├└]─ )", heading + 1))
        page.rewrite(heading, f"{page.lines[heading]}: {listed([page.lines[row][3:] for row in rows])}")
        page.drop(*rows)
    for index, code in page.find(r"npm (?:error|ERR!) code (E[A-Z]\w+|E\d+)"):
        page.mark([index], HELD)
        page.fail(f"npm {code[1]}")
