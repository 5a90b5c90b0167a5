"""go test -json: the events are unwrapped into the text that they carry."""

import json

from threescore.summaries.page import Page


def read(page: Page) -> None:
    for index, _ in page.find(r'\{"(?:Time|ImportPath)":".*"Action":".*\}'):
        try:
            event = json.loads(page.lines[index])
        except (ValueError, RecursionError):
            continue
        if isinstance(event.get("Output"), str):
            page.unwrap(index, event["Output"].removesuffix("\n").replace("\n", " "), "")
        else:  # Each verdict is also carried as text.
            page.unwrap(index, "", "")
            page.drop(index)
