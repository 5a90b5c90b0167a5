"""The one way in: decide whether output can be summarised, and have it read."""

from threescore.summaries.families import family_of
from threescore.summaries.records import Rules, Summary, as_text

SMALL = 400


def summarize(
    output: str | bytes,
    command: str,
    exit_code: int | None,
    *,
    raw_hint: str,
    rules: Rules | None = None,
    read_small: bool = False,
) -> Summary:
    family = family_of(command)
    text = as_text(output)
    if len(text) < SMALL or "\0" in text or family in ("files", "git"):
        return Summary(None, family)
    lines = text.splitlines()
    seen: dict[str, int] = {}
    kept = []
    for line in lines:
        shape = line.translate(dict.fromkeys(b"0123456789"))
        seen[shape] = seen.get(shape, 0) + 1
        if seen[shape] <= 3:
            kept.append(line)
    left_out = len(lines) - len(kept)
    short = "\n".join([*kept, f"[{left_out} lines left out: {raw_hint}]\n"])
    if len(short) >= len(text):
        return Summary(None, family)
    return Summary(short, family, formats=("general",), lines_left_out=left_out)
