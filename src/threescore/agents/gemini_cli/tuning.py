"""Gemini CLI's instruction files, and its setting for compaction."""

from pathlib import Path

from threescore.agents.gemini_cli.hooks import user_settings
from threescore.agents.gemini_cli.policy import folder
from threescore.agents.live.setup.agent import read_document
from threescore.agents.live.setup.tuning import (
    AgentSetting,
    AgentTuning,
    CompactionChoice,
    InstructionFiles,
    first_present,
)
from threescore.scoring.spend.replay_terms import CompactionHabit

_WINDOW = 1_048_576
_FILE_NAME = ("context", "fileName")


def _instructions(repo: Path) -> InstructionFiles:
    settings = (repo / ".gemini" / "settings.json", Path(user_settings()))
    chosen = next(filter(None, (read_document(path).get(_FILE_NAME) for path in settings)), "GEMINI.md")
    names = list(map(str, chosen if isinstance(chosen, list) else [chosen]))
    others = [place / name for place in (repo, Path(folder())) for name in names]
    return InstructionFiles(first_present(repo, *names) or repo / names[0], others)


def _compaction(tokens: int) -> CompactionChoice:
    share = round(tokens / _WINDOW, 2)
    # It cuts only at a prompt, keeps the latest 30%, and has a second call check the summary.
    habit = CompactionHabit(round(share * _WINDOW), keeps=0.3, uncached_calls=2, at_prompts_only=True)
    return CompactionChoice(
        habit, AgentSetting(Path(user_settings()), ("model", "compressionThreshold"), share)
    )


TUNING = AgentTuning(_instructions, ".gemini", _compaction)
