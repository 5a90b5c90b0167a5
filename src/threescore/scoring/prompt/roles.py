"""A turn's role: what the person is doing with it."""

from threescore.scoring.prompt.reading import Reading
from threescore.scoring.prompt.result import Role


def role_of(reading: Reading, *, follows: bool, objects: bool) -> Role:
    if reading.approval:
        return "answer"
    if objects or (follows and "context.error_output" in reading.spans):
        return "correction"
    if reading.purpose == "question":
        return "question"
    return "refinement" if follows else "new"
