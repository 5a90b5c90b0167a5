"""Turning what was written to a terminal into the lines that a person would have seen."""

import re

_COLOUR = r"\x1b\[[0-9;:]*m"
_TO_LINE_START = r"\x1b\[[01]?G"
_ESCAPE = r"\x1b(?:\[[0-9;:?<=>]*[ -/]*[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|[()][0-9A-B]|[78=>M])"
_NOT_LETTERS = r"[\W\d_]+"


def without_colour(text: str) -> str:
    return re.sub(_COLOUR, "", text) if "\x1b" in text else text


def without_escapes(text: str) -> str:
    text = without_colour(text)
    return re.sub(_ESCAPE, "", re.sub(_TO_LINE_START, "\r", text)) if "\x1b" in text else text


def settled_lines(text: str) -> tuple[list[str], int]:
    """The lines, and how many were drawn over by a later state of the same progress bar."""
    lines = text.removesuffix("\n").split("\n")
    if "\r" not in text:
        return lines, 0
    settled = []
    drawn_over = 0
    for line in lines:
        frames = [frame for frame in line.split("\r") if frame.strip()] or [""]
        lasting = _last_of_each_wording(frames) if len(frames) > 1 else frames
        settled += lasting
        drawn_over += len(frames) - len(lasting)
    return settled, drawn_over


def _last_of_each_wording(frames: list[str]) -> list[str]:
    """A message may sit between two states of a bar, so only a frame with the same words replaces one."""
    last: dict[str, str] = {}
    for frame in frames:
        wording = re.sub(_NOT_LETTERS, "", frame)
        last.pop(wording, None)
        last[wording] = frame
    return list(last.values())
