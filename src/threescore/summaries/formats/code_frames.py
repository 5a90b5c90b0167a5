"""Excerpts of source with line numbers and a pointer, as Babel, Biome, Bun and Playwright draw them."""

from threescore.summaries.page import Page
from threescore.summaries.toolkit.failures import trim_code_frames


def read(page: Page) -> None:
    trim_code_frames(page, range(len(page)))
