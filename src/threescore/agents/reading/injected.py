"""Removes the tagged text that agents add to a person's prompt."""


def strip_tags(text: str, tags: tuple[str, ...]) -> str:
    """Drop each `<tag>…</tag>` for the given tags alone: people write tags of their own."""
    if "</" not in text:
        return text
    for tag in tags:
        opening, closing = f"<{tag}>", f"</{tag}>"
        kept, position = [], 0
        while (start := text.find(opening, position)) >= 0 and (end := text.find(closing, start)) >= 0:
            kept.append(text[position:start])
            position = end + len(closing)
        text = "".join(kept) + text[position:]
    return text
