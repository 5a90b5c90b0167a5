"""The transfer of layers by docker build, pull and push."""

from threescore.summaries.page import Page

_STATES = (
    *("Pulling fs layer", "Waiting", "Verifying Checksum", "Download complete", "Pull complete"),
    *("Already exists", "Preparing", "Pushed", "Layer already exists"),
)
_NOISE = (
    r"#\d+ sha256:[0-9a-f]{64} [\d.]+\w?B / [\d.]+\w?B(?: [\d.]+s)?(?: done)?",
    r"#\d+ extracting sha256:[0-9a-f]{64}(?: [\d.]+s)?(?: done)?",
    rf"[0-9a-f]{{12}}: (?:{'|'.join(_STATES)})",
)


def read(page: Page) -> None:
    page.drop_noise(_NOISE)
