"""Logs of GitHub Actions, from `gh run view --log`."""

from threescore.summaries.alarms import is_alarming
from threescore.summaries.page import GONE, HELD, Page

_SETTING_UP = (
    r"##\[group\](?:Operating System|Runner Image.*|GITHUB_TOKEN Permissions|Getting Git version info"
    r"|Initializing the repository|Disabling automatic garbage collection|Setting up auth|Fetching the repository"
    r"|Determining the checkout info|Checking out the ref|Environment details|Run [\w./-]+@[\w.]+)"
)
_NOISE = (
    r"##\[endgroup\]|\[command\]\S*/(?:git|tar) .*|Download action repository .*|Prepare (?:workflow|all) .*"
    r"|Getting action download info|Secret source: .*|Current runner version: .*|Post job cleanup\."
    r"|Temporarily overriding HOME=.*|Adding repository directory to .*|Cleaning up orphan processes"
    r"|Received \d+ of \d+ .*|http\.https://github\.com/\.extraheader|shell: /\S+ .*"
)


def read(page: Page) -> None:
    for start, _ in page.find(_SETTING_UP):
        end = page.next_match(r"##\[(?:endgroup|group|error)\]", start + 1)
        if page.line(end) == "##[endgroup]":
            first = start + page.lines[start].startswith("##[group]Run ")
            page.mark((i for i in range(first, end) if not _is_trouble(page.lines[i])), GONE)
    page.drop_matching(_NOISE)
    for index, match in page.find(r"##\[error\](.*)"):
        page.mark([index], HELD)
        page.fail(page.labels.get(index) or match[1], message=match[1])


def _is_trouble(line: str) -> bool:
    """An indented line is an action's input, such as `fail-on-cache-miss: false`."""
    return not line.startswith(" ") and is_alarming(line)
