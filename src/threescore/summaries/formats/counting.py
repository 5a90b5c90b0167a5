"""Bare numbers that count up by one, as from seq. Any others are data, and stay."""

from itertools import groupby

from threescore.summaries.page import Page

_FEWEST = 20


def read(page: Page) -> None:
    numbers = [index for index, _ in page.find(r"[1-9][0-9]{0,17}")]
    # Along a run, both the line and its number keep pace with the place in this list.
    offsets = [(index - place, int(page.lines[index]) - place) for place, index in enumerate(numbers)]
    for _, pairs in groupby(zip(offsets, numbers, strict=True), key=lambda pair: pair[0]):
        run = [index for _, index in pairs]
        if len(run) >= _FEWEST:
            page.drop(*run[1:-1])
            page.note(run[0], f"… {len(run) - 2:,} lines, counting up by one")
