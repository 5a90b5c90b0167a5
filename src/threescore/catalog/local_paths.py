"""Takes the operator's folders out of text that a site will publish."""

import re

_HOME = re.compile(
    r"""(?:file://)?(?:(?<![\w.])/(?:(?:var/|mnt/\w/)?(?:home|Users)/[^\s/\\'":]+|root\b(?![.-]))"""
    r"""|\b[A-Za-z]:\\+Users\\+[^\s/\\'"]+)"""
)
_NAME = r"""[/\\]{1,2}[^\s/\\'":]{1,255}"""
_PATH = re.compile(rf"~(?:{_NAME}){{1,100}}|(?:file://|(?<![\w.:/~\]…-])|\b[A-Za-z]:)(?:{_NAME}){{2,100}}")
# These are the same in every sandbox, and are often the evidence itself.
_TASK_FOLDERS = ("/app/", "/tests/", "/solution/", "/logs/")


def without_homes(text: str) -> str:
    """With `~` for anybody's home folder."""
    return _HOME.sub("~", text)


def without_folders(text: str) -> str:
    """Of any path outside a task's own folders, only the file's name is kept."""

    def shortened(path: re.Match[str]) -> str:
        return path[0] if path[0].startswith(_TASK_FOLDERS) else "…/" + re.split(r"[/\\]", path[0])[-1]

    return _PATH.sub(shortened, without_homes(text)) if "/" in text or "\\" in text else text
