"""Replies of the GitHub API, without the links and ids that only a program would follow."""

from threescore.summaries.page import Page

LEFT_OUT = "… API links, node ids and details of nested users and repositories left out"
_NOISE = ("url", "node_id", "gravatar_id", "_links", "performed_via_github_app", "signature")
_USEFUL_LINKS = ("html_url", "details_url", "target_url", "download_url", "browser_download_url", "clone_url")


def has_whole_replies(page: Page) -> bool:
    """Whoever filters a reply has chosen its fields already."""
    steps = page.run.steps
    if any(step.program == "jq" or {"--jq", "-q"} & set(step.arguments) for step in steps):
        return False
    is_github = "//api.github.com/" in page.output or any(
        step.program == "gh" and step.operands[:1] == ["api"] and "graphql" not in step.operands
        for step in steps
    )
    return is_github and '"node_id"' in page.output


def slimmed(value: object, *, is_subject: bool = True) -> object:
    if isinstance(value, list):
        return [slimmed(item, is_subject=is_subject) for item in value]
    if not isinstance(value, dict):
        return value
    if not is_subject and "node_id" in value:
        for name in ("login", "full_name"):
            if name in value:
                return {name: value[name]}
    if "total_count" in value and "+1" in value:  # Reactions.
        return {key: count for key, count in value.items() if count != "0" and key != "url"}
    is_page = "total_count" in value
    return {key: slimmed(item, is_subject=is_page) for key, item in value.items() if not _is_noise(key)}


def _is_noise(key: str) -> bool:
    return key in _NOISE or (key.endswith("_url") and key not in _USEFUL_LINKS)
