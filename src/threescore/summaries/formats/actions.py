"""Logs of GitHub Actions, from `gh run view --log`."""

from threescore.summaries.alarms import is_alarming
from threescore.summaries.page import GONE, HELD, Page

_SETTING_UP = (
    r"##\[group\](?:Operating System|Runner Image.*|GITHUB_TOKEN Permissions|Getting Git version info"
    r"|Initializing the repository|Disabling automatic garbage collection|Setting up auth"
    r"|Fetching the repository|Determining the checkout info|Checking out the ref|Environment details"
    r"|Run [\w./-]+@[\w.]+)"
)
_NOISE = (
    r"##\[endgroup\]",
    r"\[command\]\S*/(?:git|tar) .*",
    r"Download action repository .*|Getting action download info|Prepare (?:workflow|all) .*",
    r"Secret source: .*|Current runner version: .*|shell: /\S+ .*",
    r"Temporarily overriding HOME=.*|Adding repository directory to .*",
    r"Post job cleanup\.|Cleaning up orphan processes|http\.https://github\.com/\.extraheader",
    r"Received \d+ of \d+ .*",
)


def read(page: Page) -> None:
    for start, _ in page.find(_SETTING_UP):
        end = page.next_match(r"##\[(?:endgroup|group|error)\]", start + 1)
        if page.line(end) == "##[endgroup]":
            first = start + page.lines[start].startswith("##[group]Run ")
            page.mark((i for i in range(first, end) if not _is_trouble(page.lines[i])), GONE)
    page.drop_noise(_NOISE)
    for index, match in page.find(r"##\[error\](.*)"):
        page.mark([index], HELD)
        page.fail(page.labels.get(index) or match[1], message=match[1])


def _is_trouble(line: str) -> bool:
    """An indented line is an action's input, such as `fail-on-cache-miss: false`."""
    return not line.startswith(" ") and is_alarming(line)
