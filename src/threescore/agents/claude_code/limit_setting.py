"""`bashOutputMaxChars`: how much of a command's output Claude Code reads."""

import os

from threescore.agents.claude_code import HIGHEST_LIMIT, LOWEST_LIMIT, USUAL_LIMIT
from threescore.agents.live.payload import dig, folder_from, read_file
from threescore.base import quick_json
from threescore.base.checkouts import project_root


def inline_limit() -> int:
    project = os.path.join(os.environ.get("CLAUDE_PROJECT_DIR") or project_root(os.getcwd()), ".claude")
    user = folder_from("CLAUDE_CONFIG_DIR", ".claude")
    for path in (f"{project}/settings.local.json", f"{project}/settings.json", f"{user}/settings.json"):
        try:
            limit = dig(quick_json.loads(read_file(path).removeprefix("\ufeff")), "bashOutputMaxChars")
        except (OSError, ValueError):
            continue
        if type(limit) is int:
            return max(LOWEST_LIMIT, min(limit, HIGHEST_LIMIT))
    return USUAL_LIMIT
