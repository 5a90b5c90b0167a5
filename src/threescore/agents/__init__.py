"""All that is known about each agent, in one folder each.

A folder has up to four parts: `logs` reads the agent's history, `hooks` works live inside it, `shown` tells
which output it still has, and `headless` drives it in a benchmark. Parts load on demand, because hooks
start for every command.
"""

from __future__ import annotations

import sys

from threescore.base.errors import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

# name: (title, parts). The folder is the name with underscores.
AGENTS = {
    "claude-code": ("Claude Code", ("logs", "hooks", "shown", "headless")),
    "codex": ("Codex", ("logs", "hooks", "shown", "headless")),
    "gemini-cli": ("Gemini CLI", ("logs", "hooks", "headless")),
    "opencode": ("OpenCode", ("logs", "hooks", "headless")),
    "copilot-cli": ("Copilot CLI", ("logs", "hooks", "headless")),
    "kilo": ("Kilo", ("logs", "hooks")),
    "pi": ("pi", ("logs",)),
    "qwen-code": ("Qwen Code", ("logs",)),
    "cline": ("Cline", ("logs",)),
    "cursor": ("Cursor", ("logs",)),
    "aider": ("Aider", ("logs",)),
    "mini-swe-agent": ("mini-swe-agent", ("headless",)),
}


def agents_with(part: str) -> list[str]:
    return [name for name, (_, parts) in AGENTS.items() if part in parts]


def title_of(agent: str) -> str:
    return AGENTS[agent][0] if agent in AGENTS else agent


def load_part(agent: str, part: str) -> ModuleType:
    if agent not in agents_with(part):
        raise UsageError(f"Unknown agent {agent!r}.", fix=f"Choose from: {', '.join(agents_with(part))}.")
    module = f"{__name__}.{agent.replace('-', '_')}.{part}"
    __import__(module)
    return sys.modules[module]
