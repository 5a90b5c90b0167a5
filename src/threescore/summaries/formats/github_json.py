"""Replies of the GitHub API, without the links and ids that only a program would follow."""

import json

from threescore.summaries.page import FIXED, GONE, Page

_NOISE = ("url", "node_id", "gravatar_id", "_links", "performed_via_github_app", "signature")
_USEFUL_LINKS = ("html_url", "details_url", "target_url", "download_url", "browser_download_url", "clone_url")


def read(page: Page) -> None:
    # Whoever filters the reply has chosen the fields already.
    if any(step.program == "jq" or {"--jq", "-q"} & set(step.arguments) for step in page.run.steps):
        return
    separators = (", ", ": ") if len(page) > 1 else (",", ":")
    try:
        reply = _slimmed(_parsed("\n".join(page.shown)), is_subject=True)
        items = reply if isinstance(reply, list) else [reply]
        text = ",\n".join(json.dumps(item, ensure_ascii=False, separators=separators) for item in items)
    except (ValueError, RecursionError):
        return
    page.marks[:] = bytes([FIXED]) + bytes([GONE]) * (len(page) - 1)
    page.shown[0] = f"[{text}]" if isinstance(reply, list) else text
    page.note(0, "… API links, node ids and details of nested users and repositories left out")


def _parsed(text: str) -> object:
    """With --paginate, one list follows another."""
    decoder = json.JSONDecoder()
    reply, end = decoder.raw_decode(text := text.strip())
    while end < len(text):
        more, end = decoder.raw_decode(text, end + text.startswith("\n", end))
        if not (isinstance(reply, list) and isinstance(more, list)):
            raise ValueError("not one reply")
        reply += more
    return reply


def _slimmed(value: object, *, is_subject: bool) -> object:
    if isinstance(value, list):
        return [_slimmed(item, is_subject=is_subject) for item in value]
    if not isinstance(value, dict):
        return value
    if not is_subject and "node_id" in value:
        for name in ("login", "full_name"):
            if name in value:
                return {name: value[name]}
    if "total_count" in value and "+1" in value:  # Reactions.
        return {key: count for key, count in value.items() if count and key != "url"}
    is_page = "total_count" in value
    return {key: _slimmed(item, is_subject=is_page) for key, item in value.items() if not _is_noise(key)}


def _is_noise(key: str) -> bool:
    return key in _NOISE or (key.endswith("_url") and key not in _USEFUL_LINKS)
