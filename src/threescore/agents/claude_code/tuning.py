"""Claude Code's instruction files, and its settings for compaction, the cache and skills."""

from pathlib import Path

from threescore.agents.claude_code.hooks import folder, user_settings
from threescore.agents.live.setup.agent import read_document
from threescore.agents.live.setup.tuning import (
    AgentSetting,
    AgentTuning,
    CompactionChoice,
    InstructionFiles,
    first_present,
)
from threescore.scoring.spend.rebuilds import LONG_CACHE_SECONDS
from threescore.scoring.spend.replay_terms import CompactionHabit

_OWN_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_SMALLEST_WINDOW = 100_000
# It compacts this far short of the window, to leave room for the summary.
_RESERVE = 33_000


def _instructions(repo: Path) -> InstructionFiles:
    # AGENTS.md is loaded only where there is none of the others, so a new CLAUDE.md would hide it.
    target = first_present(repo, *_OWN_FILES, "AGENTS.md") or repo / "CLAUDE.md"
    rules = [path for place in (repo / ".claude", Path(folder())) for path in place.glob("rules/**/*.md")]
    above = [parent / "CLAUDE.md" for parent in (*repo.parents, Path(folder()))]
    return InstructionFiles(target, [*(repo / name for name in _OWN_FILES), *above, *rules])


def _compaction(tokens: int) -> CompactionChoice | None:
    if read_document(Path(user_settings())).get(("autoCompactEnabled",)) is False:
        return None
    window = max(round(tokens + _RESERVE, -4), _SMALLEST_WINDOW)
    setting = AgentSetting(Path(user_settings()), ("autoCompactWindow",), window)
    return CompactionChoice(CompactionHabit(window - _RESERVE), setting)


def _cache_lifetime(seconds: int) -> AgentSetting:
    lifetime = "1h" if seconds == LONG_CACHE_SECONDS else "5m"
    return AgentSetting(Path(user_settings()), ("promptCacheTtl",), lifetime)


def _turn_off(kind: str, name: str) -> AgentSetting | None:
    # A plugin's skills go with their plugin, and the only setting that stops a server is a permission.
    if kind != "skill" or ":" in name:
        return None
    return AgentSetting(Path(user_settings()), ("skillOverrides", name), "user-invocable-only")


TUNING = AgentTuning(_instructions, ".claude", _compaction, _cache_lifetime, _turn_off)
