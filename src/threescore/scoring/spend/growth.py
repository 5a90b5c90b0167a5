"""Shares the growth of a context among the things that came in."""

from collections.abc import Sequence

from threescore.scoring.spend.calls import THINKING, Origin, Sized

# How far above its estimate a thing may really be: tokenisers differ, and each message has a frame.
MOST_UNDERESTIMATE = 1.6
FRAME_TOKENS = 40


def split_written(entered: Sequence[Sized], output: float) -> tuple[list[Sized], float, list[Sized]]:
    """What the last call visibly wrote, the size of its thinking, and all else that came in.

    That call's `output` is a count, and so better than any estimate. Logs hide or shorten thinking,
    so it gets what is left over.
    """
    written: list[Sized] = []
    others: list[Sized] = []
    thought, thinks = 0.0, False
    for piece in entered:
        if piece[0] == THINKING:
            thought, thinks = thought + piece[1], True
        else:
            (written if piece[0].cause == "replies" else others).append(piece)
    visible = size_of(written)
    # Some logs keep the count from the start of a reply.
    if output * MOST_UNDERESTIMATE < visible + thought:
        return written, thought, others
    room = min(output, visible * MOST_UNDERESTIMATE + FRAME_TOKENS * len(written)) if written else 0
    if thinks:
        room = min(room, visible + FRAME_TOKENS * len(written))
    return scaled_to(written, room), output - room, others


def share(growth: float, counted: list[Sized], estimated: list[Sized], rest: Origin) -> list[Sized]:
    """Sizes that add up to `growth`. What the estimates cannot be stretched to cover goes to `rest`."""
    left = growth - size_of(counted)
    expected = size_of(estimated)
    if left < expected / MOST_UNDERESTIMATE:
        return scaled_to(counted + estimated, growth) or [(rest, growth)]
    most = expected * MOST_UNDERESTIMATE + FRAME_TOKENS * len(estimated)
    if left <= most:
        return counted + scaled_to(estimated, left)
    return [*counted, *scaled_to(estimated, most), (rest, left - most)]


def size_of(pieces: Sequence[Sized]) -> float:
    total = 0.0
    for _, size in pieces:
        total += size
    return total


def scaled_to(pieces: Sequence[Sized], total: float) -> list[Sized]:
    if len(pieces) == 1:
        return [(pieces[0][0], total)]
    size = size_of(pieces)
    if not size:
        return [(origin, total / len(pieces)) for origin, _ in pieces]
    factor = total / size
    return [(origin, part * factor) for origin, part in pieces]
