"""Codex's instruction files, and its settings for compaction and MCP servers."""

from pathlib import Path
from typing import Any

from threescore.agents.codex.policy import folder
from threescore.agents.live.payload import dig
from threescore.agents.live.setup.tuning import (
    AgentSetting,
    AgentTuning,
    CompactionChoice,
    InstructionFiles,
    first_present,
)
from threescore.base.settings import read_toml
from threescore.scoring.spend.replay_terms import CompactionHabit

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_MOST_BYTES = 32_768


def _config_file() -> Path:
    return Path(folder(), "config.toml")


def _config() -> dict[str, Any]:
    return read_toml(str(_config_file())) if _config_file().exists() else {}


def _instructions(repo: Path) -> InstructionFiles:
    config = _config()
    fallbacks, most = config.get("project_doc_fallback_filenames"), config.get("project_doc_max_bytes")
    names = (*_NAMES, *map(str, fallbacks if isinstance(fallbacks, list) else ()))
    own = first_present(Path(folder()), *_NAMES)
    target = first_present(repo, *names) or repo / "AGENTS.md"
    return InstructionFiles(target, [own] if own else [], most if isinstance(most, int) else _MOST_BYTES)


def _compaction(tokens: int) -> CompactionChoice:
    setting = AgentSetting(_config_file(), ("model_auto_compact_token_limit",), tokens)
    return CompactionChoice(CompactionHabit(tokens), setting)


def _turn_off(kind: str, name: str) -> AgentSetting | None:
    # A table with nothing but `enabled` is an error to Codex.
    is_listed = kind == "mcp" and dig(_config(), "mcp_servers", name)
    return AgentSetting(_config_file(), ("mcp_servers", name, "enabled"), False) if is_listed else None


TUNING = AgentTuning(_instructions, ".codex", _compaction, turn_off=_turn_off)
