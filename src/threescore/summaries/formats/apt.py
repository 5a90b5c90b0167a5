"""apt and dpkg, as seen in set-up scripts and image builds."""

from threescore.summaries.page import Page
from threescore.summaries.toolkit.progress import drop_progress

_NOISE = (
    r"(?:Reading package lists|Building dependency tree|Reading state information)\.\.\.(?: Done)?",
    r"(?:Get|Hit):\d+ .*",
    r"Selecting previously unselected package \S+|Preparing to unpack \S+ \.\.\.",
    r"\(Reading database \.\.\..*",
    r"Processing triggers for .* \.\.\.",
)


def read(page: Page) -> None:
    page.drop_noise(_NOISE)
    drop_progress(page, r"(?:Unpacking|Setting up) \S+ \(\S+\)(?: over \(\S+\))? \.\.\.")
