"""Tells a person's prompt from the text that agents add to it, or send in its place."""

_NOTICES = (
    "The user wants to clarify these questions.",
    "The user has indicated they have provided enough answers",
    "Base directory for this skill:",
    "<task-notification",
    "<subagent_notification",
    "<turn_aborted>",
)
_NOTICE_OPENING = 1_000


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


def is_typed(prompt: str) -> bool:
    """False for a message that an agent sent in the person's name.

    Stored prompts are put to this test too, so a notice that is learnt of later still leaves old history.
    """
    if prompt.startswith("{"):
        opening = prompt[:_NOTICE_OPENING]
        return not ('"task_id"' in opening and '"task_type"' in opening and prompt.rstrip().endswith("}"))
    return not prompt.startswith(_NOTICES)
